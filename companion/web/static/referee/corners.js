// Pointing the board out by dragging its four corners, when the camera cannot find it.

import { el } from "../js/dom.js";

const SHAPE = [
  [0.2, 0.2],
  [0.8, 0.2],
  [0.8, 0.8],
  [0.2, 0.8],
];
const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const within = (value) => Math.min(1, Math.max(0, value));

/** The element has `corners`, as fractions of the picture. */
export function cornerDragger(found) {
  const corners = structuredClone(found ?? SHAPE);
  const image = el("img", {
    src: `/api/camera/picture?${Date.now()}`,
    alt: "The table",
    draggable: "false",
  });

  const handle = (_, at) => {
    const move = (x, y) => {
      corners[at] = [within(x), within(y)];
      Object.assign(grip.style, {
        left: `${corners[at][0] * 100}%`,
        top: `${corners[at][1] * 100}%`,
      });
    };
    const grip = el(
      "button.grip",
      {
        type: "button",
        "aria-label": `Corner ${at + 1}`,
        onpointerdown: (event) => grip.setPointerCapture(event.pointerId),
        onpointermove: (event) => {
          if (!grip.hasPointerCapture(event.pointerId)) return;
          const { left, top, width, height } = image.getBoundingClientRect();
          move((event.clientX - left) / width, (event.clientY - top) / height);
        },
        onkeydown: ({ key }) =>
          key in ARROWS &&
          move(...corners[at].map((value, axis) => value + ARROWS[key][axis] * KEY_STEP)),
      },
      `${at + 1}`,
    );
    move(...corners[at]);
    return grip;
  };

  return Object.assign(el(".dragger", image, corners.map(handle)), { corners });
}
