// The replay screen: a clip, what was made of it, and the table's ruling.

import { current, request, sendTap, watch } from "../js/api.js";
import { attempt, badge, button, el, fill, icon, link } from "../js/dom.js";
import { choosePlay } from "../js/editor.js";
import { answerLabel, openEvent, openRecord, ruling, tags } from "../js/rulings.js";
import { openSheet } from "../js/sheet.js";
import { photoFinish } from "./finish.js";
import { clock, still } from "./overlay.js";
import { player } from "./player.js";

let onNews = null;
watch(() => onNews?.());

function rulings(game, event, act) {
  const state = current();
  if (state.game !== game) return el("p.soft", "To change this game, put it on the table first.");
  if (!event) return button("Enter what was missed", () => choosePlay(state, "What happened?"));
  const remove = (id) => () => sendTap({ action: "remove", event: id });
  return [
    event.answers.map((verdict) =>
      act(answerLabel(event, verdict), () => sendTap({ play: ruling(event, verdict) }), "primary"),
    ),
    event.ruling && act([icon("undo"), "Undo the ruling"], remove(event.ruling)),
    !event.answers.length && !event.ruling && act("Put it back", remove(event.id)),
    button("Say what really happened", () => openEvent(current(), event)),
  ];
}

function account(game, clip, act) {
  const { event } = clip;
  const scores = current().game === game && current().players;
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
    scores &&
      el(
        "p.soft.row",
        scores.map((...player) => el("span", standing(...player))),
      ),
  ];
}

function standing({ name, score }, seat) {
  const round = current().rounds.at(-1);
  const soFar = current().setup.game === "ruckus" && round && !round.over;
  return soFar ? `${name}: ${score} + ${round.scores[seat]}` : `${name}: ${score}`;
}

function timeline(clip, go) {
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

/** `asked` is `{event}`, `{at}` in seconds, or nothing for the last few seconds. */
export function openReplay(game, asked = {}) {
  const [side, below, note] = [el(".stack"), el(".stack"), el(".stack", { role: "status" })];
  const stops = el(".timeline", { role: "group", "aria-label": "Timeline" });
  const [around, keep] = [el(".row"), el(".row")];
  const screen = player(() => asked.at !== undefined && clip.later && go({ at: clip.later }));
  const body = el(".replay", el(".stack", screen.element, stops), side);
  let clip = null;
  let turn = 0;
  let watched = false;

  const act = (label, action, look) => button(label, () => attempt(action, explain), look);
  const describe = ({ event, at }) => {
    const query = event ? `event=${event}` : at === undefined ? "" : `at=${Math.round(at * 1000)}`;
    return request(`/api/games/${game}/replay?${query}`);
  };

  function explain(sentence) {
    const barred = current().game === game && current().concealed && !clip;
    const removed = watched && asked.event && !clip && !barred && current().game === game;
    fill(
      note,
      el("p.notice", sentence),
      barred && button("Open the record", openRecord),
      removed && act([icon("undo"), "Undo"], () => sendTap({ action: "undo" })),
    );
  }

  function refuse(sentence) {
    screen.stop();
    clip = null;
    body.hidden = true;
    [below, keep, around].forEach((part) => fill(part));
    explain(sentence);
  }

  function present() {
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
      clip.event && el(".pair", moment(clip.before, "Before"), moment(clip.after, "After")),
    );
    fill(keep, link([icon("download"), "Save the clip"], `${clip.video}?download`));
    fill(
      around,
      clip.earlier !== null && button("Earlier", () => go({ at: Math.max(0, clip.earlier) })),
      clip.later !== null && button("Later", () => go({ at: clip.later })),
    );
    const near = stops.children[clip.timeline.findLastIndex((each) => each.t <= clip.focus + 0.01)];
    if (near) stops.scrollLeft = near.offsetLeft - (stops.clientWidth - near.clientWidth) / 2;
  }

  /** With `again`, the clip on the screen goes on playing, and only the words are renewed. */
  async function go(wanted, again = false) {
    const mine = ++turn;
    asked = wanted;
    try {
      const next = await describe(wanted);
      if (mine !== turn || !sheet.open) return;
      const fresh = !again || !clip;
      clip = fresh ? next : { ...next, ...filmed(clip) };
      [body.hidden, watched] = [false, true];
      fill(side, account(game, clip, act));
      fill(stops, timeline(clip, go));
      if (fresh) {
        fill(note);
        screen.load(clip);
        present();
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
  onNews = () => current().game === game && go(asked, true);
  go(asked);
}

const filmed = ({ video, frames, sightings, size, earlier, later }) => ({
  video,
  frames,
  sightings,
  size,
  earlier,
  later,
});
