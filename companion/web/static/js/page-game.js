// One game from the history: its chart, every round's working, and every play.

import { request, resumeGame, watch } from "./api.js";
import { scoreChart } from "./chart.js";
import { attempt, button, el, fill, icon, link } from "./dom.js";
import { openedNotice, playList, undoButton } from "./events.js";
import { follow } from "./live.js";
import { resultPanel } from "./result.js";
import { roundNoun, scoreboard } from "./scores.js";

const page = document.getElementById("game");
const number = Number(page.dataset.number);

async function resume() {
  await resumeGame(number);
  location.assign("/");
}

function rounds(state, live) {
  const last = Math.max(0, ...state.events.map((event) => event.round));
  return Array.from({ length: last + 1 }, (_, at) => {
    const [round, events] = [
      state.rounds[at - 1],
      state.events.filter((event) => event.round === at),
    ];
    return (
      events.length > 0 &&
      el(
        "section.stack",
        el("h2", at ? `${roundNoun(state)} ${at}` : "Before the deal"),
        el(
          ".columns",
          round?.over && resultPanel(round, state.players),
          el(".panel", playList(state, events, live)),
        ),
      )
    );
  });
}

function show(state, live) {
  const record = state.concealed
    ? el("span.soft", "The record can be saved once the hands are down.")
    : link([icon("download"), "Save the record"], `/api/games/${number}/record`);
  const back = state.winners.length
    ? "Put it on the table to correct it"
    : "Carry on with this game";
  fill(
    page,
    el(
      "header.row.spread",
      el("h1", state.title),
      el(
        ".row",
        record,
        live
          ? [undoButton(state), link("Back to the table", "/", "primary")]
          : button(back, () => attempt(resume), "primary"),
      ),
    ),
    openedNotice(state),
    scoreboard(state),
    scoreChart(state),
    live &&
      el(
        "p.soft",
        "Tap any play to correct it, remove it, or insert one before it. Everything after it is scored again.",
      ),
    rounds(state, live),
  );
}

let asked = 0;
watch((table) =>
  attempt(async () => {
    const turn = ++asked;
    const state = await request(`/api/games/${number}`);
    if (turn === asked) show(state, table.game === number);
  }),
);
follow(() => {});
