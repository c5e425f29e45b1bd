// Handles that are dragged over a picture, by finger, mouse or arrow keys.

import { el } from "./dom.js";

const KEY_STEP = 0.01;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} value */
const within = (value) => Math.min(1, Math.max(0, value));
/** @param {number} share */
const percent = (share) => `${share * 100}%`;

/** @param {string} url */
export const gripPicture = (url) =>
  el("img", { src: `${url}?${Date.now()}`, alt: "The table", draggable: "false" });

/**
 * `where()` gives its place as fractions of `image`. Call its `show` when that has changed.
 * @param {HTMLElement} image
 * @param {string} label
 * @param {Child} text
 * @param {() => Point} where
 * @param {(x: number, y: number) => unknown} onMove
 */
export function grip(image, label, text, where, onMove) {
  /** @param {number} x @param {number} y */
  const move = (x, y) => {
    onMove(within(x), within(y));
    show();
  };
  const handle = el("button.grip", { type: "button", "aria-label": label }, text);
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = image.getBoundingClientRect();
    move((event.clientX - left) / width, (event.clientY - top) / height);
  });
  handle.addEventListener("keydown", ({ key }) => {
    if (!(key in ARROWS)) return;
    const [[x, y], [across, down]] = [where(), ARROWS[key]];
    move(x + across * KEY_STEP, y + down * KEY_STEP);
  });
  const show = () => ([handle.style.left, handle.style.top] = where().map(percent));
  show();
  return Object.assign(handle, { show });
}
