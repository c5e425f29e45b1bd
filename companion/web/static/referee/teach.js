// Teaching a deck: collect a picture of each design, name them, and keep them.

import { request } from "../js/api.js";
import { followNews, followPicture, photoButton, sendPhoto } from "../js/camera.js";
import { attempt, button, el, fill, icon, iconButton, link, counted } from "../js/dom.js";
import { viewer } from "../js/viewer.js";

const BACK = "Back";
const LONGEST_NAME = 40;
const box = (id) => document.getElementById(id);
const offered = [...box("names").options]
  .map((option) => option.value)
  .filter((name) => name !== BACK);
const picture = viewer(box("viewer"));
const designs = [];
let live = false;

const say = (...sentences) =>
  fill(
    box("notes"),
    sentences.map((sentence) => el("p.notice", sentence)),
  );
const unused = (name) => designs.every((design) => design.name !== name);

async function collect(found) {
  say("Looking…");
  await attempt(async () => {
    const { cards } = await found;
    // Only one can be the back, and the detector may take a plain design for one.
    const backs = cards.filter((card) => card.back);
    for (const { picture, back } of cards) {
      const name = back && backs.length === 1 && unused(BACK) ? BACK : offered.find(unused);
      designs.push({ picture, name: name ?? `Design ${designs.length + 1}` });
    }
    say();
    show();
  }, say);
}

async function turn(design) {
  const image = el("img", { src: design.picture });
  await image.decode();
  const canvas = el("canvas", { width: image.width, height: image.height });
  const pen = canvas.getContext("2d");
  pen.scale(-1, -1);
  pen.drawImage(image, -image.width, -image.height);
  design.picture = canvas.toDataURL("image/jpeg", 0.95);
  show();
}

/** Choosing a name that another design has swaps the two. */
function rename(design, name) {
  const other = designs.find((each) => each.name === name);
  if (other) other.name = design.name;
  design.name = name;
  show();
}

function tile(design, at) {
  const names = [...new Set([design.name, ...offered, BACK])];
  const pick = ({ target }) => {
    if (target.value) return rename(design, target.value);
    const typed = el("input", {
      "aria-label": `Name of card ${at + 1}`,
      maxlength: LONGEST_NAME,
      value: design.name,
      oninput: () => (design.name = typed.value),
    });
    target.replaceWith(typed);
    return typed.select();
  };
  const remove = () => {
    designs.splice(at, 1);
    show();
  };
  return el(
    "figure.lesson",
    el("img", { src: design.picture, alt: `Card ${at + 1}` }),
    el(
      "select",
      { "aria-label": `Name of card ${at + 1}`, onchange: pick },
      names.map((name) => el("option", { value: name }, name)),
      el("option", { value: "" }, "Another name…"),
    ),
    el(
      ".row.spread",
      iconButton("again", `Turn card ${at + 1} round`, () => turn(design), "quiet"),
      iconButton("close", `Remove card ${at + 1}`, remove, "quiet"),
    ),
  );
}

async function keep(despite) {
  const { deck, warnings } = await request("/api/decks", {
    name: box("deck-name").value,
    designs,
    despite_warnings: despite,
  });
  if (deck) {
    const next = el(".row", link("Start a game of Ruckus", "/new", "primary.big"));
    fill(
      box("teach"),
      el(
        ".felt.invitation",
        icon("check"),
        el("h2", `${deck} is learnt`),
        el("p", "It is kept for next time."),
        next,
      ),
    );
    live = false;
  } else {
    say(...warnings, "Remove one if they are the same design.");
    fill(
      box("keep"),
      button("Keep it anyway", () => attempt(() => keep(true), say)),
    );
  }
}

function show() {
  const faces = designs.filter((design) => design.name !== BACK).length;
  box("tally").textContent =
    `${counted(faces, "design")}${unused(BACK) ? ", and no back yet" : " and the back"}`;
  box("collected").hidden = !designs.length;
  fill(box("lessons"), designs.map(tile));
  fill(
    box("keep"),
    button([icon("check"), "Keep this deck"], () => attempt(() => keep(false), say), "primary.big"),
  );
}

function onNews(news) {
  if (!box("viewer") || (live && news.live)) return;
  live = Boolean(news.live);
  if (live) picture.show("Live", null, []);
  else
    picture.say(
      "No camera picture",
      `${news.trouble ?? ""} A photo taken with this device works too.`,
    );
  fill(
    box("take"),
    live &&
      button(
        [icon("eye"), "Add the cards on the table"],
        () => collect(request("/api/decks/cards", {})),
        "primary.big",
      ),
    photoButton(
      "Add from a photo",
      (file) => collect(sendPhoto("/api/decks/cards", file)),
      live ? "big" : "primary.big",
    ),
  );
}

followNews("/api/referee", onNews);
followPicture(picture.live, () => live);
