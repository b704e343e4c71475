// The source document, with the signature's place marked.

import { openDialog } from "./dialogs.js";
import { fill, h, svg } from "./dom.js";
import { keyButton } from "./keys.js";
import { Zoom } from "./zoom.js";

const MARK_MARGIN = 0.008; // of the page's longer side

// Decode a picture ahead of time. Its size is then known, and it appears without a flicker.
export async function decoded(src) {
  const image = h("img", { src, alt: "" });
  await image.decode();
  return image;
}

export async function loadedSheet(sheet) {
  const image = await decoded(sheet.picture);
  return { ...sheet, frame: [0, 0, image.naturalWidth, image.naturalHeight] };
}

export function sheetLayers({ picture, box, frame: [, , width, height] }) {
  const page = svg("image", { href: picture, width, height });
  if (!box) return [page];
  const margin = MARK_MARGIN * Math.max(width, height);
  const [left, top, right, bottom] = box.map((side, index) => side * (index % 2 ? height : width));
  const size = { width: right - left + 2 * margin, height: bottom - top + 2 * margin };
  return [page, svg("rect", { class: "mark", x: left - margin, y: top - margin, ...size })];
}

// `fetchPage` gets another page by its number. Without it, only `first` is shown.
export function openSheet(first, fetchPage) {
  const pane = svg("svg", { class: "pane", role: "img", "aria-label": "The source document" });
  const [title, zoom] = [h("h2"), new Zoom(pane)];
  let wanted = first.page;

  function show(sheet) {
    fill(title, "Source document", sheet.pages > 1 && h("small", {}, ` page ${sheet.page} of ${sheet.pages}`));
    fill(pane, sheetLayers(sheet));
    zoom.fit(sheet.frame);
  }

  async function turn(step) {
    const page = (wanted = Math.min(Math.max(wanted + step, 1), first.pages));
    const sheet = page === first.page ? first : await loadedSheet(await fetchPage(page));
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
