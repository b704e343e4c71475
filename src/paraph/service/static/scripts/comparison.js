// Each questioned signature beside its references, at one scale, with one zoom.

import { get } from "./api.js";
import { button, fill, h, svg } from "./dom.js";
import { keyButton } from "./keys.js";
import { choosePlace } from "./place.js";
import { decoded, frameOf, openSheet, sheetLayers } from "./sheet.js";
import { Zoom } from "./zoom.js";

// With all its `signatures` in one list, and every picture decoded.
export async function loadedEvidence({ references, legend, more_signatures: others, ...first }) {
  const signatures = [first, ...others];
  for (const { document: sheet } of others) sheet.picture ??= signatures.find((each) => each.document.page === sheet.page).document.picture;
  const pictures = signatures.flatMap((each) => [each.questioned?.picture, each.scan, each.stroke_map, each.copy, each.document?.picture]);
  await Promise.all([...new Set([...pictures, ...references.map((each) => each.picture)])].filter(Boolean).map(decoded));
  return { references, legend, signatures };
}

export class Comparison {
  #evidence;
  #case;
  #signature;
  #chosen = 0;
  #showsCopy = false;
  #view = "ink"; // or "map" or "overlay"; it stays from case to case
  #left = svg("svg", { class: "pane", role: "img", "aria-label": "The questioned signature" });
  #right = svg("svg", { class: "pane", role: "img", "aria-label": "The chosen reference" });
  #zoom = new Zoom(this.#left, this.#right);
  #views = {
    map: keyButton("Stroke map", "M", () => this.#toggle("map")),
    overlay: keyButton("Overlay", "O", () => this.#toggle("overlay")),
  };
  #zone = keyButton("Zone", "Z", () => this.#lookElsewhere(), { title: "Draw a zone around a signature that was missed" });
  #title = h("h2");
  #legend = h("figcaption");
  #name = h("figcaption");
  #place = h("small");
  #sources = h("div", { class: "sources" });
  #strip = h("div", { class: "strip" });
  #signatures = h("div", { class: "signatures" });

  element = h("div", { class: "comparison" },
    h("figure", { class: "panel questioned" },
      h("div", { class: "bar" },
        this.#title,
        h("div", { class: "tools" }, Object.values(this.#views), this.#zone),
      ),
      this.#left,
      this.#legend,
    ),
    h("figure", { class: "panel reference" },
      h("div", { class: "bar" },
        h("h2", {}, "Reference ", this.#place),
        h("div", { class: "tools" },
          this.#zoom.buttons(),
          keyButton("", "←", () => this.#choose(this.#chosen - 1), { "aria-label": "Previous reference" }),
          keyButton("", "→", () => this.#choose(this.#chosen + 1), { "aria-label": "Next reference" }),
        ),
      ),
      this.#right,
      this.#name,
    ),
    h("div", { class: "below" }, this.#signatures, this.#sources),
    this.#strip,
  );

  // `evidence` comes from `loadedEvidence`. Only a logged case, given by its `id`, has other pages and zones to show.
  show(evidence, { id, first = 0 } = {}) {
    [this.#evidence, this.#case] = [evidence, id];
    this.#zone.hidden = this.#zone.disabled = !(id && evidence.signatures[0].document);
    const { signatures, references } = evidence;
    this.#strip.classList.toggle("many", references.length > 6);
    fill(this.#strip, references.map(({ name, picture }, index) =>
      button(h("img", { src: picture, alt: name }), () => this.#choose(index), { class: "tile", title: name })));
    fill(this.#signatures, signatures.length > 1 && signatures.map((each, index) => {
      const content = [h("img", { src: each.questioned.picture, alt: "" }), h("span", {}, each.field ?? `Signature ${index + 1}`)];
      const choose = () => this.#turnTo(each), attributes = { class: "tile" };
      return index < 9 ? keyButton(content, String(index + 1), choose, attributes) : button(content, choose, attributes);
    }));
    this.#turnTo(signatures.find((each) => each.copy) ?? signatures[first]);
  }

  #fetchPage = (page) => get(`cases/${this.#case}/pages/${page}`);

  async #lookElsewhere() {
    const id = this.#case, shown = this.#signature.document.page;
    const place = await choosePlace(async (page = shown) => ({ boxes: [], sheet: await this.#fetchPage(page) }));
    const evidence = place && (await loadedEvidence(await get(`cases/${id}/evidence`, { page: place.page, zone: place.zone })));
    if (evidence && id === this.#case) this.show(evidence, { id });
  }

  // A copy is first shown laid over what it repeats, whatever the view.
  #turnTo(signature) {
    const { signatures, references } = this.#evidence, index = signatures.indexOf(signature);
    [this.#signature, this.#showsCopy] = [signature, Boolean(signature.copy)];
    this.#views.map.disabled = !signature.stroke_map;
    this.#views.overlay.disabled = !(signature.questioned && references.length);
    this.#zoom.fit(this.#frame);
    fill(this.#title, "Questioned ", h("small", {}, signatures.length > 1 && `${index + 1} of ${signatures.length} `, signature.field));
    press(this.#signatures, index);
    this.#drawSources();
    this.#choose(signature.reference);
  }

  get #frame() {
    return union([this.#signature.questioned, ...this.#evidence.references].filter(Boolean).map((each) => each.frame));
  }

  get #shownView() {
    return this.#showsCopy ? "overlay" : this.#views[this.#view]?.disabled ? "ink" : this.#view;
  }

  #toggle(view) {
    [this.#view, this.#showsCopy] = [this.#shownView === view ? "ink" : view, false];
    this.#drawQuestioned();
  }

  #choose(index) {
    const { references } = this.#evidence;
    this.#chosen = (index + references.length) % references.length;
    const reference = references[this.#chosen];
    press(this.#strip, this.#chosen);
    fill(this.#place, reference && `${this.#chosen + 1} of ${references.length}`);
    fill(this.#name, reference?.name ?? "No reference is on file.");
    fill(this.#right, reference && layer(reference));
    this.#drawQuestioned();
  }

  #drawQuestioned() {
    const { references, legend } = this.#evidence, { questioned, stroke_map: map, copy, document: sheet } = this.#signature;
    const view = this.#shownView, [x, y, width, height] = this.#frame;
    for (const [name, each] of Object.entries(this.#views)) each.setAttribute("aria-pressed", name === view);
    if (!questioned) {
      fill(this.#left, sheet && svg("svg", { x, y, width, height, viewBox: frameOf(sheet).join(" ") }, sheetLayers(sheet)));
      fill(this.#legend, sheet ? "No signature was compared. This is what was sent." : "There is no image to show.");
    } else if (view === "map") {
      const ramp = h("i", { class: "ramp" });
      ramp.style.background = `linear-gradient(to right, ${legend.map((colour) => `rgb(${colour})`)})`;
      fill(this.#left, layer(questioned, { href: map }));
      fill(this.#legend, "Unlike the references", ramp, "Like them");
    } else if (view === "overlay" && copy && this.#chosen === this.#signature.reference) {
      fill(this.#left, svg("image", { href: copy, x, y, width, height }));
      fill(this.#legend, h("i", { class: "key copy" }), "Questioned", h("i", { class: "key original" }), "The reference it repeats", h("i", { class: "key both" }), "Both");
    } else if (view === "overlay") {
      const reference = references[this.#chosen];
      const levelled = { transform: `rotate(${questioned.skew - reference.skew})`, filter: "url(#tracing)" };
      fill(this.#left, layer(questioned), layer(reference, levelled));
      fill(this.#legend, h("i", { class: "key" }), "Questioned", h("i", { class: "key tracing" }), reference.name);
    } else {
      fill(this.#left, layer(questioned));
      fill(this.#legend, "Without its paper, and scaled to the size of the references");
    }
  }

  #drawSources() {
    const { signatures } = this.#evidence, { scan, document: sheet } = this.#signature;
    const marks = signatures.map((each, index) => ({ ...each.document, label: signatures.length > 1 && index + 1, chosen: each === this.#signature }));
    const open = () => openSheet(sheet, marks, this.#case && this.#fetchPage);
    const caption = sheet?.pages > 1 ? `Page ${sheet.page} of ${sheet.pages}` : "Document";
    const whole = sheet && [svg("svg", { viewBox: frameOf(sheet).join(" ") }, sheetLayers(sheet, marks)), h("span", {}, caption)];
    fill(
      this.#sources,
      scan && button([h("img", { src: scan, alt: "" }), h("span", {}, "As scanned")], open, { class: "tile" }),
      sheet && keyButton(whole, "D", open, { class: "tile" }),
    );
  }
}

function press(group, index) {
  [...group.children].forEach((tile, place) => tile.setAttribute("aria-pressed", place === index));
}

function layer({ picture, frame: [x, y, width, height] }, attributes) {
  return svg("image", { href: picture, x, y, width, height, ...attributes });
}

function union(frames) {
  if (!frames.length) return [-2, -1, 4, 2];
  const [left, top] = [0, 1].map((axis) => Math.min(...frames.map((frame) => frame[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...frames.map((frame) => frame[axis] + frame[axis + 2])));
  return [left, top, right - left, bottom - top];
}
