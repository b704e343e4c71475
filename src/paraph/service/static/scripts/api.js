// Call the service. The token is kept for this origin alone, where a cookie would reach every port of the host.

import { h } from "./dom.js";

const TOKEN = "paraph-token";
const RETRY_AFTER_MS = [500, 1500, 4000];
const WORTH_RETRYING = [0, 429, 502, 503, 504];

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// Read once: if another tab signs in as someone else, this one's decisions must not change hands.
let token = localStorage.getItem(TOKEN);

// Resolves to the caller, if there is a token. A bad secret does not displace a good one.
export async function signIn(secret = token) {
  if (!secret) return undefined;
  const caller = await (await send("GET", "me", undefined, { secret })).json();
  localStorage.setItem(TOKEN, (token = secret));
  return caller;
}

export function signOut() {
  token = null;
  localStorage.removeItem(TOKEN);
}

export function onTokenChangedElsewhere(action) {
  addEventListener("storage", (event) => event.key === TOKEN && action());
}

export const get = async (path, query) => (await send("GET", withQuery(path, query))).json();
export const post = async (path, body) => (await send("POST", path, body)).json();
export const blob = async (path) => (await send("GET", path)).blob();
export const erase = (path) => send("DELETE", path);
export const postWhileLeaving = (path) => send("POST", path, undefined, { keepalive: true });

export async function save(path, { query, name } = {}) {
  const response = await send("GET", withQuery(path, query));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name ?? response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function form(fields) {
  const data = new FormData();
  for (const [name, values] of Object.entries(fields)) for (const value of [values].flat()) data.append(name, value);
  return data;
}

function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

// Every try carries the same key, so a decision whose answer was lost is logged once.
async function send(method, path, body, { secret = token, keepalive = false } = {}) {
  const headers = { Authorization: `Bearer ${secret}`, "Idempotency-Key": crypto.randomUUID() };
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  for (let tries = 0; ; tries++) {
    const response = await fetch(`v1/${path}`, { method, headers, body, keepalive }).catch(() => Response.error());
    if (response.ok) return response;
    if (!WORTH_RETRYING.includes(response.status) || tries === RETRY_AFTER_MS.length) {
      const problem = await response.json().catch(() => ({}));
      throw new Refusal(response.status, problem.detail ?? "The service cannot be reached. Check your connection.");
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER_MS[tries]));
  }
}
