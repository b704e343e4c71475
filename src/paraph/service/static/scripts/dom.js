// Build elements from values. Text only ever becomes a text node, so it cannot become markup.

export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

// A button that `pressByKey` presses.
export function keyButton(label, key, onclick, attributes = {}) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return button([label, hint], onclick, { "aria-keyshortcuts": key, ...attributes });
}

// Holding a key down, or typing in a field, presses nothing. An open dialog has the keys to itself.
export function pressByKey(event) {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const key = { ArrowLeft: "←", ArrowRight: "→", "=": "+", "-": "−" }[event.key] ?? event.key?.toUpperCase();
  const buttons = (document.querySelector("dialog[open]") ?? document).querySelectorAll("[aria-keyshortcuts]");
  const match = [...buttons].find((each) => each.getAttribute("aria-keyshortcuts") === key);
  if (!match) return;
  event.preventDefault();
  match.click();
}

export function openDialog(attributes, ...children) {
  const dialog = h("dialog", { ...attributes, onclose: () => dialog.remove() }, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// Resolves to the index of the answer that was chosen, or to -1.
export function ask(title, text, answers, tone = "primary") {
  return new Promise((resolve) => {
    const choices = answers.map((label, index) => button(label, () => dialog.close(index), { class: tone }));
    const cancel = button("Cancel", () => dialog.close(), { autofocus: true });
    const dialog = openDialog({}, h("h2", {}, title), h("p", {}, text), h("div", { class: "row end" }, cancel, choices));
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? Number(dialog.returnValue) : -1));
  });
}

// It stays until dismissed, since it may say that work was not saved.
export function warn(message) {
  const alerts = document.querySelector("#alerts");
  if ([...alerts.querySelectorAll("span")].some((each) => each.textContent === message)) return;
  const alert = h("p", {}, h("span", {}, message), button("Dismiss", () => alert.remove()));
  alerts.append(alert);
}

export function notes(messages) {
  return messages.length > 0 && h("ul", { class: "notes" }, messages.map((message) => h("li", {}, message)));
}
