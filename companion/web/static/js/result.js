// A round's or a match-up's result, with its working.

import { cardRow } from "./cards.js";
import { counted, el, named } from "./dom.js";

const group = (look, cards, caption) =>
  cards.length > 0 && el(`figure.${look}`, cardRow(cards), el("figcaption", caption));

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
    const gain = result.scores[seat];
    return el(
      ".laid",
      el(
        "header.row",
        named(players[seat] ?? hand),
        knocker && el("span.tag", won ? "Complete hand" : "Knocked"),
        scored && hand.short && el("span.tag", `Short: ${hand.held} of ${hand.size}`),
        scored && !won && el("span.soft", `${counted(hand.melding.points, "point")} extra`),
      ),
      melds(hand, won, scored),
      scored && result.outcome !== "refused" && el(`.gain.${gain ? "some" : ""}`, `+${gain}`),
    );
  });
  return el(
    "section.panel.stack.result",
    { "data-outcome": result.outcome },
    el("h2", result.headline),
    hands,
    scored &&
      el(
        "ol.working",
        result.working.map((line) => el("li", line)),
      ),
  );
}
