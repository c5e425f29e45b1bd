// Setting up a game: players, game, variation and house rules. It starts from last time's.

import { refresh, request, startGame } from "./api.js";
import { choice, dropdown, field, stepper, toggle } from "./controls.js";
import { attempt, badge, button, el, fill, icon, iconButton, listed, link } from "./dom.js";

const MARKERS = ["red", "blue", "green", "yellow"];
const LONGEST_NAME = 20;
const RUCKUS_GOALS = { 2: 100, 3: 75, 4: 50 };
const VARIATIONS = {
  regular: ["Regular", "The first to hold 7 cards in runs and sets wins."],
  beginner: ["Beginner", "Everybody starts with 5 cards, so it goes faster."],
  advanced: ["Advanced", "A winning hand takes 10 cards."],
  mixed: ["Mixed skill", "Each player has their own hand size and their own start."],
  solitaire: ["Solitaire", "On your own: complete a hand in as few turns as you can."],
  knocking: ["Knocking", "Knock with 10 points or fewer in extra cards, and match up."],
};
const OWN_SKILL = ["mixed", "solitaire", "knocking"];
const USUAL_RULES = {
  ruckus: { goal: null, out_on_play: true, penalty: 0 },
  rumble: {
    goal: null,
    face_up: false,
    go_again: true,
    ace_high: false,
    wild_points: 10,
    best_cards_only: false,
    tie_undercuts: false,
  },
};

const [last, { boards, problems }] = await Promise.all([refresh(), request("/api/boards")]);
const problem = el("p.problem", { role: "alert" });
const newPlayer = (marker) => ({ name: "", marker, size: 7, beginner: false });
const players = structuredClone(last.setup?.players ?? MARKERS.slice(0, 2).map(newPlayer));
const rules = structuredClone(USUAL_RULES);
const described = new URLSearchParams(location.search).get("board");
let game = described ? "rumble" : (last.setup?.game ?? "ruckus");
let variation = last.variation ?? "regular";
let board =
  boards.find((each) => each.name === (described ?? last.setup?.board?.name))?.name ??
  boards[0].name;
let dealer = null;
let rulesOpen = false;

for (const name of Object.keys(rules[game]))
  rules[game][name] = last.setup?.[name] ?? rules[game][name];
if (rules.ruckus.goal === RUCKUS_GOALS[players.length]) rules.ruckus.goal = null;

const solitaire = () => game === "rumble" && variation === "solitaire";
const seated = () => (solitaire() ? players.slice(0, 1) : players);
const nameOf = (player) => player.name.trim() || `Player ${players.indexOf(player) + 1}`;
const then = (change) => (value) => {
  change(value);
  show();
};

function addPlayer() {
  players.push(
    newPlayer(MARKERS.find((marker) => players.every((player) => player.marker !== marker))),
  );
}

function nextMarker(player) {
  const next = MARKERS[(MARKERS.indexOf(player.marker) + 1) % MARKERS.length];
  const holder = players.find((other) => other.marker === next);
  if (holder) holder.marker = player.marker;
  player.marker = next;
}

function entrant(player, seat) {
  const mark = () => badge({ ...player, name: player.name.trim() || `${seat + 1}` });
  const colour = el(
    "button.round.colour",
    {
      type: "button",
      "aria-label": `Player ${seat + 1} is ${player.marker}: change`,
      onclick: then(() => nextMarker(player)),
    },
    mark(),
  );
  const oninput = (event) => {
    player.name = event.target.value;
    fill(colour, mark());
  };
  const label = `Player ${seat + 1}`;
  return el(
    ".row.entrant",
    colour,
    el("input.grow", {
      value: player.name,
      placeholder: label,
      "aria-label": label,
      maxlength: LONGEST_NAME,
      list: "names",
      autocomplete: "off",
      oninput,
    }),
    seated().length > 2 &&
      iconButton(
        "close",
        `Remove player ${seat + 1}`,
        then(() => players.splice(seat, 1)),
        "quiet",
      ),
    game === "rumble" &&
      OWN_SKILL.includes(variation) && [
        choice(
          `${label}'s hand`,
          [
            [7, "7 cards"],
            [10, "10 cards"],
          ],
          player.size,
          (size) => (player.size = size),
        ),
        el(
          ".row",
          "Starts with 5",
          toggle(`${label} starts with 5 cards`, player.beginner, (on) => (player.beginner = on)),
        ),
      ],
  );
}

function houseRules() {
  const own = rules[game];
  const yesNo = (name, label, hint) =>
    field(
      label,
      toggle(label, own[name], (on) => (own[name] = on)),
      hint,
    );
  const amount = (name, label, hint, limits, usual) =>
    field(
      label,
      stepper(label, own[name] ?? usual, (value) => (own[name] = value), limits),
      hint,
    );
  const dealers = [
    [null, game === "ruckus" ? "The first player" : "The last player"],
    ...seated().map((player) => [player.marker, nameOf(player)]),
  ];
  const firstDealer =
    !solitaire() &&
    field(
      "First dealer",
      dropdown("First dealer", dealers, dealer, (marker) => (dealer = marker)),
      game === "ruckus" ? "The rulebook says the oldest." : "The next player moves first.",
    );
  if (game === "ruckus") {
    return [
      amount(
        "goal",
        "Goal",
        "Points to win the match.",
        { least: 5, most: 9999, step: 5 },
        RUCKUS_GOALS[players.length],
      ),
      yesNo(
        "out_on_play",
        "Go out on a set or a steal",
        "If not, the last card must go face down.",
      ),
      amount("penalty", "Penalty for a foul", "Points off that round's score.", { most: 50 }),
      firstDealer,
    ];
  }
  const knocking = variation === "knocking";
  return [
    field(
      "Board",
      el(
        ".row",
        dropdown(
          "Board",
          boards.map((each) => [each.name, each.name]),
          board,
          (name) => (board = name),
        ),
        link("Describe another", "/board"),
      ),
    ),
    problems.map((sentence) => el("p.problem", sentence)),
    yesNo("face_up", "Play with hands face up", "Good for a first game."),
    yesNo("go_again", "GO AGAIN gives another roll"),
    yesNo("ace_high", "Aces can be high", "Queen, king, ace is then a run."),
    knocking && [
      amount("wild_points", "Points for an extra wild", null, { most: 50 }),
      yesNo("best_cards_only", "Count only the best 7 or 10 cards"),
      yesNo("tie_undercuts", "A tie undercuts the knocker"),
    ],
    !solitaire() &&
      amount(
        "goal",
        "Target",
        `${knocking ? "Points" : "Games"} to win the match. 0 plays on until you stop.`,
        { most: 9999, step: knocking ? 25 : 1 },
        0,
      ),
    firstDealer,
  ];
}

function setup() {
  const skill = OWN_SKILL.includes(variation)
    ? {}
    : { size: variation === "advanced" ? 10 : 7, beginner: variation === "beginner" };
  const dealing = seated().findIndex((player) => player.marker === dealer);
  const common = {
    game,
    ...rules[game],
    players: seated().map((player) => ({ ...player, ...skill, name: nameOf(player) })),
    dealer: dealing < 0 ? null : dealing,
  };
  return game === "ruckus"
    ? common
    : {
        ...common,
        board,
        knocking: variation === "knocking",
        goal: (!solitaire() && common.goal) || null,
      };
}

const begin = (chosen) =>
  attempt(
    async () => {
      await refresh(); // a new game does not depend on how the old one stands
      await startGame(chosen);
      location.assign("/");
    },
    (sentence) => (problem.textContent = sentence),
  );

function show() {
  if (players.length < 2 && !solitaire()) addPlayer();
  const games = [
    ["ruckus", ["Ruckus", el("small", "Make sets, steal piles, shout OUT!")]],
    ["rumble", ["Rummy Rumble", el("small", "Roll, move, and collect a hand")]],
  ];
  const variations = Object.entries(VARIATIONS).map(([name, [label]]) => [name, label]);
  const ruleList = el(".stack", houseRules());
  const ontoggle = (event) => {
    rulesOpen = event.target.open;
    fill(ruleList, houseRules()); // with the names as they are now
  };
  fill(
    document.getElementById("new"),
    el("h1", "New game"),
    last.setup &&
      el(
        ".felt.row.spread",
        el("", el("h2", last.title), el("p", listed(last.players.map((player) => player.name)))),
        button([icon("again"), "Same as last time"], () => begin(), "primary.big"),
      ),
    choice(
      "Game",
      games,
      game,
      then((name) => (game = name)),
      "games-choice",
    ),
    game === "rumble" &&
      el(
        "section.panel.stack",
        el("h2", "Variation"),
        choice("Variation", variations, variation, then(pickVariation)),
        el("p.soft", VARIATIONS[variation][1]),
      ),
    el(
      "section.panel.stack",
      el(
        "",
        el("h2", "Players"),
        el(
          "p.soft",
          "In order round the table, each to the left of the one before. Tap a shape to change colour.",
        ),
      ),
      seated().map(entrant),
      !solitaire() &&
        players.length < MARKERS.length &&
        el(".row", button([icon("plus"), "Add a player"], then(addPlayer))),
    ),
    el(
      "details.panel.rules",
      { open: rulesOpen, ontoggle },
      el("summary", el("h2", "House rules"), icon("plus")),
      ruleList,
    ),
    problem,
    button("Start", () => begin(setup()), "primary.big"),
    last.setup &&
      !last.winners.length &&
      el("p.soft", "The game on the table is kept in History, where you can carry on with it."),
  );
}

/** A target in points makes no sense as a number of games, nor the other way round. */
function pickVariation(name) {
  if ((name === "knocking") !== (variation === "knocking")) rules.rumble.goal = null;
  variation = name;
}

show();
