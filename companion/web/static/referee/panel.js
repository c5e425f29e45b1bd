// The camera's part of a game: what it sees, what it asks for, and who sits where.

import { current, request } from "../js/api.js";
import { followNews, followPicture } from "../js/camera.js";
import { choice, dropdown, field, toggle } from "../js/controls.js";
import { useDeck } from "../js/designs.js";
import { attempt, button, el, fill, icon, link, listed, named } from "../js/dom.js";
import { openSheet } from "../js/sheet.js";
import { watchStatus } from "../js/status.js";
import { viewer } from "../js/viewer.js";
import { refereeMarks } from "../replay/overlay.js";
import { openReplay } from "../replay/replay.js";
import { openRestore } from "../replay/restore.js";
import { cornerDragger } from "./corners.js";

const EDGES = ["bottom", "left", "top", "right"];
const SPREAD = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: EDGES };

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
let status = {};
let said = "";
let hadCamera = false;

const tell = (change) => request("/api/referee", change);
const seatsOf = (players) => (news.seats?.length === players.length ? news.seats : null);

const onOrOff = (change) =>
  field(
    "Referee by camera",
    toggle("Referee by camera", news.refereeing, (on) => (change.refereeing = on)),
  );

function pointOutBoard() {
  const change = { refereeing: news.refereeing };
  const dragger = news.live && cornerDragger(news.corners ?? news.board);
  const how =
    "If the board is not found, drag the handles to the middles of its corner spaces: 1 to the space that is top left on this screen's board (by the red START), then clockwise.";
  openSheet("The camera", (act) => ({
    body: [dragger && [el("p.soft", how), dragger], onOrOff(change)],
    footer: [
      dragger && act("Use these corners", () => tell({ ...change, corners: dragger.corners })),
      act(
        dragger ? "Find the board by itself" : "Save",
        () => tell(dragger ? { ...change, corners: null } : change),
        "primary",
      ),
    ],
  }));
}

async function seatsAndDeck() {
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
      onOrOff(change),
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

function outlines({ marks = [], board, size }) {
  if (!size) return [];
  const frame = board && {
    outline: board.map(([x, y]) => [x * size[0], y * size[1]]),
    look: "yellow",
  };
  return frame ? [frame] : refereeMarks(marks, size);
}

function replays() {
  const { game } = current();
  return (
    status.filmed && [
      button([icon("play"), "What just happened?"], () => openReplay(game)),
      button([icon("undo"), "Put the table back"], () => attempt(() => openRestore(game))),
    ]
  );
}

function show(next) {
  news = next;
  const { camera, live, trouble, hindrance, prompt, doing, ended, deck, size } = news;
  const { players, setup } = current();
  const ruckus = setup?.game === "ruckus";
  if ("deck" in news) useDeck(news.pictures);
  // A table that has not had a camera is not told about one.
  hadCamera ||= camera;
  refereePanel.hidden = !hadCamera && !(ruckus && deck);
  view.hidden = !live;
  picture.show("Live", size && { size }, outlines(news));
  const detail =
    (status.light === "unsure" && status.why) ||
    (ruckus ? seating(players) : !live && "Its picture is hidden while the hands are.");
  const headline = trouble ?? hindrance ?? prompt ?? doing;
  const saying = JSON.stringify([headline, camera, ended, deck, ruckus, detail, status.filmed]);
  if (saying === said) return; // a button must not be replaced under a finger
  said = saying;
  refereePanel.classList.toggle("asking", Boolean(prompt));
  refereePanel.classList.toggle("keeping", Boolean(camera && !trouble && !hindrance && !ended));
  fill(words, el("strong", headline), !trouble && !hindrance && detail && el("small.soft", detail));
  if (!ruckus) fill(tools, replays(), button([icon("camera"), "Camera"], pointOutBoard));
  else if (deck)
    fill(
      tools,
      replays(),
      button([icon("players"), "Seats and deck"], () => attempt(seatsAndDeck)),
    );
  else fill(tools, replays(), link("Teach the deck", "/teach", "primary"));
}

followNews("/api/referee", show, () => refereePanel.isConnected);
followPicture(
  picture.live,
  () => refereePanel.isConnected && news.live,
  () => !refereePanel.classList.contains("large"),
);
watchStatus((next) => {
  status = next;
  if (refereePanel.isConnected) show(news);
});
