// Writing any play in full: to enter an unusual one, to correct one, or to insert a missed one.

import { current, sendTap } from "./api.js";
import { FIELDS } from "./fields.js";
import { openMenu, openSheet } from "./sheet.js";

// For each kind of play: its title, and the controls in fields.js that write it.
const KINDS = {
  ruckus: {
    deal: ["A deal", "dealer"],
    set: ["A set", "player design count odd"],
    steal: ["A steal", "player pile count odd"],
    build: ["Adding to a pile", "player pile count odd"],
    out: ["Going OUT", "player by kept"],
    stop: ["Nobody went out", ""],
    pile: ["A pile as it really is", "player pileOrNew design size"],
    hand: ["A hand as it really is", "player size"],
    totals: ["The round's totals", "totals"],
  },
  rumble: {
    deal: ["Deal the board", "rows"],
    move: ["A move", "player roll to cardTaken took"],
    pass: ["A card asked for", "player giver cardTaken"],
    knock: ["A knock", "player"],
    show: ["A hand laid down", "shownCards"],
    hands: ["The final hands", "hands"],
    draw: ["A draw", ""],
    space: ["A space as it really is", "space cardLying"],
    marker: ["A marker as it really is", "player standing"],
    turn: ["Whose turn it really is", "player"],
  },
};

export const editable = (state, kind) => kind in KINDS[state.setup.game];

/**
 * A sender for a sheet. Its taps rest on the game as it was when the sheet opened, so that two
 * people entering the same thing on two screens count once. After a refusal it may be sent again.
 */
export function tapper() {
  let basis = current();
  return async (body) => {
    try {
      await sendTap(body, basis);
    } catch (error) {
      if (current().game === basis.game) basis = current();
      throw error;
    }
  };
}

/** `how` is `{action, event}`, with the event to correct or to insert before. */
export function editPlay(state, start, { action = "play", event } = {}) {
  const [title, names] = KINDS[state.setup.game][start.kind];
  const play = { ...structuredClone(start), round: event?.round };
  const controls = names
    .split(" ")
    .filter(Boolean)
    .map((name) => FIELDS[name](play, state));
  const send = tapper();
  async function save() {
    for (const control of controls) await control.settle?.();
    await send({ action, event: event?.id, play: { ...play, round: undefined } });
  }
  openSheet(title, (act) => ({ body: controls, footer: act("Save", save, "primary.big") }));
}

/** Ask what kind of play it is, then write it. */
export function choosePlay(state, title, how) {
  const edit = (start) => () => editPlay(state, start, how);
  const choices = Object.entries(KINDS[state.setup.game]).flatMap(([kind, [label]]) =>
    kind === "show"
      ? state.players.map(({ name }, player) => [
          `${name}'s hand laid down`,
          edit({ kind, player }),
        ])
      : [[label, edit({ kind })]],
  );
  openMenu(title, choices);
}
