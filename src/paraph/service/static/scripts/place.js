// Show a file's signatures on its page, and let a person choose among them or draw a zone.

import { form, post } from "./api.js";
import { answerFrom, dialogButtons } from "./dialogs.js";
import { busy, button, fill, h, notes, svg } from "./dom.js";
import { frameOf, sheetLayers } from "./sheet.js";

const MIN_ZONE = 0.01; // of the page; anything smaller was a click

export const lookInFile = (file) => (page) => post("locate", form({ image: file, page, picture: true }));

// A place is { page, zone, box }: `zone` as the service takes it, and `box` in shares of the page.
export class PlacePicker {
  places = [];
  element = h("div", { class: "picker" });
  #look;
  #loaded;
  #sheet;
  #searched = new Set();
  #canvas = svg("svg", { role: "img", "aria-label": "The page. Drag to draw a zone." });
  #picked;

  // `look` resolves to a page's { boxes, sheet }. `picked` is given each place that is clicked or drawn,
  // and `loaded` is called for each page.
  constructor(look, picked, loaded) {
    [this.#look, this.#picked, this.#loaded] = [look, picked, loaded];
    this.#canvas.addEventListener("pointerdown", (event) => this.#drag(event));
  }

  async load(page) {
    try {
      this.#show(await busy(this.element, "Looking for signatures…", () => this.#look(page)));
    } catch (error) {
      fill(this.element, notes([error.message]));
    }
    this.#loaded();
  }

  // A place cut out of its page.
  crop({ box, sheet }) {
    const [left, top, right, bottom] = box.map((side, index) => side * sheet.size[index % 2]);
    const size = { width: right - left, height: bottom - top };
    const view = svg("svg", { ...size, viewBox: [left, top, size.width, size.height].join(" ") }, sheetLayers(sheet));
    return svg("svg", { viewBox: `0 0 ${size.width} ${size.height}`, "aria-hidden": "true" }, view);
  }

  draw(...unfinished) {
    const marks = this.places.map((place, index) => ({ ...place, label: index + 1 }));
    fill(this.#canvas, sheetLayers(this.#sheet, [...marks, ...unfinished]));
  }

  #show({ boxes, sheet }) {
    const { page, pages, size } = (this.#sheet = sheet);
    const found = boxes.filter((each) => each.page === page && !this.#searched.has(page));
    found.sort((a, b) => (a.bottom < (b.top + b.bottom) / 2 ? -1 : b.bottom < (a.top + a.bottom) / 2 ? 1 : a.left - b.left));
    for (const { left, top, right, bottom } of found) {
      const sides = [left, top, right, bottom];
      this.places.push({ page, sheet, zone: sides.join(), box: sides.map((side, index) => side / size[index % 2]) });
    }
    this.#searched.add(page);
    this.#canvas.setAttribute("viewBox", frameOf(sheet).join(" "));
    const turn = (label, to) => button(label, () => this.load(to), { class: "quiet", disabled: to < 1 || to > pages });
    const paging = pages > 1 && h("div", { class: "row" }, turn("Previous", page - 1), `Page ${page} of ${pages}`, turn("Next", page + 1));
    fill(this.element, this.#canvas, paging);
    this.draw();
  }

  #drag(down) {
    const { page, size } = this.#sheet, dragging = new AbortController();
    const at = ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#canvas.getScreenCTM().inverse());
      return [x, y].map((value, axis) => Math.min(Math.max(value / size[axis], 0), 1));
    };
    const start = at(down);
    const boxTo = (event) => [Math.min, Math.max].flatMap((end) => at(event).map((value, axis) => end(value, start[axis])));
    const on = (name, action) => this.#canvas.addEventListener(name, action, { signal: dragging.signal });
    this.#canvas.setPointerCapture(down.pointerId);
    on("pointermove", (event) => this.draw({ page, box: boxTo(event), chosen: true }));
    on("lostpointercapture", () => dragging.abort());
    on("pointerup", (event) => {
      const box = boxTo(event);
      const isDrawn = box[2] - box[0] > MIN_ZONE && box[3] - box[1] > MIN_ZONE;
      if (isDrawn) this.places.push({ page, sheet: this.#sheet, box, zone: box.map((side) => side.toFixed(4)).join() });
      const holds = (place) => place.page === page && start.every((value, axis) => place.box[axis] <= value && value <= place.box[axis + 2]);
      const place = isDrawn ? this.places.at(-1) : this.places.findLast(holds);
      this.draw();
      if (place) this.#picked(place);
    });
  }
}

// Resolves to a place, to {} for the whole file, or to undefined.
export function choosePlace(look) {
  return answerFrom("Where is the signature?", (answer) => {
    const choices = h("span", { class: "row" });
    const offer = () => fill(choices, picker.places.map((place, index) => button(`Number ${index + 1}`, () => answer(place))));
    const picker = new PlacePicker(look, answer, offer);
    picker.load();
    const advice = h("p", { class: "muted" }, "Drag to draw a zone around it, or click its box if it has one.");
    return [advice, picker.element, dialogButtons(answer, button("The whole file", () => answer({})), choices)];
  }, { class: "wide" });
}
