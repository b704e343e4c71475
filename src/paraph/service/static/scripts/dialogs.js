import { button, h } from "./dom.js";

export function openDialog(attributes, ...children) {
  const dialog = h("dialog", { ...attributes, onclose: () => dialog.remove() }, children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// `content` is given the function that closes the dialog with an answer. Resolves to that, or to undefined.
export function answerFrom(title, content, attributes = {}) {
  return new Promise((resolve) => {
    const answer = (value) => {
      resolve(value);
      dialog.close();
    };
    const dialog = openDialog(attributes, h("h2", {}, title), content(answer));
    dialog.addEventListener("close", () => resolve());
  });
}

export function dialogButtons(answer, ...buttons) {
  return h("div", { class: "row end" }, button("Cancel", () => answer(), { autofocus: true }), buttons);
}

// Resolves to whether the person agreed.
export async function confirmed(title, text, label, tone = "primary") {
  const content = (answer) => [h("div", {}, text), dialogButtons(answer, button(label, () => answer(true), { class: tone }))];
  return Boolean(await answerFrom(title, content));
}
