// Sign in, and show the page that the address names.

import { clearWarning, showStanding, unsavedByName, warn } from "./alerts.js";
import { Refusal, getCaller, onTokenChangedElsewhere, pause, storedToken, useToken } from "./api.js";
import { button, fill, h, notes, notice } from "./dom.js";
import { endTyping, pressByKey } from "./keys.js";
import { Outbox, unsaved } from "./outbox.js";
import { accountsPage } from "./pages/accounts.js";
import { casesPage } from "./pages/cases.js";
import { dashboardPage } from "./pages/dashboard.js";
import { reviewPage } from "./pages/review.js";
import { signersPage } from "./pages/signers.js";
import { tryPage } from "./pages/try.js";

// `show` fills an element. It is given the `caller`, their `outbox`, the `rest` of the address,
// and a `signal` that is aborted when the page is left.
const PAGES = [
  { name: "Review", roles: ["admin", "reviewer"], show: reviewPage },
  { name: "Cases", roles: ["admin"], show: casesPage },
  { name: "Dashboard", roles: ["admin"], show: dashboardPage },
  { name: "Signers", roles: ["admin"], show: signersPage },
  { name: "Accounts", roles: ["admin"], show: accountsPage },
  { name: "Try", roles: ["admin", "submitter"], show: tryPage },
];
const RETRY_MS = 2_000;

const [main, nav, account] = ["main", "nav", "#account"].map((selector) => document.querySelector(selector));
let session, visit, signedIn;

// Whoever was signed in is signed out first, and without waiting for the service.
async function startSession(secret) {
  leavePage();
  session?.abort();
  const { signal } = (session = new AbortController());
  signedIn = undefined;
  useToken(secret);
  for (const each of [main, nav, account]) fill(each);
  if (!secret) return showSignIn();
  try {
    const caller = await getCaller();
    if (signal.aborted) return;
    signedIn = { caller, outbox: new Outbox(caller.name, signal) };
  } catch (error) {
    if (signal.aborted) return;
    if (error.status === 401) {
      useToken(null);
      return showSignIn(error.message);
    }
    fill(main, notice("Offline", `${error.message} Paraph keeps trying.`, button("Sign out", signOut)));
    await pause(RETRY_MS);
    return signal.aborted || startSession(secret);
  }
  showStanding(signedIn.outbox, () => startSession(null), signal);
  fill(
    account,
    h("a", { href: "docs" }, "API"),
    h("span", {}, signedIn.caller.name, " ", h("small", {}, signedIn.caller.role)),
    button("Sign out", signOut, { class: "quiet" }),
  );
  showPage();
}

function signOut() {
  startSession(null);
  sessionStorage.clear();
}

function leavePage() {
  visit?.abort();
  clearWarning();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

function showPage() {
  leavePage();
  visit = new AbortController();
  const open = PAGES.filter((page) => page.roles.includes(signedIn.caller.role));
  const id = (page) => page.name.toLowerCase();
  const [, name, rest = ""] = location.hash.match(/^#(\w+)\/?(.*)/) ?? [];
  const page = open.find((each) => id(each) === name) ?? open[0];
  fill(nav, open.map((each) => h("a", { href: `#${id(each)}`, "aria-current": each === page && "page" }, each.name)));
  document.title = `${page.name} · Paraph`;
  const root = h("div", { id: `${id(page)}-page`, class: "page" });
  fill(main, root).scrollTo(0, 0);
  page.show(root, { ...signedIn, rest, signal: visit.signal });
}

function showSignIn(problem) {
  const field = h("input", { type: "password", required: true, autocomplete: "off", "aria-label": "Token" });
  const onsubmit = (event) => {
    event.preventDefault();
    startSession(secretIn(field.value.trim()));
  };
  const advice = ["Paste your token or sign-in link. ", h("code", {}, "paraph tokens create"), " makes one."];
  const controls = h("form", { class: "row", onsubmit }, field, h("button", { class: "primary" }, "Sign in"));
  fill(main, notice("Sign in", advice, controls, notes(unsavedByName(unsaved()))));
  if (problem) warn(problem);
  field.focus();
}

// A header may hold only ASCII.
const secretIn = (text) => encodeURIComponent(text.split("#token=").at(-1));

function followAddress() {
  if (location.hash.startsWith("#token")) {
    const secret = secretIn(location.hash);
    history.replaceState(null, "", location.pathname);
    startSession(secret);
  } else if (signedIn) showPage();
  else if (!session) startSession(storedToken());
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", pressByKey);
addEventListener("pointerdown", endTyping);
addEventListener("beforeunload", (event) => signedIn?.outbox.waiting.length && event.preventDefault());
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  if (event.reason.status !== 401) warn(event.reason.message);
});
// A file that misses its target would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
onTokenChangedElsewhere(() => startSession(storedToken()));
followAddress();
