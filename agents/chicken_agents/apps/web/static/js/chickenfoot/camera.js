// Keeps the layout in view. Where all of it would be too small to read, it follows the latest tile instead.
// A zoom lasts for the round. A drag lasts until the next tile is laid, so that no move happens out of sight.

import { spoil } from "../presses.js";

const LARGEST_FIT = 0.56; // pixels to a unit of the drawing, in which a tile is 100 wide
const SMALLEST = 0.04;
const LARGEST = 1.2;
const READABLE = 0.155;
const WOBBLE = 10; // pixels that a tap may move without being a drag
// Pixels that are left for the labels in the corners: above and below the layout, or beside it.
const MARGINS = [
  { x: 6, y: 40 },
  { x: 130, y: 6 },
];

const between = (low, value, high) => Math.min(Math.max(value, low), high);

/** The middle of a window that shows `reach` to each side. */
const centre = (low, high, focus, reach) =>
  high - low <= 2 * reach ? (low + high) / 2 : between(low + reach, focus, high - reach);

export class Camera {
  /** Moves `scene` within `frame`, and calls `onZoom(scale)` when it has. */
  constructor(frame, scene, onZoom) {
    Object.assign(this, { frame, scene, onZoom, x: 0, y: 0, scale: LARGEST_FIT, fingers: new Map() });
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.fingers.set(event.pointerId, event));
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    for (const end of ["pointerup", "pointercancel", "pointerleave"]) {
      frame.addEventListener(end, (event) => this.fingers.delete(event.pointerId));
    }
  }

  get steered() {
    return Boolean(this.isPanned || this.chosenScale);
  }

  reset(least = READABLE) {
    Object.assign(this, { isPanned: false, chosenScale: null, least });
  }

  follow() {
    this.isPanned &&= this.fingers.size > 0;
  }

  /** Takes in [left, top, right, bottom], or as much of that round `focus` as can be read. */
  cover(bounds, focus = { x: 0, y: 0 }) {
    Object.assign(this, { bounds, focus });
    if (!this.isPanned) {
      const [left, top, right, bottom] = bounds;
      const { width, height } = this.frame.getBoundingClientRect();
      const fits = MARGINS.map(({ x, y }) =>
        Math.min((width - 2 * x) / (right - left), (height - 2 * y) / (bottom - top)),
      );
      this.scale = this.chosenScale ?? between(this.least, Math.max(...fits), LARGEST_FIT);
      this.x = centre(left, right, focus.x, (width / 2 - MARGINS[0].x) / this.scale);
      this.y = centre(top, bottom, focus.y, (height / 2 - MARGINS[Number(fits[1] > fits[0])].y) / this.scale);
    }
    this.#apply();
  }

  /** Shows everything from now on, however small. */
  fit() {
    this.reset(SMALLEST);
    this.cover(this.bounds, this.focus);
  }

  zoom(factor) {
    this.scale = this.chosenScale = between(SMALLEST, this.scale * factor, LARGEST);
    this.pan(0, 0);
  }

  /** By pixels, and never so far that the layout is lost. */
  pan(across, down) {
    const [left, top, right, bottom] = this.bounds;
    this.x = between(left, this.x - across / this.scale, right);
    this.y = between(top, this.y - down / this.scale, bottom);
    this.isPanned = true;
    this.#apply();
  }

  #wheel(event) {
    if (!event.ctrlKey && !this.steered) return; // a plain wheel scrolls the page, until someone has zoomed
    event.preventDefault();
    this.zoom(Math.exp(-Math.sign(event.deltaY) * 0.12));
  }

  #drag(event) {
    const before = this.fingers.get(event.pointerId);
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (!before || (before.type === "pointerdown" && apart(event, before) < WOBBLE)) return;
    spoil();
    const other = [...this.fingers.values()].find((finger) => finger.pointerId !== event.pointerId);
    this.fingers.set(event.pointerId, event);
    if (other) this.zoom(apart(event, other) / (apart(before, other) || 1));
    else this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }

  #apply() {
    const { width, height } = this.frame.getBoundingClientRect();
    const [x, y] = [width / 2 - this.x * this.scale, height / 2 - this.y * this.scale];
    this.scene.classList.toggle("gliding", Boolean(this.scene.style.transform) && !this.fingers.size);
    this.scene.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
    this.onZoom(this.scale);
  }
}
