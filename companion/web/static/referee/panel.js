// The camera's part of a Ruckus game: what it sees, what it asks for, and who sits where.

import { current, request } from "../js/api.js";
import { followNews, followPicture } from "../js/camera.js";
import { choice, dropdown, field, toggle } from "../js/controls.js";
import { useDeck } from "../js/designs.js";
import { attempt, button, el, fill, icon, link, listed, named } from "../js/dom.js";
import { openSheet } from "../js/sheet.js";
import { viewer } from "../js/viewer.js";

const EDGES = ["bottom", "left", "top", "right"];
const SPREAD = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: EDGES };
const PICTURE_MS = 300;

const view = el("button.view", {
  type: "button",
  "aria-label": "Enlarge the picture",
  onclick: () => refereePanel.classList.toggle("large"),
});
const words = el(".stack.words", { role: "status" });
const tools = el(".row");
export const refereePanel = el(
  "section.panel.referee",
  { "aria-label": "The camera", hidden: true },
  view,
  words,
  tools,
);
const picture = viewer(view);
let news = {};
let said = "";

const tell = (change) => request("/api/referee", change);
const seatsOf = (players) => (news.seats?.length === players.length ? news.seats : null);

async function settings() {
  const { players } = current();
  const { decks } = await request("/api/decks");
  const seats = [...(seatsOf(players) ?? SPREAD[players.length])];
  const change = { deck: news.deck, refereeing: news.refereeing };
  const edges = EDGES.map((edge) => [edge, edge[0].toUpperCase() + edge.slice(1)]);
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
      field(
        "Referee by camera",
        toggle("Referee by camera", news.refereeing, (on) => (change.refereeing = on)),
      ),
    ],
    footer: [
      act("Find the seats from the next deal", () => tell({ ...change, seats: null })),
      act("Save", () => tell({ ...change, seats }), "primary"),
    ],
  }));
}

function seating(players) {
  const seats = seatsOf(players);
  if (!seats)
    return `The seats will be found from the deal: ${players[0].name} nearest the bottom of the picture, then clockwise.`;
  return `${listed(players.map((player, at) => `${player.name} at the ${seats[at]}`))}.`;
}

function show(next) {
  news = next;
  const { live, trouble, hindrance, prompt, deck, size, piles = [], advice = [] } = news;
  if ("deck" in news) useDeck(news.pictures);
  // A table that has never had a camera or a deck is not told about either.
  refereePanel.hidden = !live && !deck;
  view.hidden = !live;
  const marks = piles.map(({ design, outline, count }) => ({
    outline,
    look: design === "?" ? "loose.doubtful" : "loose",
    text: design === "BACK" ? null : design === "?" ? "?" : `${count}`,
  }));
  picture.show("Live", size && { size }, marks);
  const { players } = current();
  const saying = JSON.stringify([trouble, hindrance, prompt, deck, advice, seating(players)]);
  if (saying === said) return; // a button must not be replaced under a finger
  said = saying;
  refereePanel.classList.toggle("asking", Boolean(prompt));
  fill(
    words,
    el("strong", trouble ?? hindrance ?? prompt ?? "The camera is keeping the score."),
    !trouble && !hindrance && el("small.soft", advice[0] ?? seating(players)),
  );
  fill(
    tools,
    deck
      ? button([icon("players"), "Seats and deck"], () => attempt(settings))
      : link("Teach the deck", "/teach", "primary"),
  );
}

followNews("/api/referee", show, () => refereePanel.isConnected);
followPicture(picture.live, () => refereePanel.isConnected && news.live, PICTURE_MS);
