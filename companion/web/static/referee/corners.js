// Pointing the board out by dragging its four corners, when the camera cannot find it.

import { el } from "../js/dom.js";
import { grip, gripPicture } from "../js/grips.js";

const SHAPE = [
  [0.2, 0.2],
  [0.8, 0.2],
  [0.8, 0.8],
  [0.2, 0.8],
];

/** The element has `corners`, as fractions of the picture. */
export function cornerDragger(found) {
  const corners = structuredClone(found ?? SHAPE);
  const image = gripPicture("/api/camera/picture");
  const handle = (_, at) =>
    grip(
      image,
      `Corner ${at + 1}`,
      `${at + 1}`,
      () => corners[at],
      (x, y) => (corners[at] = [x, y]),
    );
  return Object.assign(el(".dragger", image, corners.map(handle)), { corners });
}
