// Setting the camera up: choose it, frame the table, follow the advice, and read a test card.

import { request } from "../js/api.js";
import { followNews, followPicture } from "../js/camera.js";
import { choice, field, stepper, toggle } from "../js/controls.js";
import { attempt, button, el, fill, icon, link, listed } from "../js/dom.js";
import { openSheet } from "../js/sheet.js";
import { viewer } from "../js/viewer.js";
import { areaDragger } from "./area.js";

const WHOLE = [0, 0, 1, 1];
const SHOWN_SIZE = [1000, 1000];
const TYPING_MS = 900;
const MOST_NAMED = 4;

const part = (id) => document.getElementById(id);
const picture = viewer(part("viewer"));
let settings;
let news = {};
let typing;

async function change(what) {
  show(await request("/api/setup", what));
}

const reframe = (what) => change({ framing: { ...settings.framing, ...what } });

function askForAddress() {
  const address = el("input", {
    type: "url",
    "aria-label": "The stream's address",
    placeholder: "http://192.168.1.20:8080/video",
    autocapitalize: "off",
  });
  const how = "Start a camera app on the phone, on this Wi-Fi, and copy the address of its stream.";
  openSheet("A phone camera", (act) => ({
    body: [el("p.soft", how), address],
    footer: act("Use this camera", () => change({ source: address.value }), "primary"),
  }));
}

function markTable() {
  const dragger = areaDragger(settings.framing.area);
  const how = "Drag the corners round the table. Nothing outside is watched or recorded.";
  openSheet("Mark the table", (act) => ({
    body: [el("p.soft", how), dragger],
    footer: [
      act("Use the whole picture", () => reframe({ area: WHOLE })),
      act("Use this area", () => reframe({ area: dragger.area }), "primary"),
    ],
  }));
}

function cameras() {
  const { webcams, source, name } = settings;
  const known = source === "none" || webcams.some((each) => each.source === source);
  const options = [
    ...webcams.map((each) => [each.source, each.name]),
    ...(known ? [] : [[source, name.split(/[\\/]/).at(settings.stream ? 2 : -1)]]),
    ["none", "No camera"],
  ];
  const choose = (chosen) => chosen !== source && attempt(() => change({ source: chosen }));
  return [
    choice("Camera", options, source, choose),
    el(
      ".row",
      button("A phone camera…", askForAddress),
      button([icon("again"), "Look again"], () => attempt(() => change({}))),
    ),
  ];
}

function framing() {
  if (!settings.framing) return el("p.soft", "Choose a camera first.");
  const { flip, turn, area } = settings.framing;
  const [left, top, right, bottom] = area;
  // The marked table goes round with the picture. A flip comes first, so it reverses the turn.
  const turned = { turn: (turn + 1) % 4, area: [1 - bottom, left, 1 - top, right] };
  const flipped = { flip: !flip, turn: (4 - turn) % 4, area: [1 - right, top, 1 - left, bottom] };
  return el(
    ".row",
    button([icon("again"), "Turn"], () => attempt(() => reframe(turned))),
    button([icon("flip"), "Flip"], () => attempt(() => reframe(flipped))),
    button([icon("crop"), "Mark the table"], markTable),
  );
}

function recording() {
  const cap = (gigabytes) => {
    clearTimeout(typing); // a number on the way to another must not delete footage
    const save = () => request("/api/setup", { cap_mb: Math.round(gigabytes * 1000) });
    typing = setTimeout(() => attempt(save), TYPING_MS);
  };
  const record = (on) => attempt(() => change({ recording: on }));
  const used = `${settings.used_mb} MB used. The oldest goes first, and disputes last.`;
  return [
    field("Record for replays", toggle("Record for replays", settings.recording, record)),
    field(
      "Gigabytes to keep",
      stepper("Gigabytes to keep", settings.cap_mb / 1000, cap, { least: 1, most: 1000 }),
      used,
    ),
  ];
}

function show(next) {
  settings = next;
  fill(part("cameras"), cameras());
  fill(part("framing"), framing());
  fill(part("recording"), recording());
}

function advise(next) {
  news = next;
  const { trouble, live, tips = [], cards } = news;
  const glare = tips.flatMap((tip) => tip.places);
  const marks = glare.map((outline) => ({
    outline: outline.map((point) => point.map((share, axis) => share * SHOWN_SIZE[axis])),
    look: "red.doubtful",
  }));
  if (live) picture.show("Live", { size: SHOWN_SIZE }, marks);
  else picture.say("No picture", trouble ?? "The camera is starting.");
  const good = cards ? "The picture is good." : "The light is good. Lay a card down.";
  fill(
    part("advice"),
    live && trouble && el("p.notice", trouble),
    live && !trouble && tips.map((tip) => el("p.notice", icon("flag"), tip.text)),
    live && !trouble && !tips.length && el("p.notice.good", icon("check"), good),
  );
}

async function testCard() {
  fill(part("tested"), el("p.soft", "Reading…"));
  const { cards, unnamed } = await request("/api/setup/test", {});
  const more = cards.length > MOST_NAMED ? [`${cards.length - MOST_NAMED} more`] : [];
  const named = listed([...cards.slice(0, MOST_NAMED), ...more]);
  const done = link("That's right: finish", "/", "primary");
  if (cards.length) fill(part("tested"), el("h2", `Railbird sees: ${named}.`), done);
  else if (unnamed)
    fill(
      part("tested"),
      el("p", "A card is there, but it has no name. A Ruckus deck must be taught first."),
      link("Teach the deck", "/teach", "primary"),
    );
  else fill(part("tested"), el("p", "No card is in sight. Lay one face up, and try again."));
}

part("test").addEventListener("click", () =>
  attempt(testCard, (sentence) => fill(part("tested"), el("p.problem", sentence))),
);
attempt(async () => show(await request("/api/setup")));
followNews("/api/setup/advice", advise);
followPicture(picture.live, () => news.live);
