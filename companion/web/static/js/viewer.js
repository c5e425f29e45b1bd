// The picture, with each recognised card outlined in its holder's colour.

import { SUITS, WILD, cardName } from "./cards.js";
import { el, fill, icon, svg } from "./dom.js";

const LABELS_ACROSS = 42; // a label's height is this share of the picture's longer side

/** @param {string} card */
const short = (card) =>
  card === WILD ? "★" : card.slice(0, -1) + (SUITS[card.slice(-1)]?.sign ?? card);
/** @param {Point[]} outline @param {number} axis */
const middle = (outline, axis) =>
  outline.reduce((sum, point) => sum + point[axis], 0) / outline.length;

/**
 * @param {Size} size
 * @param {Drawn[]} marks
 */
export function overlay([width, height], marks) {
  const unit = Math.max(width, height) / LABELS_ACROSS;
  const shapes = marks.map(({ outline, look, onclick }) =>
    svg(`polygon.${look}`, { points: outline.join(" "), onclick }),
  );
  const labels = marks.map(({ card, outline, look, text = card && short(card) }) => {
    if (!text) return null;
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

/** @param {HTMLElement} box */
export function viewer(box) {
  const image = el("img", { alt: "The table" });
  const [marksBox, status] = [el(".marks"), el("span.tag.status")];
  const frame = el(".frame", image, marksBox, status);
  image.addEventListener("load", () =>
    frame.style.setProperty("--shape", `${image.naturalWidth / image.naturalHeight}`),
  );
  let liveUrl = "";

  return {
    /** @param {Blob} blob */
    live(blob) {
      URL.revokeObjectURL(liveUrl);
      image.src = liveUrl = URL.createObjectURL(blob);
    },

    /** The frame on screen, in a form that outlasts this page. */
    still() {
      if (!image.naturalWidth) return undefined;
      const canvas = el("canvas", { width: image.naturalWidth, height: image.naturalHeight });
      canvas.getContext("2d")?.drawImage(image, 0, 0);
      return canvas.toDataURL("image/jpeg");
    },

    /**
     * @param {string} label
     * @param {{size: Size, picture?: string} | null | undefined} sighting
     * @param {Drawn[]} marks
     */
    show(label, sighting, marks) {
      if (sighting?.picture && image.getAttribute("src") !== sighting.picture)
        image.src = sighting.picture;
      status.textContent = label;
      fill(marksBox, sighting && overlay(sighting.size, marks));
      if (!box.contains(frame)) fill(box, frame);
    },

    /** @param {string} title @param {string} words */
    say(title, words) {
      fill(box, el(".empty", icon("camera"), el("h2", title), el("p", words)));
    },
  };
}
