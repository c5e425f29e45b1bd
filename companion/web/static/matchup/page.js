// The match-up page: hands from the camera, from photos or typed, then the score.

import { refresh, watch } from "../js/api.js";
import { followNews, followPicture, photoButton, sendPhoto } from "../js/camera.js";
import { choice, field, stepper, toggle } from "../js/controls.js";
import { attempt, button, el, fill, icon } from "../js/dom.js";
import { follow } from "../js/live.js";
import { openSheet } from "../js/sheet.js";
import { viewer } from "../js/viewer.js";
import {
  FEWEST_HANDS,
  MOST_HANDS,
  cardsIn,
  clear,
  doubtful,
  draft,
  holders,
  keep,
  resize,
  restore,
  seat,
} from "./draft.js";
import { editCard, handPanel } from "./hands.js";
import { showOutcome } from "./outcome.js";

const box = (id) => document.getElementById(id);
const picture = viewer(box("viewer"));
let live = { trouble: null, sighting: null };
let photoNote = null;

const count = () => page.game?.players.length ?? draft.count;

const page = {
  game: null,

  get fromCamera() {
    return live.sighting && ((at) => takeHand(at, live.sighting));
  },

  /** Stop following the camera, so that nothing changes under a finger. */
  hold() {
    draft.edited = true;
    if (draft.together && !draft.held && live.sighting)
      draft.held = { ...live.sighting, picture: picture.still() };
    showPicture();
    showSources();
  },

  async changed({ edited = true, reveal = false } = {}) {
    draft.edited ||= edited;
    await show();
    if (reveal) box("outcome").scrollIntoView({ block: "nearest", behavior: "smooth" });
  },

  renamed() {
    keep();
    showOutcome(box("outcome"), page.game);
  },

  photoButton: (label, at, look) => photoButton(label, (file) => takePhoto(file, at), look),
};

function takeHand(at, sighting) {
  const cards = cardsIn(sighting);
  photoNote = cards.length ? null : "No face-up cards were found in that picture.";
  if (cards.length) {
    draft.hands.flatMap((hand) => hand.cards).forEach((card) => delete card.outline); // of another picture
    draft.hands[at] = { cards, seat: "" };
    draft.held = sighting.picture && !live.sighting ? sighting : null;
  }
  page.changed();
}

async function takePhoto(file, at) {
  photoNote = "Reading the photo…";
  showSources();
  try {
    const sighting = await sendPhoto("/api/matchup/photo", file);
    if (at !== undefined) return takeHand(at, sighting);
    if (!sighting.seatings.length) throw new Error("No face-up cards were found in that photo.");
    Object.assign(draft, { together: true, held: sighting, knocker: null, edited: false });
    seat(sighting, count());
    photoNote = null;
  } catch (error) {
    photoNote = error.message;
  }
  return show();
}

function followTable() {
  if (draft.together && !draft.held && !draft.edited && live.sighting) seat(live.sighting, count());
}

function startAgain() {
  clear();
  photoNote = null;
  followTable();
  show();
}

function setCount(players) {
  draft.count = players;
  const sighting = draft.together && (draft.held ?? (!draft.edited && live.sighting));
  if (sighting) {
    draft.knocker = null;
    seat(sighting, players);
  } else resize(players);
  show();
}

function setTogether(together) {
  draft.together = together;
  // Cards that only followed the camera would be in the way; anything that a person did stays.
  if (!draft.edited && !draft.held) clear();
  if (!together && live.sighting) draft.held = null;
  followTable();
  show();
}

function houseRules() {
  const { rules } = draft;
  const set = (rule) => (value) => {
    rules[rule] = value;
    show();
  };
  const yesNo = (rule, label) => field(label, toggle(label, rules[rule] ?? false, set(rule)));
  openSheet("House rules", () => ({
    body: [
      yesNo("ace_high", "An ace can be high"),
      field(
        "Points for an extra wild",
        stepper("Points for an extra wild", rules.wild_points ?? 10, set("wild_points"), {
          most: 50,
        }),
      ),
      yesNo("best_cards_only", "Count only the best 7 or 10 cards"),
      yesNo("tie_undercuts", "A tie undercuts the knocker"),
    ],
  }));
}

function showPicture() {
  const sighting = draft.held ?? live.sighting;
  if (!sighting && live.trouble)
    return picture.say(
      "No camera picture",
      `${live.trouble} Take a photo with this device, or type the hands.`,
    );
  const players = holders(page.game);
  const inHands = draft.hands.flatMap((hand, at) =>
    hand.cards
      .filter((card) => card.outline)
      .map((card) => ({
        ...card,
        look: `${players[at].marker}.${doubtful(card) ? "doubtful" : ""}`,
        onclick: () => editCard(page, at, card),
      })),
  );
  const loose = !draft.held && (!draft.together || draft.edited);
  const marks =
    loose && sighting ? cardsIn(sighting).map((card) => ({ ...card, look: "loose" })) : inHands;
  return picture.show(draft.held ? "Held still" : sighting ? "Live" : "Looking…", sighting, marks);
}

function showSources() {
  const counts = Array.from({ length: MOST_HANDS - FEWEST_HANDS + 1 }, (_, n) => [
    n + FEWEST_HANDS,
    `${n + FEWEST_HANDS}`,
  ]);
  const notes = [
    photoNote,
    live.sighting && live.trouble,
    ...((draft.held ?? live.sighting)?.advice ?? []),
  ];
  fill(
    box("sources"),
    notes.filter(Boolean).map((note) => el("p.notice", { role: "status" }, note)),
    el(
      ".row.spread",
      choice(
        "How the hands are shown",
        [
          [true, "All at once"],
          [false, "One at a time"],
        ],
        draft.together,
        setTogether,
      ),
      !page.game &&
        el(
          ".row",
          el("span.soft", "Players"),
          choice("Players", counts, draft.hands.length, setCount),
        ),
      draft.together &&
        page.photoButton("Photo of the table", undefined, live.sighting ? "" : "primary"),
    ),
  );
}

function show() {
  keep();
  showPicture();
  showSources();
  fill(
    box("tools"),
    !page.game && button("House rules", houseRules),
    button([icon("again"), "Start again"], startAgain),
  );
  // The camera must not take the keyboard away from somebody who is typing a name.
  const typing =
    document.activeElement.matches(".name") && document.activeElement.getAttribute("aria-label");
  fill(
    box("hands"),
    draft.hands.map((_, at) => handPanel(page, at)),
  );
  const name = typing && box("hands").querySelector(`[aria-label="${typing}"]`);
  if (name) {
    name.focus({ preventScroll: true });
    name.setSelectionRange(name.value.length, name.value.length);
  }
  return showOutcome(box("outcome"), page.game);
}

function onGame(state) {
  const on = state.setup?.knocking && !state.winners.length;
  page.game = on ? state : null;
  if (on) resize(state.players.length);
  followTable();
  show();
}

function onCamera(news) {
  const cameraCameOrWent = !news.sighting !== !live.sighting || news.trouble !== live.trouble;
  live = news;
  followTable();
  if (cameraCameOrWent || (draft.together && !draft.edited)) show();
  else showPicture();
}

restore();
await attempt(async () => onGame(await refresh()));
show();
watch(onGame);
follow(() => {});
followNews("/api/camera", onCamera);
followPicture(picture.live, () => !draft.held && (live.sighting || !live.trouble));
