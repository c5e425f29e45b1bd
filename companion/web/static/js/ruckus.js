// The Ruckus table: each player's piles, and the taps that play a round.

import { sendPlay } from "./api.js";
import { choice, field } from "./controls.js";
import { designFace, designTitle } from "./designs.js";
import { attempt, button, el, icon, listed, named, span } from "./dom.js";
import { editPlay, tapper } from "./editor.js";
import { resultPanel } from "./result.js";
import { openMenu, openSheet } from "./sheet.js";

const SET_SIZES = [2, 3, 4, 5, 6];

const tap = (play) => () => attempt(() => sendPlay(play));

function laySet(state, player) {
  const send = tapper();
  let count = SET_SIZES[0];
  const sizes = [...SET_SIZES.map((size) => [size, `${size}`]), [null, "Not sure"]];
  openSheet(`${state.players[player].name} lays a set`, (act) => ({
    body: [
      field(
        "How many?",
        choice("How many?", sizes, count, (size) => (count = size)),
      ),
      el(
        ".designs",
        Object.keys(state.table.designs).map((design) =>
          act(designFace(state, design), () =>
            send({ play: { kind: "set", player, design, count } }),
          ),
        ),
      ),
    ],
  }));
}

const asItLies = (pile) => ({
  kind: "pile",
  player: pile.player,
  pile: pile.id,
  design: pile.design,
  size: pile.size[0],
});

function playOn(state, pile) {
  const send = tapper();
  const choices = state.players.map((who, player) => {
    const kind = player === pile.player ? "build" : "steal";
    const label = [named(who), kind === "build" ? " adds a card" : " steals it"];
    return [label, () => send({ play: { kind, player, pile: pile.id, count: 1 } })];
  });
  const rival = (pile.player + 1) % state.players.length;
  openMenu(`${state.players[pile.player].name}'s ${designTitle(state, pile.design)}`, [
    ...choices,
    [
      [icon("flag"), "Stolen some other way"],
      () => editPlay(state, { kind: "steal", player: rival, pile: pile.id, count: 1 }),
    ],
    [[icon("edit"), "This pile is wrong"], () => editPlay(state, asItLies(pile))],
  ]);
}

/** With no card left to put face down, a player must have gone out on a play. */
const goOut = (state, player) => ({
  kind: "out",
  player,
  by: state.table.held[player][1] === 0 ? "play" : "discard",
});

function seats(state, playing) {
  const { table } = state;
  const pileButton = (pile) =>
    el(
      `button.pile.${table.to_count.piles.includes(pile.id) ? "wanted" : ""}`,
      { type: "button", onclick: () => playOn(state, pile) },
      designFace(state, pile.design),
      el("span.size", span(pile.size)),
    );
  const seat = (player, at) =>
    el(
      "section.seat",
      { "aria-label": `${player.name}'s piles` },
      el(".who", el(".row", named(player)), el("small", `${span(table.held[at])} in hand`)),
      el(".piles", table.piles.filter((pile) => pile.player === at).map(pileButton)),
      playing &&
        el(
          ".row",
          button([icon("plus"), "Set"], () => laySet(state, at), "ghost"),
          button("OUT!", tap(goOut(state, at)), "ghost"),
        ),
    );
  return el(".felt.seats", state.players.map(seat));
}

/** Asks for just the piles and hands that would make the score certain. */
function counting(state) {
  const { table, players } = state;
  const question = (label, [least, most], play) => {
    const sizes = Array.from({ length: most - least + 1 }, (_, at) => least + at);
    const answers = sizes.map((size) => button(`${size}`, tap({ ...play, size })));
    return field(
      label,
      el(
        ".row",
        answers,
        button("Other", () => editPlay(state, { ...play, size: least })),
      ),
    );
  };
  const piles = table.piles.filter((pile) => table.to_count.piles.includes(pile.id));
  const questions = [
    ...piles.map((pile) =>
      question(
        `Spread ${players[pile.player].name}'s ${designTitle(state, pile.design)}`,
        pile.size,
        asItLies(pile),
      ),
    ),
    ...table.to_count.hands.map((player) =>
      question(`Count ${players[player].name}'s hand`, table.held[player], {
        kind: "hand",
        player,
      }),
    ),
  ];
  return (
    questions.length > 0 &&
    el(
      "article.flag.counting",
      el("header.row", icon("question"), "How many cards? This settles the score."),
      questions,
    )
  );
}

export function ruckusStage(state) {
  const [round, { table }] = [state.rounds.at(-1), state];
  const dealer = state.players[state.next_dealer].name;
  const totals = (look) =>
    button("Enter the round's totals", () => editPlay(state, { kind: "totals" }), look);
  const deal = (label, look) => button(label, tap({ kind: "deal" }), look);
  const over = state.winners.length > 0;
  if (!round) {
    return (
      !over &&
      el(
        ".felt.invitation",
        el("h2", `${dealer} deals first`),
        el(
          "p",
          `Seven cards each for ${listed(state.players.map((player) => player.name))}.`,
          el(
            "span.by-tap",
            " Play the round and enter its totals, or follow it here play by play.",
          ),
        ),
        el("p.by-camera", "There is nothing to tap: the camera follows the round from the deal."),
        el(".row", totals("primary.big"), deal("Deal and follow the plays", "ghost.big")),
      )
    );
  }
  if (!round.over) {
    const next =
      table.stock < state.players.length
        ? button("End the round: nobody is out", tap({ kind: "stop" }), "primary")
        : deal("Deal one more each", "primary");
    return [
      el(
        ".row.actions",
        next,
        totals(),
        el("span.soft.by-tap", "Tap a pile to steal it or add to it."),
      ),
      seats(state, true),
    ];
  }
  // Offer first whichever way the last round was played.
  const [byTotals, byPlays] = table.entered ? ["primary", "ghost"] : ["ghost", "primary"];
  const next = el("h2", `Round ${state.rounds.length + 1}`);
  return [
    counting(state),
    resultPanel(round, state.players),
    !over &&
      el(
        ".felt.row.actions.next",
        next,
        totals(byTotals),
        deal("Deal and follow the plays", byPlays),
      ),
    !table.entered && seats(state, false),
  ];
}
