// Shortcuts. A key presses the button that names it, so a disabled button's key does nothing.

import { button, h } from "./dom.js";

export const NOTE_KEY = "N";
const TYPING_MS = 1_000, RUSH_MS = 300;
const NAMES = { ArrowLeft: "←", ArrowRight: "→", "=": "+", "-": "−" };
let typedAt = -Infinity, last = {};

export function keyButton(label, key, onclick, attributes = {}) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return button([label, hint], onclick, { "aria-keyshortcuts": key, ...attributes });
}

// Holding a key down presses nothing, and an open dialog has the keys to itself. Text presses nothing either, even
// outside a field: once the keys look like typing, all but that of the note rest until the typing does.
export function pressByKey(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
  const key = nameOf(event), named = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const match = (document.querySelector("dialog[open]") ?? document).querySelector(named);
  const inField = event.target.matches("input, textarea, select");
  if ([...event.key].length === 1) {
    const isRushed = match?.disabled && key !== last.key && event.timeStamp - last.at < RUSH_MS;
    const goesOn = event.timeStamp - typedAt < TYPING_MS && key !== last.key;
    if (inField || !document.querySelector(named) || isRushed || goesOn) typedAt = event.timeStamp;
    last = { key, at: event.timeStamp };
    if (event.timeStamp - typedAt < TYPING_MS && key !== NOTE_KEY) return;
  }
  if (!match || inField || (key === "Enter" && event.target.matches("a, button"))) return;
  event.preventDefault();
  match.click();
}

export function endTyping() {
  typedAt = -Infinity;
}

// On a layout without Latin letters, a key goes by its place.
function nameOf({ key, code }) {
  if (key in NAMES) return NAMES[key];
  if (/^[ -~]+$/.test(key)) return key.length === 1 ? key.toUpperCase() : key;
  return code.replace(/^(Key|Digit)/, "");
}
