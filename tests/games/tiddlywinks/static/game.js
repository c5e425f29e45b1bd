// Tiddlywinks, as the shared scripts see it.

import { sendPlay } from "/static/js/api.js";
import { attempt, button, el } from "/static/js/dom.js";
import { number, who } from "/static/js/fields.js";
import { register } from "/static/js/games.js";
import { resultPanel } from "/static/js/result.js";

/** @typedef {With<GameView, {table: {potted: number[]}}>} TiddlywinksView */

/** @param {TiddlywinksView} state */
function stage(state) {
  const round = state.rounds.at(-1);
  const pots = state.players.map(({ name }, player) =>
    button(`${name} pots`, () => attempt(() => sendPlay({ kind: "pot", player }))),
  );
  return [
    el("p.pot", `In the pot: ${state.table.potted.join(" and ")}`),
    el(".row", pots),
    round?.over && resultPanel(state, round),
  ];
}

register("tiddlywinks", {
  blurb: "Flick them into the pot",
  stage,
  plays: { pot: ["A pot", who, number("winks", "Winks", 1)] },
});
