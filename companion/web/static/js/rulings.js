// What the table can say about a play: a ruling, a correction, or opening the record.

import { choosePlay, editPlay, editable, tapper } from "./editor.js";
import { el } from "./dom.js";
import { openMenu } from "./sheet.js";

const RULED = { "put-back": "put back", stands: "stands", dismissed: "did not happen" };

/** @param {EventView} event @param {Verdict} verdict */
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

/** @param {EventView} event @param {Verdict} verdict */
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

/** @param {GameView} state @param {EventView} event */
export function openEvent(state, event) {
  const send = tapper();
  /** @param {string} action */
  const change = (action) => ({ action, event });
  const { play } = event;
  /** @type {MenuItem[]} */
  const choices = event.answers.map((verdict) => [
    answerLabel(event, verdict),
    () => send({ play: ruling(event, verdict) }),
  ]);
  if (event.ruling)
    choices.push(["Undo the ruling", () => send({ action: "remove", event: event.ruling })]);
  if (play && editable(state, play.kind))
    choices.push(["Correct it", () => editPlay(state, play, change("correct"))]);
  if (play)
    choices.push(
      ["It was another kind of play", () => choosePlay(state, "What was it?", change("correct"))],
      ["Insert a play before it", () => choosePlay(state, "What was missed?", change("insert"))],
      ["Remove it", () => send({ action: "remove", event: event.id })],
    );
  else choices.push(["Open the record to change it", openRecord]);
  openMenu(event.text, choices, event.why && el("p", event.why));
}

/** @param {EventView} event */
export function tags(event) {
  const words = [
    event.foul && "foul",
    event.question && "question",
    event.verdict && RULED[event.verdict],
    event.corrected && "corrected",
  ];
  return words.filter(Boolean).map((word) => [" ", el("span.tag", word)]);
}
