// Pictures for Ruckus designs. A design that is not the rulebook's shows its initial.

import { el } from "./dom.js";

const PICTURES = new Map([
  ["monkey-in-a-bottle", "🐒"],
  ["pig-in-the-attic", "🐷"],
  ["elephant-tea", "🐘"],
  ["fish-manifestations", "🐟"],
  ["head-monster", "👹"],
  ["around-the-block", "🏠"],
  ["solar-power", "🌞"],
  ["jump-time", "🐸"],
  ["happy-robot", "🤖"],
  ["outta-this-world", "🚀"],
  ["in-the-zone", "🎯"],
  ["eye-box", "👀"],
]);

export const designTitle = (state, design) =>
  Object.hasOwn(state.table.designs, design) ? state.table.designs[design] : "Unknown";

export const designFace = (state, design) => [
  el("span.art", { "aria-hidden": "true" }, PICTURES.get(design) ?? [...design][0].toUpperCase()),
  el("span.title", designTitle(state, design)),
];
