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

// The second click of a double click would land on whatever the first one brought up.
export const singleClick = (action) => (event) => event.detail < 2 && action();

export function notes(messages) {
  return messages.length > 0 && h("ul", { class: "notes" }, messages.map((message) => h("li", {}, message)));
}

export function notice(title, text, ...rest) {
  return h("div", { class: "notice" }, h("h1", {}, title), h("p", { class: "muted" }, text), rest);
}

export const progress = (label) => h("p", { class: "progress", "aria-live": "polite" }, h("progress"), label);

// Show in `element` that `work` is under way, and keep its controls from starting it again.
export async function busy(element, label, work) {
  const sign = progress(label);
  const controls = [...element.querySelectorAll(":is(button, input, select):enabled")];
  for (const each of controls) each.disabled = true;
  element.append(sign);
  sign.scrollIntoView({ block: "nearest" });
  try {
    return await work();
  } finally {
    sign.remove();
    for (const each of controls) each.disabled = false;
  }
}

// Wrap calls whose answers may overtake each other: all but the latest never settle.
export function latestOnly() {
  let latest;
  return (promise) => new Promise((resolve, reject) => {
    latest = promise;
    promise.then((value) => latest === promise && resolve(value), (error) => latest === promise && reject(error));
  });
}

export function every(milliseconds, action, signal) {
  const timer = setInterval(() => document.hidden || action(), milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}

// A column whose name ends in # holds numbers. One that is empty in every row is left out.
export function table(columns, rows) {
  const isUsed = columns.map((_, index) => rows.some((cells) => [cells[index]].flat().some(Boolean)));
  const row = (tag, cells) => h("tr", {}, cells.map((cell, index) => isUsed[index] && h(tag, { class: columns[index].endsWith("#") && "number" }, cell)));
  const head = row("th", columns.map((name) => name.replace(/#$/, "")));
  return h("div", { class: "table" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map((cells) => row("td", cells)))));
}

export const labelled = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

export function select(attributes, options, chosen) {
  return h("select", attributes, Object.entries(options).map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

// The form's values are given to `action`, by name.
export function submitted(action) {
  return (event) => {
    event.preventDefault();
    return action(Object.fromEntries(new FormData(event.target)));
  };
}
