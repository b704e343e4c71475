// Shortcuts. A key presses the button that names it, so a disabled button's key does nothing.

import { button, h } from "./dom.js";

const TYPING_MS = 1_000;
const NAMES = { ArrowLeft: "←", ArrowRight: "→", "=": "+", "-": "−" };
let typedAt = -Infinity;

export function keyButton(label, key, onclick, attributes = {}) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return button([label, hint], onclick, { "aria-keyshortcuts": key, ...attributes });
}

// Holding a key down presses nothing, and an open dialog has the keys to itself. Text presses nothing either,
// even outside a field: after a character that is no shortcut, the keys rest until the typing does.
export function pressByKey(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
  const key = nameOf(event), isCharacter = [...event.key].length === 1;
  const named = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
  const match = (document.querySelector("dialog[open]") ?? document).querySelector(named);
  const inField = event.target.matches("input, textarea, select");
  if (isCharacter && (inField || !document.querySelector(named) || event.timeStamp - typedAt < TYPING_MS)) typedAt = event.timeStamp;
  else if (match && !inField && !(key === "Enter" && event.target.matches("a, button"))) {
    event.preventDefault();
    match.click();
  }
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
