// The games that there are, with their defaults and limits, as the server wrote them into the page.

import { byId } from "./dom.js";

/** @type {Catalogue} */
export const catalogue = JSON.parse(byId("catalogue").textContent);

/** @param {string} name */
export function listing(name) {
  const found = catalogue.games.find((game) => game.name === name);
  if (!found) throw new Error(`The server has no game called ${name}.`);
  return found;
}
