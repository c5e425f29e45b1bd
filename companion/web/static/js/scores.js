// The scoreboard, big enough to read from across the table.

import { counted, el, gain, named, span } from "./dom.js";

export const roundNoun = (state) => (state.setup.game === "ruckus" ? "Round" : "Game");

/** The small figure beside a total, as `[figure, caption]`. */
function aside(state, seat) {
  const [round, { table }] = [state.rounds.at(-1), state];
  if (state.setup.game === "rumble" && table.held) {
    return [table.held[seat], `${table.held[seat] === 1 ? "card" : "cards"} held`];
  }
  if (!round || (state.setup.game === "rumble" && !state.setup.knocking)) return null;
  return [
    gain(round.ranges[seat]),
    `${round.over ? "last" : "this"} ${roundNoun(state).toLowerCase()}`,
  ];
}

function role(state, seat) {
  const { table, winners } = state;
  if (winners.length) return winners.includes(seat) && "Winner";
  if (table.knocker === seat) return "Hand down first";
  if (table.turn === seat && table.knocker === null) return table.again ? "Goes again" : "To move";
  const dealer = state.rounds.at(-1)?.over === false ? table.dealer : state.next_dealer;
  return dealer === seat && "Dealer";
}

function scoreCard(state, player, seat) {
  const { goal, game, knocking } = state.setup;
  const [figure, caption] = aside(state, seat) ?? [];
  const tag = role(state, seat);
  const toGo = goal && Math.max(0, goal - player.range[0]);
  const unit = game === "rumble" && !knocking ? "games won" : "points";
  return el(
    `section.panel.score.${player.marker}.${tag && tag !== "Dealer" ? "active" : ""}`,
    el("header.row", named(player)),
    el(
      ".figures-now",
      el(`.total.${player.range[0] === player.range[1] ? "" : "ranged"}`, span(player.range)),
      caption && el(".aside", el("b", figure), caption),
    ),
    goal &&
      el(
        ".progress",
        {
          role: "progressbar",
          "aria-label": `${player.name}'s way to ${goal}`,
          "aria-valuemax": goal,
          "aria-valuenow": goal - toGo,
        },
        el("", { style: `width: ${(100 * (goal - toGo)) / goal}%` }),
      ),
    el(
      ".status",
      el("span", goal ? (toGo ? `${toGo} to go` : `Reached ${goal}`) : unit),
      tag && el("span.tag", tag),
    ),
  );
}

/** In Solitaire the score is turns, and fewer is better. */
function solitaireCard(state) {
  const [player] = state.players;
  const turns = state.table.turns ?? state.rounds.at(-1)?.turns ?? 0;
  return el(
    `section.panel.score.${player.marker}`,
    el("header.row", named(player)),
    el(
      ".figures-now",
      el(".total", turns),
      state.best && el(".aside", el("b", state.best), "best ever"),
    ),
    el(
      ".status",
      turns === 1 ? "turn" : "turns",
      state.table.held && el("span", `${counted(state.table.held[0], "card")} held`),
    ),
  );
}

export const scoreboard = (state) =>
  el(
    ".scores",
    state.players.length === 1
      ? solitaireCard(state)
      : state.players.map((player, seat) => scoreCard(state, player, seat)),
  );
