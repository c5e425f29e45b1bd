// Card faces. Cards go by the server's names: AS, 10H, JOKER, and ? for one that is unknown.

import { el } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const WILD = "JOKER";
export const UNKNOWN = "?";

// U+FE0E asks for the plain sign, which a phone would otherwise draw as an emoji.
/** @type {Record<string, {word: string, sign: string}>} */
export const SUITS = {
  S: { word: "spades", sign: "♠\ufe0e" },
  H: { word: "hearts", sign: "♥\ufe0e" },
  C: { word: "clubs", sign: "♣\ufe0e" },
  D: { word: "diamonds", sign: "♦\ufe0e" },
};
/** @type {Record<string, string>} */
const RANK_WORDS = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };

/** @param {string} card */
function describe(card) {
  if (card === WILD) return { look: "wild", rank: "WILD", sign: "★", name: "Wild card" };
  const [rank, suit] = [card.slice(0, -1), SUITS[card.slice(-1)]];
  if (!suit || !RANKS.includes(rank))
    return { look: "unknown", rank: UNKNOWN, name: "Unknown card" };
  return {
    look: suit.word,
    rank,
    sign: suit.sign,
    name: `${RANK_WORDS[rank] ?? rank} of ${suit.word}`,
  };
}

/** @param {string} card */
export const cardName = (card) => describe(card).name;

/**
 * A card's face. Given `onclick` among its attributes, it is a button.
 * @param {string} card
 * @param {Attributes} [attributes]
 */
export function cardFace(card, attributes = {}) {
  const { look, rank, sign, name } = describe(card);
  const [tag, role] = attributes.onclick
    ? ["button", { type: "button" }]
    : ["span", { role: "img" }];
  return el(
    `${tag}.card.${look}`,
    { ...role, "aria-label": name, "data-card": card, ...attributes },
    el("span.rank", rank),
    sign && el("span.suit", sign),
  );
}

/** @param {string[]} cards */
export const cardRow = (cards) =>
  el(
    ".cards",
    cards.map((card) => cardFace(card)),
  );
