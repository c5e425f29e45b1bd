// The match-up being put together on this screen. It survives a reload, and is the tab's own.

import { UNKNOWN, WILD, WILDS_IN_DECK } from "../js/cards.js";

const KEY = "railbird-matchup-1";
const MARKERS = ["red", "blue", "green", "yellow"];
const SURE = 0.85;
export const FEWEST_HANDS = 2;
export const MOST_HANDS = MARKERS.length;

const emptyHand = () => ({ cards: [], seat: "" });

export const draft = {
  together: true, // every hand in one picture, or one at a time
  count: null, // of players; null leaves it to the picture
  held: null, // the picture being corrected, with what was seen in it; null while it is live
  edited: false,
  hands: [emptyHand(), emptyHand()],
  own: MARKERS.map((marker) => ({ name: "", marker, size: 7 })),
  order: [0, 1, 2, 3], // in a game, the player who holds each hand
  rules: {},
  knocker: null,
};

export function restore() {
  try {
    Object.assign(draft, JSON.parse(sessionStorage.getItem(KEY)));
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

export function resize(count) {
  draft.hands = Array.from(
    { length: Math.max(count, FEWEST_HANDS) },
    (_, at) => draft.hands[at] ?? emptyHand(),
  );
  if (draft.knocker >= draft.hands.length) draft.knocker = null;
}

export function clear() {
  Object.assign(draft, {
    held: null,
    edited: false,
    knocker: null,
    hands: draft.hands.map(emptyHand),
  });
}

/** Take every hand from a picture, as `count` hands if that is known. */
export function seat(sighting, count) {
  const fitting = sighting.seatings.filter((hands) => !count || hands.length <= count);
  const hands = count ? fitting.sort((a, b) => b.length - a.length)[0] : fitting[0];
  draft.hands = structuredClone(hands ?? []);
  resize(count ?? draft.hands.length);
}

export const cardsIn = (sighting) =>
  structuredClone(sighting.seatings[0] ?? []).flatMap((hand) => hand.cards);

/** Who holds each hand: the game's players if one is on, else whoever was typed in. */
export function holders(game) {
  if (game) return seatsIn(game).map((player) => game.players[player]);
  return draft.hands.map((hand, at) => ({
    ...draft.own[at],
    name: draft.own[at].name.trim() || `Player ${at + 1}`,
  }));
}

export const seatsIn = (game) => draft.order.filter((player) => player < game.players.length);

/** Whether a card should be checked: unread, barely read, or more than the deck has. */
export function doubtful({ card, confidence = 1 }) {
  const copies = draft.hands
    .flatMap((hand) => hand.cards)
    .filter((each) => each.card === card).length;
  return card === UNKNOWN || confidence < SURE || copies > (card === WILD ? WILDS_IN_DECK : 1);
}
