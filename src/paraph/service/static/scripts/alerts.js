// The bars under the header. Each goes when its cause does.

import { connection } from "./api.js";
import { button, fill, h } from "./dom.js";
import { ACTS, counted } from "./words.js";

const [standing, passing] = [h("div"), h("div")];
document.querySelector("#alerts").append(standing, passing);

const bar = (text, ...buttons) => h("p", {}, h("span", {}, text), buttons);

// Why the last thing that was asked for failed. The next click, page or change of connection clears it.
export function warn(message) {
  fill(passing, bar(message, button("Dismiss", clearWarning)));
}

export function clearWarning() {
  fill(passing);
}

// Not until the click is over, or the page would move under the pointer.
addEventListener("click", (event) => event.target.closest("button") && clearWarning(), { capture: true });
addEventListener("connection", clearWarning);

// Keep the state of the connection and of unsaved work in view, until `session` is aborted.
export function showStanding(outbox, signInAgain, session) {
  function draw() {
    const { waiting, refused } = outbox;
    const kept = waiting.length > 0 && [` Not saved yet: ${waiting.map(described).join(", ")}. This browser keeps that, and sends it`];
    fill(
      standing,
      connection === "offline" && bar([h("strong", {}, "Offline."), " The service cannot be reached.", kept && [kept, " when it can."]]),
      connection === "signed out" && bar(
        [h("strong", {}, "Signed out."), " Your token was revoked.", kept && [kept, " when you sign in under the same name."]],
        button("Sign in", signInAgain),
      ),
      refused.map((entry) => bar(
        [h("strong", {}, `Your ${described(entry)} was not saved.`), ` ${entry.refusal.message}`, entry.act.note && ` Your note: “${entry.act.note}”`],
        button("Try again", () => outbox.retry(entry)),
        button("Dismiss", () => outbox.discard(entry)),
      )),
    );
  }

  addEventListener("connection", draw, { signal: session });
  outbox.addEventListener("change", draw, { signal: session });
  session.addEventListener("abort", () => fill(standing));
  draw();
}

const described = ({ item, act }) => `${ACTS[act.action].noun} case ${item}`;

export function unsavedByName(entries) {
  return [...Map.groupBy(entries, ({ by }) => by)].map(([name, own]) =>
    `This browser keeps ${counted(own.length, "unsaved decision")} by ${name}. Sign in under that name to send the work.`);
}
