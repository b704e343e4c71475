// Zoom and pan several SVG elements as one, by wheel, drag, pinch and double click.

import { keyButton } from "./keys.js";

const MOST = 12, STEP = 1.5;

export class Zoom {
  #panes;
  #frame = [0, 0, 1, 1];
  #view = { scale: 1, x: 0, y: 0 };

  constructor(...panes) {
    this.#panes = panes;
    for (const pane of panes) this.#listen(pane);
  }

  // Show all of `frame`: left, top, width and height.
  fit(frame = this.#frame) {
    this.#frame = frame;
    this.#move(1, 0, 0);
  }

  buttons() {
    return [
      keyButton("", "−", () => this.#scaleBy(1 / STEP), { "aria-label": "Zoom out", title: "Zoom out" }),
      keyButton("", "+", () => this.#scaleBy(STEP), { "aria-label": "Zoom in", title: "Zoom in" }),
      keyButton("Fit", "0", () => this.fit()),
    ];
  }

  #scaleBy(factor, fixed = this.#view) {
    const { scale, x, y } = this.#view;
    const next = Math.min(Math.max(scale * factor, 1), MOST);
    this.#move(next, fixed.x + ((x - fixed.x) * scale) / next, fixed.y + ((y - fixed.y) * scale) / next);
  }

  #move(scale, x, y) {
    const [left, top, fullWidth, fullHeight] = this.#frame;
    const [width, height] = [fullWidth / scale, fullHeight / scale];
    x = Math.min(Math.max(x, left + width / 2), left + fullWidth - width / 2);
    y = Math.min(Math.max(y, top + height / 2), top + fullHeight - height / 2);
    this.#view = { scale, x, y };
    for (const pane of this.#panes) {
      pane.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
      pane.classList.toggle("zoomed", scale > 1);
    }
  }

  #listen(pane) {
    const pointers = new Map();
    const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(pane.getScreenCTM().inverse());
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    pane.addEventListener("wheel", (event) => {
      // Where the page can scroll, the wheel is for that. A pinch on a touchpad arrives with Ctrl.
      const page = pane.closest("dialog, main");
      if (!event.ctrlKey && page.scrollHeight > page.clientHeight) return;
      event.preventDefault();
      this.#scaleBy(Math.exp(-event.deltaY / 400), at(event));
    }, { passive: false });
    pane.addEventListener("dblclick", (event) => (this.#view.scale > 1 ? this.fit() : this.#scaleBy(3, at(event))));
    pane.addEventListener("pointerdown", (event) => {
      pane.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    pane.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    pane.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((each) => each !== event);
      if (other) return this.#scaleBy(apart(event, other) / apart(before, other), at(other));
      const [from, to, { scale, x, y }] = [at(before), at(event), this.#view];
      this.#move(scale, x + from.x - to.x, y + from.y - to.y);
    });
  }
}
