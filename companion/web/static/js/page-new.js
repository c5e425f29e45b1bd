// Setting up a game: players, game and house rules. It starts from last time's.

import { refresh, startGame } from "./api.js";
import { catalogue, listing } from "./catalogue.js";
import { choice, dropdown, field } from "./controls.js";
import { attempt, badge, button, byId, el, fill, icon, iconButton, listed } from "./dom.js";
import { allGames, gameNamed } from "./games.js";

const { markers } = catalogue;
const state = await refresh();
const last = state.game === null ? null : state;
const problem = el("p.problem", { role: "alert" });
/** @param {string} marker */
const newPlayer = (marker) => ({ ...catalogue.usual_player, marker });
const players = structuredClone(last?.setup.players ?? markers.slice(0, 2).map(newPlayer));

/** @type {Record<string, GameForm>} */
const forms = {};
for (const [name, module] of allGames()) {
  forms[name] =
    (await module.form?.({ last: last?.setup.game === name ? last : null, players, show })) ?? {};
}
let game =
  Object.keys(forms).find((name) => forms[name].asked) ??
  last?.setup.game ??
  catalogue.games[0].name;
/** @type {string | null} */
let dealer = null;
let rulesOpen = false;

const alone = () => Boolean(forms[game].alone?.());
const seated = () => (alone() ? players.slice(0, 1) : players);
/** @param {PlayerSetup} player */
const nameOf = (player) => player.name.trim() || `Player ${players.indexOf(player) + 1}`;
/** @param {Action} change */
const then = (change) => () => {
  change();
  show();
};

function addPlayer() {
  const [free] = markers.filter((marker) => players.every((player) => player.marker !== marker));
  players.push(newPlayer(free));
}

/** @param {PlayerSetup} player */
function nextMarker(player) {
  const next = markers[(markers.indexOf(player.marker) + 1) % markers.length];
  const holder = players.find((other) => other.marker === next);
  if (holder) holder.marker = player.marker;
  player.marker = next;
}

/** @param {PlayerSetup} player @param {number} seat */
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
  /** @param {{target: HTMLInputElement}} event */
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
      maxlength: catalogue.longest_player_name,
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
    forms[game].handicap?.(player, label),
  );
}

function houseRules() {
  const { usual = "The first player", hint = undefined } = forms[game].dealer ?? {};
  /** @type {Option<string | null, string>[]} */
  const dealers = seated().map((player) => [player.marker, nameOf(player)]);
  dealers.unshift([null, usual]);
  const firstDealer = dropdown("First dealer", dealers, dealer, (marker) => (dealer = marker));
  return [forms[game].rules?.(), !alone() && field("First dealer", firstDealer, hint)];
}

function setup() {
  const dealing = seated().findIndex((player) => player.marker === dealer);
  const handicap = forms[game].handicapOf;
  return {
    game,
    ...forms[game].settings?.(),
    players: seated().map((player) => ({
      name: nameOf(player),
      marker: player.marker,
      ...handicap?.(player),
    })),
    dealer: dealing < 0 ? null : dealing,
  };
}

/** @param {object} [chosen] */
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
  if (players.length < 2 && !alone()) addPlayer();
  /** @type {Option<string>[]} */
  const games = Object.keys(forms).map((name) => [
    name,
    [listing(name).title, el("small", gameNamed(name).blurb)],
  ]);
  /** @param {string} name */
  const pickGame = (name) => {
    game = name;
    show();
  };
  const ruleList = el(".stack", houseRules());
  const rules = el(
    "details.panel.rules",
    { open: rulesOpen },
    el("summary", el("h2", "House rules"), icon("plus")),
    ruleList,
  );
  rules.addEventListener("toggle", () => {
    rulesOpen = rules.open;
    fill(ruleList, houseRules()); // with the names as they are now
  });
  fill(
    byId("new"),
    el("h1", "New game"),
    last &&
      el(
        ".felt.row.spread",
        el("", el("h2", last.title), el("p", listed(last.players.map((player) => player.name)))),
        button([icon("again"), "Same as last time"], () => begin(), "primary.big"),
      ),
    choice("Game", games, game, pickGame, "games-choice"),
    forms[game].panel?.(),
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
      !alone() &&
        players.length < markers.length &&
        el(".row", button([icon("plus"), "Add a player"], then(addPlayer))),
    ),
    rules,
    problem,
    button("Start", () => begin(setup()), "primary.big"),
    last &&
      !last.winners.length &&
      el("p.soft", "The game on the table is kept in History, where you can carry on with it."),
  );
}

show();
