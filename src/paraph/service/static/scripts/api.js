// Call the service. The token is kept for this origin alone, where a cookie would reach every port of the host.

import { h } from "./dom.js";

const TOKEN = "paraph-token";
const RETRY_AFTER_MS = [500, 1500];
const UNREACHABLE = [0, 502, 503, 504];
const BRIEF_MS = 15_000, PATIENT_MS = 900_000, PROBE_MS = 2_000;

export class Refusal extends Error {
  constructor(status, { detail = "The service cannot be reached. Check your connection.", places }) {
    super(detail);
    [this.status, this.places] = [status, places];
  }

  // Whether the same request may succeed later.
  get temporary() {
    return this.status === 429 || UNREACHABLE.includes(this.status);
  }
}

// "online", "offline" or "signed out". The window gets a "connection" event when it changes.
export let connection = "online";
// Read only when a session starts: if another tab signs in as someone else, this one's work must not change hands.
let token, probing;

export const storedToken = () => localStorage.getItem(TOKEN);

export function useToken(secret) {
  token = secret;
  if (secret) localStorage.setItem(TOKEN, secret);
  else localStorage.removeItem(TOKEN);
  report("online");
}

export function onTokenChangedElsewhere(action) {
  addEventListener("storage", (event) => event.key === TOKEN && action());
}

const json = async (answer) => JSON.parse(await (await answer).body.text());
export const get = (path, query) => json(send("GET", withQuery(path, query)));
export const getCaller = () => json(send("GET", "me", undefined, { brief: true }));
export const getIfThere = (path) => get(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
export const post = (path, body, options) => json(send("POST", path, body, options));
export const put = (path, body) => json(send("PUT", path, body));
export const blob = async (path) => (await send("GET", path)).body;
export const erase = (path) => send("DELETE", path);
export const postWhileLeaving = (path) => attempt(path, { method: "POST", headers: bearer(token), keepalive: true });

export async function save(path, { query, name } = {}) {
  const { body, headers } = await send("GET", withQuery(path, query));
  const href = URL.createObjectURL(body);
  h("a", { href, download: name ?? headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function form(fields) {
  const data = new FormData();
  for (const [name, values] of Object.entries(fields)) for (const value of [values ?? []].flat()) data.append(name, value);
  return data;
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

const bearer = (secret) => ({ Authorization: `Bearer ${secret}` });

// Every try carries the same key, so a request whose answer was lost takes effect once.
// A `brief` one is given up soon, since only a service that hangs is slow to answer it.
async function send(method, path, body, { key = crypto.randomUUID(), brief = false } = {}) {
  const secret = token, headers = { ...bearer(secret), "Idempotency-Key": key };
  if (body && !(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  for (let tries = 0; ; tries++) {
    const answer = await attempt(path, { method, headers, body, signal: AbortSignal.timeout(brief ? BRIEF_MS : PATIENT_MS) });
    if (secret && secret === token) report(answer.status === 401 ? "signed out" : UNREACHABLE.includes(answer.status) ? "offline" : "online");
    if (answer.ok) return answer;
    const problem = await json(answer).catch(() => ({}));
    const refusal = new Refusal(answer.status, problem);
    if (!refusal.temporary || tries === RETRY_AFTER_MS.length || secret !== token) throw refusal;
    await pause(RETRY_AFTER_MS[tries]);
  }
}

// An answer that breaks off counts as none.
async function attempt(path, request) {
  try {
    const response = await fetch(`v1/${path}`, request);
    return { ok: response.ok, status: response.status, headers: response.headers, body: await response.blob() };
  } catch {
    return { ok: false, status: 0 };
  }
}

function report(state) {
  if (state === connection) return;
  connection = state;
  if (state === "offline") probing ??= probe();
  dispatchEvent(new Event("connection"));
}

async function probe() {
  while (connection === "offline") await pause(PROBE_MS).then(getCaller).catch(() => {});
  probing = undefined;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
