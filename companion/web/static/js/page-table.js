// The first page: the game on the table, kept up to date, or a welcome if there is none.

import { refereePanel } from "../referee/panel.js";
import { startGame, watch } from "./api.js";
import { cardFace } from "./cards.js";
import { scoreChart } from "./chart.js";
import { attempt, button, el, fill, icon, link, listed } from "./dom.js";
import { choosePlay, tapper } from "./editor.js";
import { flagCards, openedNotice, playList, undoButton } from "./events.js";
import { follow } from "./live.js";
import { preview } from "./preview.js";
import { openRecord } from "./rulings.js";
import { ruckusStage } from "./ruckus.js";
import { rumbleStage } from "./rumble.js";
import { roundNoun, scoreboard } from "./scores.js";
import { openMenu } from "./sheet.js";

function welcome() {
  const tile = (picture, title, words, href) =>
    el("a.panel.tile", { href }, icon(picture), el("h2", title), el("p.soft", words));
  return el(
    ".welcome.stack",
    el(
      ".felt.hero",
      el(
        ".stack",
        el("h1", "You play the cards.", el("br"), "We keep the score."),
        el("p", "For Ruckus and Rummy Rumble, on every screen at the table."),
        el(
          ".row",
          link("Start a game", "/new", "primary.big"),
          link([icon("camera"), "Score a match-up by camera"], "/matchup", "ghost.big"),
        ),
      ),
      preview,
      el(
        ".fan",
        ["7H", "8H", "JOKER", "10H"].map((card, at) => cardFace(card, { "--at": at - 1.5 })),
      ),
    ),
    el(
      ".tiles",
      tile(
        "camera",
        "Set up the camera",
        "Two minutes, once: choose it, aim it, try a card.",
        "/setup",
      ),
      tile(
        "learn",
        "Where can I move?",
        "See the spaces that each roll of the die can reach.",
        "/learn",
      ),
      tile(
        "eye",
        "Ruckus by camera",
        "Teach Railbird your deck, once, and it keeps the score.",
        "/teach",
      ),
      tile("join", "Add a screen", "Scan a code to follow along on a tablet or phone.", "/join"),
    ),
  );
}

function openMore(state) {
  const send = tapper();
  const go = (path) => () => location.assign(path);
  const playing = !state.winners.length;
  openMenu("More", [
    [
      [icon("edit"), "Enter any play, or put the table right"],
      () => choosePlay(state, "What happened?"),
    ],
    [[icon("history"), "Every play, the chart and the record"], go(`/games/${state.game}`)],
    state.concealed && [[icon("eye"), "Open the record"], openRecord],
    playing &&
      state.rounds.length > 0 && [
        [icon("trophy"), "End the match here"],
        () => send({ play: { kind: "finish" } }),
      ],
    [[icon("plus"), "New game"], go("/new")],
  ]);
}

function victory(state) {
  const names = state.winners.map((seat) => state.players[seat].name);
  return el(
    ".felt.invitation.victory",
    icon("trophy"),
    el("h2", `${listed(names)} ${names.length > 1 ? "share the match" : "wins the match"}!`),
    el(
      ".row",
      button([icon("again"), "Same as last time"], () => attempt(startGame), "primary.big"),
      link("New game", "/new", "ghost.big"),
      link([icon("camera"), "Score a match-up by camera"], "/matchup", "ghost.big"),
    ),
  );
}

function game(state) {
  const [round, over] = [state.rounds.at(-1), state.winners.length > 0];
  const facts = [
    round && `${roundNoun(state)} ${state.rounds.length}`,
    state.setup.goal && `first to ${state.setup.goal}`,
  ];
  return el(
    ".stack",
    { "data-seen": state.seen },
    el(
      "header.row.spread.game-title",
      el(
        ".row",
        el("h1", state.title),
        el("span.soft", facts.filter(Boolean).join(" · ")),
        round?.over && !round.sure && el("span.tag", "Score not certain yet"),
      ),
      el(
        ".row.tools",
        undoButton(state),
        button([icon("plus"), el("span", "New game")], () => location.assign("/new")),
        button([icon("more"), el("span", "More")], () => openMore(state)),
      ),
    ),
    openedNotice(state),
    scoreboard(state),
    el(
      ".play-area",
      flagCards(state),
      !over && refereePanel,
      el(
        ".stage.stack",
        over && victory(state),
        (state.setup.game === "ruckus" ? ruckusStage : rumbleStage)(state),
        round?.over && scoreChart(state),
      ),
      el(
        "section.panel.recent",
        el(
          "header.row.spread",
          el("h3", "Recent plays"),
          link("All", `/games/${state.game}`, "quiet"),
        ),
        state.events.length
          ? playList(state, [...state.events].reverse(), true)
          : el("p.soft", "Plays appear here. Tap one to correct it."),
      ),
    ),
  );
}

watch((state) =>
  fill(document.getElementById("table"), state.game === null ? welcome() : game(state)),
);
follow((inContact) => (document.getElementById("offline").hidden = inContact));
