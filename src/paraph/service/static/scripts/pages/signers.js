import { blob, erase, form, get, post, save } from "../api.js";
import { confirmed } from "../dialogs.js";
import { busy, button, fill, h, notes } from "../dom.js";
import { blobImage, dropZone, fileTile } from "../files.js";
import { counted, day } from "../words.js";

export function signersPage(root) {
  const search = h("input", { type: "search", placeholder: "IDs that start with…", "aria-label": "Find a signer", oninput: () => list() });
  const [names, detail] = [h("div", { class: "names" }), h("section")];
  let chosen;

  async function list(after) {
    const prefix = search.value.trim();
    const { items, next } = await get("signers", { prefix, after });
    if (prefix !== search.value.trim()) return;
    const more = button("More", () => {
      more.remove();
      list(next);
    }, { class: "link" });
    const entries = items.map(({ id, references }) =>
      button([h("span", {}, id), h("small", {}, inUse(references).length)], () => open(id), { value: id }));
    const none = !after && !items.length && h("p", { class: "muted" }, "No signer was found.");
    fill(names, after && [...names.children], entries, next && more, none);
    if (detail.hasChildNodes()) mark(chosen);
    else if (items.length) open(items[0].id);
    else enrolNew();
  }

  function mark(id) {
    chosen = id;
    for (const each of names.querySelectorAll("[value]")) each.setAttribute("aria-pressed", each.value === id);
  }

  async function open(id, warnings = []) {
    mark(id);
    const { references, enrolled_at: since, warnings: standing } = await get(`signers/${encodeURIComponent(id)}`);
    if (chosen !== id) return;
    const change = async (reference, action) => {
      await post(`references/${reference.id}/${action}`);
      await Promise.all([open(id), list()]);
    };
    fill(
      detail,
      h("div", { class: "bar" },
        h("div", {},
          h("h1", {}, id),
          h("p", { class: "muted" }, `${counted(inUse(references).length, "reference")} in use · enrolled ${day(since)}`),
        ),
        button("Export", () => save(`export/signers/${encodeURIComponent(id)}`, { name: `${id}.zip` })),
        button("Erase", () => eraseSigner(id), { class: "reject" }),
      ),
      notes([...new Set([...warnings, ...standing].map((each) => each.message))]),
      h("div", { class: "gallery" }, references.map((each) => referenceCard(each, change))),
      dropZone("Drop genuine signatures here to add them", (files) => enrol(id, files)),
    );
  }

  async function enrol(id, files) {
    const { signer, warnings } = await busy(detail, "Enrolling…", () => post("signers", form({ signer: id, image: files })));
    await Promise.all([open(signer, warnings), list()]);
    root.scrollIntoView();
  }

  function enrolNew() {
    const [id, tiles] = [h("input", { required: true, maxlength: 200 }), h("div", { class: "files" })];
    const submit = h("button", { class: "primary", disabled: true }, "Enrol");
    let files = [];
    const hold = (wanted) => {
      [files, submit.disabled] = [wanted, !wanted.length];
      fill(tiles, files.map((file) => fileTile(file, () => hold(files.filter((each) => each !== file)))));
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      // Only the service knows which IDs are the same.
      const taken = await get(`signers/${encodeURIComponent(id.value)}`).catch((error) => error.status === 404 ? null : Promise.reject(error));
      if (taken && !(await confirmed(`${taken.id} is already on file`, "Is this the same person?", "Add to their references"))) return;
      await enrol(id.value, files);
    };
    mark(undefined);
    fill(detail, h("form", { onsubmit },
      h("h1", {}, "New signer"),
      h("label", {}, "Signer’s ID", id),
      dropZone("Drop five or more genuine signatures here", (added) => hold([...files, ...added]), { drawing: true }),
      tiles,
      submit,
    ));
    id.focus();
  }

  async function eraseSigner(id) {
    const text = "Their references, cases and images are destroyed. This cannot be undone.";
    if (!(await confirmed(`Erase ${id}?`, text, "Erase for good", "reject"))) return;
    await erase(`signers/${encodeURIComponent(id)}`);
    fill(detail);
    await list();
  }

  fill(root, h("aside", {}, button("New signer", enrolNew, { class: "primary" }), search, names), detail);
  list();
}

const inUse = (references) => references.filter((each) => !each.retired_at);

function referenceCard(reference, change) {
  const { id, name, retired_at: retired, added_at: added } = reference;
  const picture = h("div");
  blob(`references/${id}/ink`).then(
    (ink) => fill(picture, blobImage(ink, name)),
    (error) => fill(picture, error.message),
  );
  const toggle = button(retired ? "Restore" : "Retire", () => change(reference, retired ? "restore" : "retire"), { class: "quiet" });
  const caption = h("span", {}, name, h("small", {}, retired ? `Retired ${day(retired)}` : day(added)));
  return h("figure", { class: retired ? "panel retired" : "panel" }, picture, h("figcaption", {}, caption, toggle));
}
