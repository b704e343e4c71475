// The source document, with the signatures' places marked.

import { openDialog } from "./dialogs.js";
import { fill, h, svg } from "./dom.js";
import { keyButton } from "./keys.js";
import { Zoom } from "./zoom.js";

const MARK_MARGIN = 0.008, LABEL_SIZE = 0.028; // of the page's longer side

// Decode a picture ahead of time, so that it appears without a flicker.
export const decoded = (src) => h("img", { src, alt: "" }).decode();

export const frameOf = ({ size }) => [0, 0, ...size];

// Each of `marks` is { page, box, label, chosen }, with the box in shares of its page.
export function sheetLayers({ page, picture, size: [width, height] }, marks = []) {
  const [margin, size] = [MARK_MARGIN, LABEL_SIZE].map((share) => share * Math.max(width, height));
  const drawn = marks.filter((each) => each.page === page && each.box).map(({ box, label, chosen }) => {
    const [left, top, right, bottom] = box.map((side, index) => side * (index % 2 ? height : width) + (index < 2 ? -margin : margin));
    return svg("g", { class: chosen ? "mark chosen" : "mark" },
      svg("rect", { x: left, y: top, width: right - left, height: bottom - top }),
      label && svg("text", { x: Math.max(left, 0) + size / 4, y: Math.max(top, 0) + size, "font-size": size }, label),
    );
  });
  return [svg("image", { href: picture, width, height, preserveAspectRatio: "none" }), ...drawn];
}

// `fetchPage` gets another page by its number. Without it, only `first` is shown.
export function openSheet(first, marks, fetchPage) {
  const pane = svg("svg", { class: "pane", role: "img", "aria-label": "The source document" });
  const [title, zoom] = [h("h2"), new Zoom(pane)];
  let wanted = first.page;

  function show(sheet) {
    fill(title, "Source document", sheet.pages > 1 && h("small", {}, ` page ${sheet.page} of ${sheet.pages}`));
    fill(pane, sheetLayers(sheet, marks));
    zoom.fit(frameOf(sheet));
  }

  async function turn(step) {
    const page = (wanted = Math.min(Math.max(wanted + step, 1), first.pages));
    const sheet = page === first.page ? first : await fetchPage(page);
    if (page === wanted) show(sheet);
  }

  const paging = fetchPage && first.pages > 1 && [
    keyButton("Previous", "←", () => turn(-1)),
    keyButton("Next", "→", () => turn(1)),
  ];
  const close = keyButton("Close", "D", () => dialog.close(), { autofocus: true });
  const tools = h("div", { class: "tools" }, paging, zoom.buttons(), close);
  const dialog = openDialog({ class: "sheet" }, h("div", { class: "bar" }, title, tools), pane);
  show(first);
}
