// Writing any play in full: to enter an unusual one, to correct one, or to insert a missed one.

import { currentGame, sendTap } from "./api.js";
import { gameOf } from "./games.js";
import { openMenu, openSheet } from "./sheet.js";

/** @param {GameView} state @param {string} kind */
export const editable = (state, kind) => kind in gameOf(state).plays;

/**
 * A sender for a sheet. Its taps rest on the game as it was when the sheet opened, so that two
 * people entering the same thing on two screens count once. After a refusal it may be sent again.
 */
export function tapper() {
  let basis = currentGame();
  return async (/** @type {TapBody} */ body) => {
    try {
      await sendTap(body, basis);
    } catch (error) {
      if (currentGame().game === basis.game) basis = currentGame();
      throw error;
    }
  };
}

/**
 * `how` is `{action, event}`, with the event to correct or to insert before.
 * @param {GameView} state
 * @param {Play} start
 * @param {Edit} [how]
 */
export function editPlay(state, start, { action = "play", event } = {}) {
  const [title, ...makers] = gameOf(state).plays[start.kind];
  const play = { ...structuredClone(start), round: event?.round };
  const controls = makers.map((make) => make(play, state));
  const send = tapper();
  async function save() {
    for (const control of controls) await control.settle?.();
    await send({ action, event: event?.id, play: { ...play, round: undefined } });
  }
  openSheet(title, (act) => ({ body: controls, footer: act("Save", save, "primary.big") }));
}

/**
 * Ask what kind of play it is, then write it.
 * @param {GameView} state
 * @param {string} title
 * @param {Edit} [how]
 */
export function choosePlay(state, title, how) {
  const { plays, playChoices } = gameOf(state);
  const choices = Object.entries(plays).flatMap(
    ([kind, [label]]) => playChoices?.(state, kind) ?? [{ label, start: { kind } }],
  );
  openMenu(
    title,
    choices.map(({ label, start }) => [label, () => editPlay(state, start, how)]),
  );
}
