// Ruckus in the camera's panel: who sits where, and which deck is in use.

import { currentGame, request } from "/static/js/api.js";
import { choice, dropdown, field } from "/static/js/controls.js";
import { attempt, button, capitalised, el, icon, link, listed, named } from "/static/js/dom.js";
import { openSheet } from "/static/js/sheet.js";
import { onOrOff, tell } from "/static/referee/placing.js";
import { defaults } from "./defaults.js";
import { useDeck } from "./designs.js";

/** @param {News<RefereeView>} news @param {PlayerView[]} players */
const seatsOf = (news, players) => (news.seats?.length === players.length ? news.seats : null);

/** @param {News<RefereeView>} news */
async function seatsAndDeck(news) {
  const { players } = currentGame();
  /** @type {DeckList} */
  const { decks } = await request("/api/decks");
  const seats = [...(seatsOf(news, players) ?? defaults.seats[players.length])];
  const change = { deck: news.deck, refereeing: news.refereeing };
  /** @type {Option<string>[]} */
  const edges = defaults.edges.map((edge) => [edge, capitalised(edge)]);
  openSheet("The camera", (act) => ({
    body: [
      el("p.soft", "At which edge of the picture does each player sit?"),
      players.map((player, at) =>
        field(
          el(".row", named(player)),
          choice(`${player.name}'s seat`, edges, seats[at], (edge) => (seats[at] = edge)),
        ),
      ),
      field(
        "Deck",
        el(
          ".row",
          dropdown(
            "Deck",
            decks.map(({ name }) => [name, name]),
            news.deck,
            (deck) => (change.deck = deck),
          ),
          link("Teach another", "/teach"),
        ),
      ),
      onOrOff(change),
    ],
    footer: [
      act("Find the seats from the next deal", () => tell({ ...change, seats: null })),
      act("Save", () => tell({ ...change, seats }), "primary"),
    ],
  }));
}

/** @param {News<RefereeView>} news @param {PlayerView[]} players */
function seating(news, players) {
  const seats = seatsOf(news, players);
  if (!seats)
    return `The seats will be found from the deal: ${players[0].name} nearest the bottom of the picture, then clockwise.`;
  return `${listed(players.map((player, at) => `${player.name} at the ${seats[at]}`))}.`;
}

/** @type {CameraPanel} */
export const camera = {
  hear: (news) => news.pictures && useDeck(news.pictures),
  expected: (news) => Boolean(news.deck),
  detail: (news, state) => seating(news, state.players),
  tools: (news) =>
    news().deck
      ? button([icon("players"), "Seats and deck"], () => attempt(() => seatsAndDeck(news())))
      : link("Teach the deck", "/teach", "primary"),
};
