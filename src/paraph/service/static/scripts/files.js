// Take signatures by drop, by choice or by drawing.

import { openDialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { choosePlace, lookInFile } from "./place.js";

const PAD = { width: 1200, height: 480, pen: 5 };

// `take` is given the files.
export function dropZone(label, take, { multiple = true, drawing = false } = {}) {
  const given = (files) => files.length && take([...files]);
  const onchange = () => {
    given(input.files);
    input.value = "";
  };
  const input = h("input", { type: "file", multiple, hidden: true, onchange });
  const hover = (over) => () => zone.classList.toggle("over", over);
  const ondrop = (event) => {
    hover(false)();
    given(event.dataTransfer.files);
  };
  const zone = h("div", { class: "drop", ondragover: hover(true), ondragleave: hover(false), ondrop },
    h("span", {}, label),
    h("div", { class: "row" },
      button(multiple ? "Choose files" : "Choose a file", () => input.click()),
      drawing && button("Draw", () => openPad(given)),
    ),
    input,
  );
  return zone;
}

export function blobImage(blob, alt) {
  const src = URL.createObjectURL(blob);
  const free = () => URL.revokeObjectURL(src);
  return h("img", { src, alt, onload: free, onerror: free });
}

export const isTable = ({ name }) => /\.csv$/i.test(name);

// Files that wait to be sent. Each can be removed, or given a page and zone.
export class PendingFiles {
  entries = []; // of { file, page, zone }
  element = h("div", { class: "files" });
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  add(files) {
    this.set([...this.entries, ...files.map((file) => ({ file }))]);
  }

  set(entries) {
    this.entries = entries;
    fill(this.element, entries.map((entry) => this.#tile(entry)));
    this.#changed();
  }

  // As a form's fields, under the names that the route has for the files, their pages and their zones.
  fields(...names) {
    const columns = ["file", "page", "zone"].map((key) => this.entries.map((entry) => entry[key] ?? ""));
    return Object.fromEntries(names.map((name, index) => [name, columns[index]]));
  }

  async choosePlace(entry) {
    const place = await choosePlace(lookInFile(entry.file));
    if (place) this.set(this.entries.map((each) => (each === entry ? { file: entry.file, page: place.page, zone: place.zone } : each)));
  }

  // A browser cannot draw a TIFF or a PDF, and shows its name alone.
  #tile(entry) {
    const { name } = entry.file, image = blobImage(entry.file, "");
    image.addEventListener("error", () => image.remove());
    const remove = () => this.set(this.entries.filter((each) => each !== entry));
    return h("div", { class: "tile file" },
      image,
      h("span", {}, name),
      !isTable(entry.file) && button(entry.zone ? "Zone set" : "Zone…", () => this.choosePlace(entry), { class: "link", "aria-label": `Zone in ${name}` }),
      button("×", remove, { class: "quiet remove", "aria-label": `Remove ${name}` }),
    );
  }
}

let drawings = 0;

function openPad(take) {
  const canvas = h("canvas", { width: PAD.width, height: PAD.height, "aria-label": "Sign here" });
  const pen = Object.assign(canvas.getContext("2d"), { lineWidth: PAD.pen, lineCap: "round", fillStyle: "#fff" });
  const at = (event) => [event.offsetX, event.offsetY].map((offset) => (offset * PAD.width) / canvas.clientWidth);
  let last, end;

  // Curves run from midpoint to midpoint, or a quick stroke would be a polygon.
  function extend(point) {
    const middle = point.map((value, axis) => (value + last[axis]) / 2);
    pen.beginPath();
    pen.moveTo(...end);
    pen.quadraticCurveTo(...last, ...middle);
    pen.stroke();
    [last, end, use.disabled] = [point, middle, false];
  }

  function clear() {
    pen.fillRect(0, 0, PAD.width, PAD.height);
    use.disabled = true;
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    extend((last = end = at(event)));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (canvas.hasPointerCapture(event.pointerId) && event.isPrimary) extend(at(event));
  });
  const use = button("Use it", () => canvas.toBlob((blob) => {
    dialog.close();
    take([new File([blob], `drawing-${++drawings}.png`, { type: blob.type })]);
  }), { class: "primary" });
  const dialog = openDialog({ class: "pad" },
    h("h2", {}, "Sign with a pen, a finger or the mouse"),
    canvas,
    h("div", { class: "row end" }, button("Cancel", () => dialog.close()), button("Clear", clear), use),
  );
  clear();
}
