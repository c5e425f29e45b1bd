// The picture, with each recognised card outlined in its holder's colour.

import { SUITS, WILD, cardName } from "./cards.js";
import { el, fill, icon, svg } from "./dom.js";

const LABELS_ACROSS = 42; // a label's height is this share of the picture's longer side

const short = (card) =>
  card === WILD ? "★" : card.slice(0, -1) + (SUITS[card.at(-1)]?.sign ?? card);
const middle = (outline, axis) =>
  outline.reduce((sum, point) => sum + point[axis], 0) / outline.length;

/** `marks` are `{outline, look, onclick}` with a `card` or a `text` to label them by. */
export function overlay([width, height], marks) {
  const unit = Math.max(width, height) / LABELS_ACROSS;
  const shapes = marks.map(({ outline, look, onclick }) =>
    svg(`polygon.${look}`, { points: outline.join(" "), onclick }),
  );
  const labels = marks
    .filter((mark) => mark.card ?? mark.text)
    .map(({ card, outline, look, text = short(card) }) => {
      const wide = unit * (text.startsWith("10") ? 1.75 : 1.3);
      const [x, y] = [middle(outline, 0), middle(outline, 1)];
      return svg(
        `g.${look}`,
        { role: "img", "aria-label": card ? cardName(card) : text },
        svg("rect", { x: x - wide / 2, y: y - unit / 2, width: wide, height: unit, rx: unit / 5 }),
        svg("text", { x, y, "font-size": unit * 0.74 }, text),
      );
    });
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
    shapes,
    labels,
  );
}

export function viewer(box) {
  const image = el("img", { alt: "The table" });
  const [marksBox, status] = [el(".marks"), el("span.tag.status")];
  const frame = el(".frame", image, marksBox, status);
  image.addEventListener("load", () =>
    frame.style.setProperty("--shape", image.naturalWidth / image.naturalHeight),
  );
  let liveUrl = null;

  return {
    live(blob) {
      URL.revokeObjectURL(liveUrl);
      image.src = liveUrl = URL.createObjectURL(blob);
    },

    /** The frame on screen, in a form that outlasts this page. */
    still() {
      if (!image.naturalWidth) return null;
      const canvas = el("canvas", { width: image.naturalWidth, height: image.naturalHeight });
      canvas.getContext("2d").drawImage(image, 0, 0);
      return canvas.toDataURL("image/jpeg");
    },

    show(label, sighting, marks) {
      if (sighting?.picture && image.getAttribute("src") !== sighting.picture)
        image.src = sighting.picture;
      status.textContent = label;
      fill(marksBox, sighting && overlay(sighting.size, marks));
      if (!box.contains(frame)) fill(box, frame);
    },

    say(title, words) {
      fill(box, el(".empty", icon("camera"), el("h2", title), el("p", words)));
    },
  };
}
