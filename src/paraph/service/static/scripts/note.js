// The field for a note. Each case's draft lasts as long as the tab, and only its writer takes the focus away.

import { h } from "./dom.js";
import { NOTE_KEY, endTyping, keyButton } from "./keys.js";

export class NoteField {
  #field = h("textarea", { rows: 1, maxlength: 4000, placeholder: "Add a note", "aria-label": "Note" });
  #name;
  #draft;

  element = h("label", { class: "note" },
    this.#field,
    keyButton("", NOTE_KEY, () => this.#field.focus(), { "aria-label": "Write a note", tabindex: -1 }),
  );

  // Enter calls `save`. After Escape, the note waits for the decision.
  constructor(name, save) {
    this.#name = name;
    this.#field.addEventListener("input", () => this.#keep());
    this.#field.addEventListener("keydown", (event) => {
      if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
      event.preventDefault();
      event.stopPropagation();
      this.#field.blur();
      endTyping();
      if (event.key === "Enter" && this.text.trim()) save();
    });
  }

  get text() {
    return this.#field.value;
  }

  // What was typed while no case showed stays for the one that comes.
  turnTo(item) {
    const loose = this.#draft ? "" : this.text;
    this.#draft = item && `paraph-draft:${this.#name}:${item.id}`;
    this.#field.value = ((this.#draft && sessionStorage.getItem(this.#draft)) ?? "") + loose;
  }

  // Empty the field, unless `use` fails.
  handTo(use) {
    const [text, draft] = [this.text, this.#draft];
    use(text);
    sessionStorage.removeItem(draft);
    if (draft === this.#draft) this.#field.value = "";
  }

  #keep() {
    if (this.#draft) sessionStorage.setItem(this.#draft, this.text);
  }
}
