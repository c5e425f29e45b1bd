// The last good picture of the table, to put the cards back by after a bump or a spill.

import { request } from "../js/api.js";
import { button, counted, el } from "../js/dom.js";
import { openSheet } from "../js/sheet.js";
import { pictureAt } from "./overlay.js";

/** @param {number} seconds */
const ago = (seconds) =>
  seconds < 120
    ? counted(Math.round(seconds), "second")
    : counted(Math.round(seconds / 60), "minute");

/** @param {number} game */
export async function openRestore(game) {
  /** @type {RestTimes} */
  const { times, good, now } = await request(`/api/games/${game}/rests`);
  const [image, when] = [el("img.restored", { alt: "The table as it was" }), el("p")];
  let at = times.indexOf(good);
  /** @param {number} by */
  const step = (by) => () => {
    at += by;
    image.src = pictureAt(game, times[at]);
    when.textContent = `This is how the table lay ${ago(now - times[at])} ago.`;
    [earlier.disabled, later.disabled] = [at === 0, at === times.length - 1];
  };
  const [earlier, later] = [button("Earlier", step(-1)), button("Later", step(1))];
  step(0)();
  const sheet = openSheet("Put the table back", (act) => ({
    body: [when, image],
    footer: [earlier, later, act("Done", () => {}, "primary")],
  }));
  sheet.classList.add("wide");
}
