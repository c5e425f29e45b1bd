// Handles that are dragged over a picture, by finger, mouse or arrow keys.

import { el } from "./dom.js";

const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const within = (value) => Math.min(1, Math.max(0, value));
const percent = (share) => `${share * 100}%`;

export const gripPicture = (url) =>
  el("img", { src: `${url}?${Date.now()}`, alt: "The table", draggable: "false" });

/** `where()` gives its place as fractions of `image`. Call its `show` when that has changed. */
export function grip(image, label, text, where, onMove) {
  const move = (x, y) => {
    onMove(within(x), within(y));
    handle.show();
  };
  const handle = el(
    "button.grip",
    {
      type: "button",
      "aria-label": label,
      onpointerdown: (event) => handle.setPointerCapture(event.pointerId),
      onpointermove: (event) => {
        if (!handle.hasPointerCapture(event.pointerId)) return;
        const { left, top, width, height } = image.getBoundingClientRect();
        move((event.clientX - left) / width, (event.clientY - top) / height);
      },
      onkeydown: ({ key }) =>
        key in ARROWS && move(...where().map((at, axis) => at + ARROWS[key][axis] * KEY_STEP)),
    },
    text,
  );
  handle.show = () => ([handle.style.left, handle.style.top] = where().map(percent));
  handle.show();
  return handle;
}
