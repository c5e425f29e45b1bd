// The replay screen: a clip, what was made of it, and the table's ruling.

import { current, currentGame, request, sendTap, watch } from "../js/api.js";
import { attempt, badge, button, el, fill, icon, link } from "../js/dom.js";
import { choosePlay } from "../js/editor.js";
import { gameOf } from "../js/games.js";
import { answerLabel, openEvent, openRecord, ruling, tags } from "../js/rulings.js";
import { openSheet } from "../js/sheet.js";
import { photoFinish } from "./finish.js";
import { clock, still } from "./overlay.js";
import { player } from "./player.js";

/** @type {(() => unknown) | null} */
let onNews = null;
watch(() => onNews?.());

/**
 * The state of game number `game`, if that is the one on the table.
 * @param {number} game
 */
function onTable(game) {
  const state = current();
  return state && state.game !== null && state.game === game ? state : null;
}

/** @param {number} game @param {EventView | undefined} event @param {Act} act */
function rulings(game, event, act) {
  const state = onTable(game);
  if (!state) return el("p.soft", "To change this game, put it on the table first.");
  if (!event) return button("Enter what was missed", () => choosePlay(state, "What happened?"));
  /** @param {number} id */
  const remove = (id) => () => sendTap({ action: "remove", event: id });
  return [
    event.answers.map((verdict) =>
      act(answerLabel(event, verdict), () => sendTap({ play: ruling(event, verdict) }), "primary"),
    ),
    event.ruling && act([icon("undo"), "Undo the ruling"], remove(event.ruling)),
    !event.answers.length && !event.ruling && act("Put it back", remove(event.id)),
    button("Say what really happened", () => openEvent(currentGame(), event)),
  ];
}

/** @param {number} game @param {ReplayView} clip @param {Act} act */
function account(game, clip, act) {
  const { event } = clip;
  const state = onTable(game);
  return [
    event
      ? [
          el(
            ".row.told",
            event.player !== null && badge(clip.players[event.player]),
            el("h2", event.text),
          ),
          el("p", clip.rule, tags(event)),
          el("p.soft", clip.sureness),
        ]
      : el("p.soft", "Tap a play under the picture to go to it."),
    el(".menu", rulings(game, event, act)),
    state &&
      el(
        "p.soft.row",
        state.players.map((_, seat) => el("span", standing(state, seat))),
      ),
  ];
}

/** @param {GameView} state @param {number} seat */
function standing(state, seat) {
  const [{ name, score }, round] = [state.players[seat], state.rounds.at(-1)];
  const soFar = gameOf(state).scoresAsItGoes && round && !round.over;
  return soFar ? `${name}: ${score} + ${round.scores[seat]}` : `${name}: ${score}`;
}

/** @param {ReplayView} clip @param {(wanted: ReplayWanted) => unknown} go */
function timeline(clip, go) {
  /** @param {TimelineStop} event */
  const stop = (event) =>
    el(
      "button.stop",
      {
        type: "button",
        title: event.text,
        "aria-label": `${clock(event.t)} ${event.text}`,
        "aria-current": event.id === clip.event?.id,
        onclick: () => go({ event: event.id }),
      },
      el(
        ".row",
        event.player !== null && badge(clip.players[event.player]),
        event.flagged && icon("flag"),
        event.kind,
      ),
      el("small.soft", clock(event.t).slice(0, -2)),
    );
  return clip.timeline.map(stop);
}

/**
 * Opens the replay of an event, or from a time, or with neither, of the last few seconds.
 * @param {number} game
 * @param {ReplayWanted} [asked]
 */
export function openReplay(game, asked = {}) {
  const [side, below, note] = [el(".stack"), el(".stack"), el(".stack", { role: "status" })];
  const stops = el(".timeline", { role: "group", "aria-label": "Timeline" });
  const [around, keep] = [el(".row"), el(".row")];
  const screen = player(() => asked.at !== undefined && clip?.later && go({ at: clip.later }));
  const body = el(".replay", el(".stack", screen.element, stops), side);
  /** @type {ReplayView | null} */
  let clip = null;
  let turn = 0;
  let watched = false;

  /** @param {Child} label @param {Action} action @param {string} [look] */
  const act = (label, action, look) => button(label, () => attempt(action, explain), look);
  /** @param {ReplayWanted} wanted @returns {Promise<ReplayView>} */
  const describe = ({ event, at }) => {
    const query = event ? `event=${event}` : at === undefined ? "" : `at=${Math.round(at * 1000)}`;
    return request(`/api/games/${game}/replay?${query}`);
  };

  /** @param {string} sentence */
  function explain(sentence) {
    const barred = onTable(game)?.concealed && !clip;
    const removed = watched && asked.event && !clip && !barred && onTable(game);
    fill(
      note,
      el("p.notice", sentence),
      barred && button("Open the record", openRecord),
      removed && act([icon("undo"), "Undo"], () => sendTap({ action: "undo" })),
    );
  }

  /** @param {string} sentence */
  function refuse(sentence) {
    screen.stop();
    clip = null;
    body.hidden = true;
    [below, keep, around].forEach((part) => fill(part));
    explain(sentence);
  }

  /** @param {ReplayView} clip */
  function present(clip) {
    const { earlier, later, before = 0, after = 0 } = clip;
    /** @param {number} t @param {string} title */
    const moment = (t, title) =>
      el(
        "figure.stack",
        { onclick: () => screen.show(t) },
        el("figcaption.soft", title),
        still(game, clip, t, `The table ${title.toLowerCase()}`),
      );
    fill(
      below,
      photoFinish(game, clip, (event) => go({ event })),
      clip.event && el(".pair", moment(before, "Before"), moment(after, "After")),
    );
    fill(keep, link([icon("download"), "Save the clip"], `${clip.video}?download`));
    fill(
      around,
      earlier !== null && button("Earlier", () => go({ at: Math.max(0, earlier) })),
      later !== null && button("Later", () => go({ at: later })),
    );
    const near = stops.children[clip.timeline.findLastIndex((each) => each.t <= clip.focus + 0.01)];
    if (near instanceof HTMLElement)
      stops.scrollLeft = near.offsetLeft - (stops.clientWidth - near.clientWidth) / 2;
  }

  /**
   * With `again`, the clip on the screen goes on playing, and only the words are renewed.
   * @param {ReplayWanted} wanted
   * @param {boolean} [again]
   */
  async function go(wanted, again = false) {
    const mine = ++turn;
    asked = wanted;
    try {
      const next = await describe(wanted);
      if (mine !== turn || !sheet.open) return;
      const fresh = !again || !clip;
      clip = again && clip ? { ...next, ...filmed(clip) } : next;
      [body.hidden, watched] = [false, true];
      fill(side, account(game, clip, act));
      fill(stops, timeline(clip, go));
      if (fresh) {
        fill(note);
        screen.load(clip);
        present(clip);
      }
    } catch (error) {
      if (mine === turn) refuse(error.message);
    }
  }

  const title = asked.event || asked.at !== undefined ? "Replay" : "What just happened?";
  const sheet = openSheet(title, () => ({ body: [note, body, below], footer: [around, keep] }));
  sheet.classList.add("wide");
  sheet.addEventListener("close", () => {
    onNews = null;
    screen.stop();
  });
  onNews = () => onTable(game) && go(asked, true);
  go(asked);
}

/** @param {ReplayView} clip */
const filmed = ({ video, frames, sightings, size, earlier, later }) => ({
  video,
  frames,
  sightings,
  size,
  earlier,
  later,
});
