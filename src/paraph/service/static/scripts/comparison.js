// The questioned signature beside its references, at one scale, with one zoom.

import { button, fill, h, svg } from "./dom.js";
import { keyButton } from "./keys.js";
import { decoded, loadedSheet, openSheet, sheetLayers } from "./sheet.js";
import { Zoom } from "./zoom.js";

export async function loadedEvidence(evidence) {
  const { questioned, references, scan, stroke_map: map, document: sheet } = evidence;
  const pictures = [questioned?.picture, scan, map, ...references.map((each) => each.picture)].filter(Boolean);
  const [loaded] = await Promise.all([sheet && loadedSheet(sheet), ...pictures.map(decoded)]);
  return { ...evidence, document: loaded };
}

export class Comparison {
  #evidence;
  #fetchPage;
  #chosen = 0;
  #view = "ink"; // or "map" or "overlay"; it stays from case to case
  #left = svg("svg", { class: "pane", role: "img", "aria-label": "The questioned signature" });
  #right = svg("svg", { class: "pane", role: "img", "aria-label": "The chosen reference" });
  #zoom = new Zoom(this.#left, this.#right);
  #views = {
    map: keyButton("Stroke map", "M", () => this.#toggle("map")),
    overlay: keyButton("Overlay", "O", () => this.#toggle("overlay")),
  };
  #legend = h("figcaption");
  #name = h("figcaption");
  #place = h("small");
  #sources = h("div", { class: "sources" });
  #strip = h("div", { class: "strip" });

  element = h("div", { class: "comparison" },
    h("figure", { class: "panel questioned" },
      h("div", { class: "bar" },
        h("h2", {}, "Questioned"),
        h("div", { class: "tools" }, Object.values(this.#views)),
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
    this.#sources,
    this.#strip,
  );

  // `evidence` comes from `loadedEvidence`.
  show(evidence, fetchPage) {
    [this.#evidence, this.#fetchPage] = [evidence, fetchPage];
    const { questioned, references } = evidence;
    this.#views.map.disabled = !evidence.stroke_map;
    this.#views.overlay.disabled = !(questioned && references.length);
    this.#zoom.fit(union([questioned, ...references].filter(Boolean).map((each) => each.frame)));
    this.#drawSources();
    this.#strip.classList.toggle("many", references.length > 6);
    fill(this.#strip, references.map(({ name, picture }, index) =>
      button(h("img", { src: picture, alt: name }), () => this.#choose(index), { class: "tile", title: name })));
    this.#choose(0);
  }

  #toggle(view) {
    this.#view = this.#view === view ? "ink" : view;
    this.#drawQuestioned();
  }

  #choose(index) {
    const { references } = this.#evidence;
    this.#chosen = (index + references.length) % references.length;
    const reference = references[this.#chosen];
    [...this.#strip.children].forEach((tile, place) => tile.setAttribute("aria-pressed", place === this.#chosen));
    fill(this.#place, reference && `${this.#chosen + 1} of ${references.length}`);
    fill(this.#name, reference?.name ?? "No reference is on file.");
    fill(this.#right, reference && layer(reference));
    this.#drawQuestioned();
  }

  #drawQuestioned() {
    const { questioned, references, stroke_map: map, legend, document: sheet } = this.#evidence;
    const view = this.#views[this.#view]?.disabled ? "ink" : this.#view;
    for (const [name, each] of Object.entries(this.#views)) each.setAttribute("aria-pressed", name === view);
    if (!questioned) {
      const [x, y, width, height] = union(references.map((each) => each.frame));
      fill(this.#left, sheet && svg("svg", { x, y, width, height, viewBox: sheet.frame.join(" ") }, sheetLayers(sheet)));
      fill(this.#legend, sheet ? "No signature was compared. This is what was sent." : "There is no image to show.");
    } else if (view === "map") {
      const ramp = h("i", { class: "ramp" });
      ramp.style.background = `linear-gradient(to right, ${legend.map((colour) => `rgb(${colour})`)})`;
      fill(this.#left, layer(questioned, { href: map }));
      fill(this.#legend, "Unlike the references", ramp, "Like them");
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
    const { scan, document: sheet } = this.#evidence;
    const open = () => openSheet(sheet, this.#fetchPage);
    const caption = sheet?.pages > 1 ? `Page ${sheet.page} of ${sheet.pages}` : "Document";
    const whole = sheet && [svg("svg", { viewBox: sheet.frame.join(" ") }, sheetLayers(sheet)), h("span", {}, caption)];
    fill(
      this.#sources,
      scan && button([h("img", { src: scan, alt: "" }), h("span", {}, "As scanned")], open, { class: "tile" }),
      sheet && keyButton(whole, "D", open, { class: "tile" }),
    );
  }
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
