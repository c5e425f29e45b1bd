// The match-up being put together on this screen. It survives a reload, and is the tab's own.

import { UNKNOWN, WILD } from "/static/js/cards.js";
import { catalogue } from "/static/js/catalogue.js";
import { defaults } from "../defaults.js";

const KEY = "railbird-matchup-1";
const SURE = 0.85;
export const FEWEST_HANDS = 2;
export const MOST_HANDS = catalogue.markers.length;

const emptyHand = () => ({ cards: [], seat: "" });

/** @type {MatchupDraft} */
export const draft = {
  together: true, // every hand in one picture, or one at a time
  count: null, // of players; null leaves it to the picture
  held: null, // the picture being corrected, with what was seen in it; null while it is live
  edited: false,
  hands: [emptyHand(), emptyHand()],
  own: catalogue.markers.map((marker) => ({ ...catalogue.usual_player, marker })),
  order: [...catalogue.markers.keys()], // in a game, the player who holds each hand
  rules: {},
  knocker: null,
};

export function restore() {
  try {
    Object.assign(draft, JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
  } catch {
    // Storage is barred: start afresh.
  }
}

export function keep() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(draft));
  } catch {
    // Storage is barred or full: the page works without it.
  }
}

/** @param {number} count */
export function resize(count) {
  draft.hands = Array.from(
    { length: Math.max(count, FEWEST_HANDS) },
    (_, at) => draft.hands[at] ?? emptyHand(),
  );
  if (draft.knocker !== null && draft.knocker >= draft.hands.length) draft.knocker = null;
}

export function clear() {
  Object.assign(draft, {
    held: null,
    edited: false,
    knocker: null,
    hands: draft.hands.map(emptyHand),
  });
}

/**
 * Take every hand from a picture, as `count` hands if that is known.
 * @param {MatchupPicture} sighting
 * @param {number | null} count
 */
export function seat(sighting, count) {
  const fitting = sighting.seatings.filter((hands) => !count || hands.length <= count);
  const hands = count ? fitting.sort((a, b) => b.length - a.length)[0] : fitting[0];
  draft.hands = structuredClone(hands ?? []);
  resize(count ?? draft.hands.length);
}

/** @param {MatchupPicture} sighting */
export const cardsIn = (sighting) =>
  structuredClone(sighting.seatings[0] ?? []).flatMap((hand) => hand.cards);

/**
 * Who holds each hand: the game's players if one is on, else whoever was typed in.
 * @param {RumbleView | null} game
 */
export function holders(game) {
  if (game) return seatsIn(game).map((player) => game.players[player]);
  return draft.hands.map((hand, at) => ({
    ...draft.own[at],
    name: draft.own[at].name.trim() || `Player ${at + 1}`,
  }));
}

/**
 * The house rules that change a score: the game's if one is on, else this page's own.
 * @param {RumbleView | null} game
 */
export function scoring(game) {
  const { ace_high, wild_points, best_cards_only, tie_undercuts } = game?.setup ?? {
    ...defaults.rules,
    ...draft.rules,
  };
  return { ace_high, wild_points, best_cards_only, tie_undercuts };
}

/** @param {RumbleView} game */
export const seatsIn = (game) => draft.order.filter((player) => player < game.players.length);

/**
 * Whether a card should be checked: unread, barely read, or more than the deck has.
 * @param {HeldCard} held
 */
export function doubtful({ card, confidence = 1 }) {
  const copies = draft.hands
    .flatMap((hand) => hand.cards)
    .filter((each) => each.card === card).length;
  return card === UNKNOWN || confidence < SURE || copies > (card === WILD ? defaults.wilds : 1);
}
