// Marking the table: a rectangle with a handle at each corner.

import { el, icon } from "../js/dom.js";
import { grip, gripPicture } from "../js/grips.js";

// Each corner's two sides, by their places in [left, top, right, bottom].
const CORNERS = {
  "Top left": [0, 1],
  "Top right": [2, 1],
  "Bottom right": [2, 3],
  "Bottom left": [0, 3],
};

/**
 * The element has `area`, as fractions of the picture.
 * @param {Framing["area"]} marked
 */
export function areaDragger(marked) {
  /** @type {Framing["area"]} */
  const area = [...marked];
  const [image, outside] = [gripPicture("/api/setup/picture"), el(".outside")];
  const shade = () => {
    const [left, top, right, bottom] = area.map((share) => share * 100);
    outside.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  };
  const grips = Object.entries(CORNERS).map(([label, [across, down]]) =>
    grip(
      image,
      label,
      icon("plus"),
      () => [area[across], area[down]],
      (x, y) => {
        [area[across], area[down]] = [x, y];
        grips.forEach((each) => each.show());
        shade();
      },
    ),
  );
  shade();
  return Object.assign(el(".dragger", image, el(".shading", outside), grips), { area });
}
