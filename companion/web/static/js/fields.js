// A control for each field of a play. Each takes the play being written, changes it in place,
// and first gives the field a sensible value if it has none.

import { sameSpace, spaceName } from "./board.js";
import { UNKNOWN, cardName } from "./cards.js";
import { choice, dropdown, field, stepper, wideField } from "./controls.js";
import { designTitle } from "./designs.js";
import { button, el, fill, named } from "./dom.js";
import { deckGrid, handsEditor, pickCard } from "./picker.js";

const MOST_OF_A_DESIGN = 6;

const setter = (play, name) => (value) => (play[name] = value);
const numbers = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, at) => [from + at, `${from + at}`]);
const seats = (state) => state.players.map((player, seat) => [seat, named(player)]);
const designs = (state) => Object.entries(state.table.designs);
const spaces = (state) => state.table.board.spaces.map((at) => [at, spaceName(at)]);

/** Makes a field of `[value, label]` options, of which the first is the default. */
const oneOf = (control, name, label, options) => (play, state) => {
  const all = options(state, play);
  if (play[name] === undefined) play[name] = all[0]?.[0];
  return field(label, control(label, all, play[name], setter(play, name)));
};

const number = (name, label, usual, limits) => (play) => {
  play[name] = [play[name] ?? usual].flat()[0];
  return field(label, stepper(label, play[name], setter(play, name), limits));
};

/** Every pile that was made in the round, so that a play from the past can name one too. */
function piles(state, play) {
  const round = play.round ?? state.rounds.length;
  const made = state.events.filter(
    (event) =>
      event.round === round &&
      event.design &&
      (event.kind === "set" || (event.kind === "pile" && !event.play.pile)),
  );
  const lying = round === state.rounds.length ? (state.table.piles ?? []) : [];
  const describe = (pile, how) => [
    pile.id,
    `${designTitle(state, pile.design)} (${how} ${state.players[pile.player].name})`,
  ];
  const all = new Map(made.map((event) => describe(event, "laid by")));
  lying.forEach((pile) => all.set(...describe(pile, "now with")));
  if (play.pile && !all.has(play.pile)) all.set(play.pile, "The same pile");
  return [...all];
}

function odd(play, state) {
  const label = "A card that did not match";
  const options = [[null, "None"], ...designs(state), [UNKNOWN, "Not sure which"]];
  return field(
    label,
    dropdown(
      label,
      options,
      play.odd?.[0] ?? null,
      (design) => (play.odd = design ? [design] : []),
    ),
  );
}

const card = (label, usual) => (play) => {
  if (play.card === undefined) play.card = usual;
  const set = (value) => {
    play.card = value;
    show();
  };
  const others = [
    ["No card", () => set(null)],
    ["Not known", () => set(UNKNOWN)],
  ];
  const control = button("", () => pickCard(label, set, { others }));
  const show = () =>
    fill(control, { null: "No card", [UNKNOWN]: "Not named" }[play.card] ?? cardName(play.card));
  show();
  return field(label, control);
};

function totals(play, state) {
  play.piles ??= state.players.map(() => 0);
  play.left ??= state.players.map(() => 0);
  const grid = el(".totals");
  const row = (player, seat) => {
    const out = seat === play.player;
    if (out) play.left[seat] = 0;
    return [
      el(".row.who", named(player)),
      stepper(`${player.name}'s cards in piles`, play.piles[seat], setter(play.piles, seat)),
      stepper(`${player.name}'s cards in hand`, play.left[seat], setter(play.left, seat), {
        disabled: out,
      }),
    ];
  };
  const show = () =>
    fill(grid, el("span"), el("h3", "In piles"), el("h3", "Left in hand"), state.players.map(row));
  const wentOut = (seat) => {
    play.player = seat;
    show();
  };
  show();
  const who = choice("Who went out?", [...seats(state), [null, "Nobody"]], play.player, wentOut);
  const settle = () => {
    if (play.player === undefined) throw new Error("Tap who went out, or Nobody.");
  };
  return Object.assign(el(".stack", wideField("Who went out?", who), grid), { settle });
}

function hands(play, state) {
  play.hands ??= state.players.map(
    (_, seat) => state.table.hands?.[seat]?.filter((each) => each !== UNKNOWN) ?? [],
  );
  const label = state.setup.knocking
    ? "Knocked, or completed a hand"
    : "Won (only that hand is needed)";
  const names = () => state.players.map((player, seat) => [seat, player.name]);
  play.player ??= 0;
  const first =
    state.players.length === 1
      ? number("turns", "Turns taken", state.table.turns || 1, { least: 1, most: 999 })
      : oneOf(dropdown, "player", label, names);
  const editor = handsEditor(state.players, play.hands, play.player);
  return Object.assign(el(".stack", first(play, state), editor), { settle: editor.settle });
}

function shownCards(play, state) {
  play.cards ??= state.table.hands?.[play.player]?.filter((each) => each !== UNKNOWN) ?? [];
  return handsEditor([state.players[play.player]], [play.cards]);
}

/** The dealt board as text, in which each card tapped names the next unknown one. */
function rows(play, state) {
  const { board, to_deal: toDeal } = state.table;
  const [height, width] = [0, 1].map((axis) => Math.max(...board.spaces.map((at) => at[axis])) + 1);
  const dealt = (row, column) =>
    toDeal.some((at) => sameSpace(at, [row, column])) ? UNKNOWN : null;
  const grid =
    play.rows ??
    Array.from({ length: height }, (_, row) =>
      Array.from({ length: width }, (_, column) => dealt(row, column)),
    );
  const text = el("textarea", {
    rows: height,
    wrap: "off",
    spellcheck: "false",
    "aria-label": "The board",
    oninput: () => read(),
  });
  const deck = el("");
  const pick = (picked) => {
    text.value = text.value.replace(/\? {0,2}/, picked.padEnd(3));
    read();
  };
  function read() {
    play.rows = text.value
      .trim()
      .split(/\n\s*/)
      .map((line) => line.split(/[\s,]+/).filter(Boolean));
    fill(deck, deckGrid(pick, { taken: play.rows.flat().map((each) => each.toUpperCase()) }));
  }
  text.value = grid.map((row) => row.map((each) => (each ?? "-").padEnd(3)).join(" ")).join("\n");
  read();
  const hint =
    "Tap or type the cards row by row, with - for an empty space. Any left as ? can be named later, or never.";
  return el(".stack", el("p.soft", hint), text, deck);
}

export const FIELDS = {
  player: oneOf(choice, "player", "Who", seats),
  dealer: oneOf(choice, "player", "Dealer", (state) => [
    [null, "Whoever is next"],
    ...seats(state),
  ]),
  giver: oneOf(choice, "giver", "From", seats),
  design: oneOf(dropdown, "design", "Design", designs),
  pile: oneOf(dropdown, "pile", "Pile", piles),
  pileOrNew: oneOf(dropdown, "pile", "Pile", (state, play) => [
    [null, "One that is not shown"],
    ...piles(state, play),
  ]),
  count: oneOf(choice, "count", "Cards laid", () => [
    [null, "Not sure"],
    ...numbers(0, MOST_OF_A_DESIGN),
  ]),
  odd,
  by: oneOf(choice, "by", "The last card", () => [
    ["discard", "Face down"],
    ["play", "Played on a pile"],
  ]),
  kept: number("kept", "Cards still in hand", 0),
  size: number("size", "Cards", 0),
  totals,
  rows,
  roll: oneOf(choice, "roll", "Roll", () => [[null, "Not seen"], ...numbers(1, 6)]),
  to: oneOf(dropdown, "to", "Landed on", spaces),
  took: oneOf(dropdown, "took", "Taken from", (state) => [
    [null, "The space landed on"],
    ...spaces(state),
  ]),
  space: oneOf(dropdown, "at", "Space", spaces),
  standing: oneOf(dropdown, "at", "Stands on", (state) => [[null, "START"], ...spaces(state)]),
  cardTaken: card("Card", UNKNOWN),
  cardLying: card("Card", null),
  shownCards,
  hands,
};
