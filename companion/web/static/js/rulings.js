// What the table can say about a play: a ruling, a correction, or opening the record.

import { choosePlay, editPlay, editable, tapper } from "./editor.js";
import { el } from "./dom.js";
import { openMenu } from "./sheet.js";

const RULED = { "put-back": "put back", stands: "stands", dismissed: "did not happen" };

export function answerLabel(event, verdict) {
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

export const ruling = (event, verdict) => ({ kind: "ruling", on: event.id, verdict });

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

export function openEvent(state, event) {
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

export function tags(event) {
  const words = [
    event.foul && "foul",
    event.question && "question",
    RULED[event.verdict],
    event.corrected && "corrected",
  ];
  return words.filter(Boolean).map((word) => [" ", el("span.tag", word)]);
}
