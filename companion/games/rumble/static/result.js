// The hands that ended a game or a match-up, sorted into melds, with the working.

import { cardRow } from "/static/js/cards.js";
import { el, named } from "/static/js/dom.js";
import { gained, resultFrame } from "/static/js/result.js";

/** @param {string} look @param {string[]} cards @param {string} caption */
const group = (look, cards, caption) =>
  cards.length > 0 && el(`figure.${look}`, cardRow(cards), el("figcaption", caption));

/**
 * A hand as melds and extra cards.
 * @param {Hand} hand
 * @param {boolean} won
 * @param {boolean} scored
 */
function melds(hand, won, scored) {
  const melding = (won && hand.complete) || hand.melding;
  return el(
    ".melds",
    melding.melds.map((meld) => group("meld", meld.cards, meld.kind === "run" ? "Run" : "Set")),
    group("extra", melding.extra, scored ? `Extra: ${hand.arithmetic}` : "Extra"),
    group("spare", melding.spare, won ? "Not needed" : "Not counted"),
  );
}

/**
 * `result` is a match-up or a round. `players` add each one's badge.
 * @param {Matchup | RumbleRound} result
 * @param {Person[]} players
 */
export function handsResult(result, players) {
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
        named(players[seat]),
        knocker && el("span.tag", won ? "Complete hand" : "Knocked"),
        scored && hand.short && el("span.tag", `Short: ${hand.held} of ${hand.size}`),
        scored && !won && !hand.melding.extra.length && el("span.tag", "No extra cards"),
      ),
      melds(hand, won, scored),
      scored && result.outcome !== "refused" && gained([score, score]),
    );
  });
  const working =
    scored &&
    el(
      "ol.working",
      result.working.map((line) => el("li", line)),
    );
  return resultFrame(result, [hands, working]);
}
