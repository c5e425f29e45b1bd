// Scores the draft, and offers to enter it in the game that is on.

import { request, sendHands } from "../js/api.js";
import { attempt, button, el, fill, icon } from "../js/dom.js";
import { resultPanel } from "../js/result.js";
import { clear, draft, holders, keep, seatsIn } from "./draft.js";

const RULES = ["ace_high", "wild_points", "best_cards_only", "tie_undercuts"];
let asked = 0;

async function enter(game, hands) {
  const seats = seatsIn(game);
  await sendHands(
    seats[draft.knocker],
    game.players.map((_, seat) => hands[seats.indexOf(seat)]),
  );
  clear();
  keep();
  location.assign("/");
}

export async function showOutcome(box, game) {
  const turn = ++asked;
  if (draft.knocker === null) {
    const laid = draft.hands.every((hand) => hand.cards.length);
    fill(
      box,
      el(
        "p.soft.hint",
        laid
          ? "Check the cards, then tap Knocked beside whoever did."
          : "Lay the hands face up, with a corner of every card showing.",
      ),
    );
    return;
  }
  const players = holders(game);
  const hands = draft.hands.map((hand) => hand.cards.map(({ card }) => card));
  const rules = game
    ? Object.fromEntries(RULES.map((rule) => [rule, game.setup[rule]]))
    : draft.rules;
  let shown;
  try {
    const result = await request("/api/matchup", {
      players: players.map(({ name, size }) => ({ name, size })),
      hands,
      knocker: draft.knocker,
      rules,
    });
    const add = button(
      [icon("check"), "Add to the game"],
      () => attempt(() => enter(game, hands)),
      "primary.big",
    );
    shown = [resultPanel(result, players), game && result.outcome !== "refused" && add];
  } catch (error) {
    shown = el("p.notice", { role: "alert" }, icon("question"), error.message);
  }
  if (turn === asked) fill(box, shown); // a later change may have been answered first
}
