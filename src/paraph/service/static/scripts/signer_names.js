// Look signers up by what is typed.

import { get, getIfThere } from "./api.js";
import { confirmed } from "./dialogs.js";
import { fill, h, latestOnly } from "./dom.js";

export const signerLink = (id) => h("a", { href: `#${signerPath(id)}` }, id);
export const signerPath = (id) => `signers/${encodeURIComponent(id)}`;

// An input that suggests the signers on file, and the list that it needs beside it.
export function signerInput(attributes) {
  const [known, latest] = [h("datalist", { id: crypto.randomUUID() }), latestOnly()];
  const input = h("input", { list: known.id, maxlength: 200, autocomplete: "off", ...attributes });
  async function suggest() {
    const { items } = await latest(get("signers", { contains: input.value, limit: 20 }));
    fill(known, items.map(({ id }) => h("option", { value: id })));
  }
  input.addEventListener("input", suggest);
  input.addEventListener("focus", suggest);
  return [input, known];
}

// Whether references may be added under this ID. Only the service knows which IDs are the same.
export async function mayEnrol(id) {
  const taken = await getIfThere(signerPath(id));
  return !taken || confirmed(`${taken.id} is already on file`, "Is this the same person?", "Add to their references");
}
