// Sign in, and show the page that the address names.

import { Refusal, onTokenChangedElsewhere, signIn, signOut } from "./api.js";
import { button, fill, h, pressByKey, warn } from "./dom.js";
import { dashboardPage } from "./pages/dashboard.js";
import { reviewPage } from "./pages/review.js";
import { signersPage } from "./pages/signers.js";
import { tryPage } from "./pages/try.js";

// `show` fills an element, and may return what must be done before the page is left.
const PAGES = [
  { name: "Review", roles: ["admin", "reviewer"], show: reviewPage },
  { name: "Dashboard", roles: ["admin"], show: dashboardPage },
  { name: "Signers", roles: ["admin"], show: signersPage },
  { name: "Try", roles: ["admin", "submitter"], show: tryPage },
];

const [main, nav, account] = ["main", "nav", "#account"].map((selector) => document.querySelector(selector));
let caller, leave;
let navigation = Promise.resolve();

// A `secret` signs in with it, and null signs out.
function navigate(secret) {
  navigation = navigation.then(() => show(secret)).catch((error) => warn(error.message));
}

async function show(secret) {
  await leave?.();
  leave = undefined;
  const attempt = (given) => signIn(given).catch((error) => warn(error.message));
  if (secret === null) signOut();
  caller = (secret && (await attempt(secret))) || (await attempt());
  if (!caller) return showSignIn();
  const open = PAGES.filter((page) => page.roles.includes(caller.role));
  const id = (page) => page.name.toLowerCase();
  const page = open.find((each) => location.hash === `#${id(each)}`) ?? open[0];
  fill(nav, open.map((each) => h("a", { href: `#${id(each)}`, "aria-current": each === page && "page" }, each.name)));
  fill(
    account,
    h("a", { href: "docs" }, "API"),
    h("span", {}, caller.name, " ", h("small", {}, caller.role)),
    button("Sign out", () => navigate(null), { class: "quiet" }),
  );
  document.title = `${page.name} · Paraph`;
  const root = h("div", { id: `${id(page)}-page` });
  fill(main, root);
  leave = page.show(root, caller);
}

function showSignIn() {
  const field = h("input", { type: "password", required: true, autocomplete: "off", "aria-label": "Token" });
  const onsubmit = (event) => {
    event.preventDefault();
    fill(document.querySelector("#alerts"));
    navigate(encodeURIComponent(field.value.trim().split("#token=").at(-1)));
  };
  fill(nav);
  fill(account);
  fill(
    main,
    h("form", { class: "notice", onsubmit },
      h("h1", {}, "Sign in"),
      h("p", { class: "muted" }, "Paste your token or sign-in link. ", h("code", {}, "paraph tokens create"), " makes one."),
      h("div", { class: "row" }, field, h("button", { class: "primary" }, "Sign in")),
    ),
  );
  field.focus();
}

function followAddress() {
  const secret = location.hash.match(/^#token=([\w-]+)/)?.[1];
  if (secret) history.replaceState(null, "", location.pathname);
  navigate(secret);
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", pressByKey);
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
  warn(event.reason.message);
});
// A file that misses its target would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
onTokenChangedElsewhere(() => location.reload());
followAddress();
