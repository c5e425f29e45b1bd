// The plays so far, and the calm cards that ask the table about fouls and doubts.

import { sendPlay, sendTap } from "./api.js";
import { choosePlay, editPlay, editable, tapper } from "./editor.js";
import { attempt, badge, button, el, icon } from "./dom.js";
import { openMenu } from "./sheet.js";

const MOST_FLAGS = 3;
const RULED = { "put-back": "put back", stands: "stands", dismissed: "did not happen" };

function answerLabel(event, verdict) {
  const aboutFoul = event.answers.includes("stands") && event.answers.includes("dismissed");
  if (event.foul)
    return {
      "put-back": "Put it back",
      stands: "Let it stand",
      dismissed: "That's not what happened",
    }[verdict];
  if (aboutFoul)
    return {
      "put-back": "Yes: put it back",
      stands: "Yes: let it stand",
      dismissed: "No, it was fair",
    }[verdict];
  return { "put-back": "Take it back", stands: "The table is right", dismissed: "Leave it out" }[
    verdict
  ];
}

const ruling = (event, verdict) => ({ kind: "ruling", on: event.id, verdict });

export function openRecord() {
  const send = tapper();
  openMenu(
    "Open the record?",
    [
      ["Yes, show every hand", () => send({ play: { kind: "open" } })],
      ["No, keep them hidden", () => {}],
    ],
    el(
      "p",
      "Everybody will see every hand and every card taken in this game, and every screen will say so.",
    ),
  );
}

function openEvent(state, event) {
  const send = tapper();
  const change = (action) => ({ action, event });
  const changes = event.play && [
    editable(state, event.play.kind) && [
      "Correct it",
      () => editPlay(state, event.play, change("correct")),
    ],
    ["It was another kind of play", () => choosePlay(state, "What was it?", change("correct"))],
    ["Insert a play before it", () => choosePlay(state, "What was missed?", change("insert"))],
    ["Remove it", () => send({ action: "remove", event: event.id })],
  ];
  openMenu(
    event.text,
    [
      ...event.answers.map((verdict) => [
        answerLabel(event, verdict),
        () => send({ play: ruling(event, verdict) }),
      ]),
      event.ruling && ["Undo the ruling", () => send({ action: "remove", event: event.ruling })],
      ...(changes ?? [["Open the record to change it", openRecord]]),
    ],
    event.why && el("p", event.why),
  );
}

export function flagCards(state) {
  // A foul that nobody ruled on stands once its round is past; a question stays until answered.
  const current = (event) => event.question || event.round === state.rounds.length;
  const waiting = state.events.filter((event) => event.answers.length && current(event)).reverse();
  const card = (event) =>
    el(
      `article.flag.${event.foul ? "foul" : ""}`,
      el(
        "header.row",
        icon(event.foul ? "flag" : "question"),
        event.foul ? "Foul" : "Just checking",
      ),
      el("p", event.why),
      el(
        ".row",
        event.answers.map((verdict) =>
          button(answerLabel(event, verdict), () =>
            attempt(() => sendPlay(ruling(event, verdict))),
          ),
        ),
        !event.foul && button("Change the play", () => openEvent(state, event)),
      ),
    );
  const more = waiting.length - MOST_FLAGS;
  return el(
    ".flags.stack",
    { "aria-live": "polite" },
    waiting.slice(0, MOST_FLAGS).map(card),
    more > 0 && el("p.soft", `And ${more} more, once these are answered.`),
  );
}

function tags(event) {
  const words = [
    event.foul && "foul",
    event.question && "question",
    RULED[event.verdict],
    event.corrected && "corrected",
  ];
  return words.filter(Boolean).map((word) => [" ", el("span.tag", word)]);
}

/** Rulings show as tags on the plays that they are about. `live` lets a play be changed. */
export function playList(state, events, live) {
  const item = (event) =>
    el(
      "li",
      el(
        `${live ? "button" : "div"}.play.${event.counts ? "" : "void"}`,
        live ? { type: "button", onclick: () => openEvent(state, event) } : {},
        event.player === null ? icon("table") : badge(state.players[event.player]),
        el("span", el("span.words", event.text), tags(event)),
      ),
    );
  return el("ol.plays", events.filter((event) => event.kind !== "ruling").map(item));
}

export function undoButton(state) {
  const undo = button([icon("undo"), el("span", "Undo")], () =>
    attempt(() => sendTap({ action: "undo" })),
  );
  return Object.assign(undo, { disabled: !state.undo, title: state.undo ?? "" });
}

export const openedNotice = (state) =>
  state.opened &&
  el(
    "p.notice",
    icon("eye"),
    state.concealed
      ? "The record was opened during this game, so hands may have been seen."
      : "The record is open: everybody can see every hand.",
  );
