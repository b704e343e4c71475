// A searchable list beside the chosen entry, whose ID is in the address.

import { get } from "./api.js";
import { button, fill, h, latestOnly } from "./dom.js";

// `path` is the page's name and the route's. `figure` gives what stands beside an entry's ID.
// `open` shows an entry, and `empty` what to do if there is none.
export class Directory {
  #search;
  #names = h("div", { class: "names" });
  #latest = latestOnly();
  #options;
  chosen;

  constructor(options) {
    this.#options = options;
    this.#search = h("input", { type: "search", placeholder: "Search", "aria-label": `Find ${options.one}`, oninput: () => this.load() });
    this.elements = [this.#search, this.#names];
  }

  // Resolves to the first entry's ID.
  async load(after) {
    const { path, filter, figure, open } = this.#options;
    const { items, next } = await this.#latest(get(path, { [filter]: this.#search.value.trim(), after }));
    const entries = items.map((each) => button([h("span", {}, each.id), h("small", {}, figure(each))], () => open(each.id), { value: each.id }));
    const earlier = after && [...this.#names.querySelectorAll("[value]")];
    const none = !after && !items.length && h("p", { class: "muted" }, "None was found.");
    fill(this.#names, earlier, entries, next && button("More", () => this.load(next), { class: "link" }), none);
    this.#mark();
    return items[0]?.id;
  }

  // Open `wanted` or else the first entry, unless something was chosen meanwhile.
  async start(detail, wanted) {
    const id = [await this.load(), wanted].findLast(Boolean);
    if (!detail.hasChildNodes() && !this.chosen) await (id ? this.#options.open(id) : this.#options.empty());
  }

  choose(id) {
    this.chosen = id;
    if (this.#names.isConnected) history.replaceState(null, "", `#${this.#options.path}${id ? `/${encodeURIComponent(id)}` : ""}`);
    this.#mark();
  }

  #mark() {
    for (const each of this.#names.querySelectorAll("[value]")) each.setAttribute("aria-pressed", each.value === this.chosen);
  }
}
