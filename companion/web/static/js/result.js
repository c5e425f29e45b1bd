// A round's or a match-up's result, with its working.

import { cardRow } from "./cards.js";
import { badge, el, gain, named } from "./dom.js";

const group = (look, cards, caption) =>
  cards.length > 0 && el(`figure.${look}`, cardRow(cards), el("figcaption", caption));

const gained = (range) => el(`.gain.${range[1] ? "some" : ""}`, gain(range));

/** A hand as melds and extra cards. */
function melds(hand, won, scored) {
  const melding = won ? hand.complete : hand.melding;
  return el(
    ".melds",
    melding.melds.map((meld) => group("meld", meld.cards, meld.kind === "run" ? "Run" : "Set")),
    group("extra", melding.extra, scored ? `Extra: ${hand.arithmetic}` : "Extra"),
    group("spare", melding.spare, won ? "Not needed" : "Not counted"),
  );
}

/**
 * `result` is a match-up or a round as the server gives it: `headline`, `working`, `scores`,
 * and for Rummy Rumble `hands`, `outcome` and `knocker`. `players` add each one's badge.
 */
export function resultPanel(result, players = []) {
  const scored = result.working.length > 0;
  const hands = result.hands.map((hand, seat) => {
    if (!hand) return null;
    const knocker = seat === result.knocker;
    const won = knocker && result.outcome === "complete";
    const score = result.scores[seat];
    return el(
      ".laid",
      el(
        "header.row",
        named(players[seat] ?? hand),
        knocker && el("span.tag", won ? "Complete hand" : "Knocked"),
        scored && hand.short && el("span.tag", `Short: ${hand.held} of ${hand.size}`),
        scored && !won && !hand.melding.extra.length && el("span.tag", "No extra cards"),
      ),
      melds(hand, won, scored),
      scored && result.outcome !== "refused" && gained([score, score]),
    );
  });
  // With no hands to show, as in Ruckus, the working has a line for each player.
  const sums =
    !hands.length &&
    result.working.map((line, seat) =>
      el(".laid.sum", el("p", badge(players[seat]), el("span", line)), gained(result.ranges[seat])),
    );
  return el(
    "section.panel.stack.result",
    { "data-outcome": result.outcome },
    el("h2", result.headline),
    hands,
    sums ||
      (scored &&
        el(
          "ol.working",
          result.working.map((line) => el("li", line)),
        )),
  );
}
