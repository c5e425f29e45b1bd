// Teaching a deck: collect a picture of each design, name them, and keep them.

import { request } from "/static/js/api.js";
import { followNews, followPicture, photoButton, sendPhoto } from "/static/js/camera.js";
import { catalogue } from "/static/js/catalogue.js";
import {
  attempt,
  button,
  byId,
  el,
  fill,
  icon,
  iconButton,
  link,
  counted,
} from "/static/js/dom.js";
import { viewer } from "/static/js/viewer.js";

const BACK = "Back";
const offered = [...byId("names").querySelectorAll("option")]
  .map((option) => option.value)
  .filter((name) => name !== BACK);
const picture = viewer(byId("viewer"));
/** @typedef {{picture: string, name: string}} Design */
/** @type {Design[]} */
const designs = [];
let live = false;

/** @param {...string} sentences */
const say = (...sentences) =>
  fill(
    byId("notes"),
    sentences.map((sentence) => el("p.notice", sentence)),
  );
/** @param {string} name */
const unused = (name) => designs.every((design) => design.name !== name);

/** @param {Promise<CardPictures>} found */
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

/** @param {Design} design */
async function turn(design) {
  const image = el("img", { src: design.picture });
  await image.decode();
  const canvas = el("canvas", { width: image.width, height: image.height });
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(-1, -1);
  pen.drawImage(image, -image.width, -image.height);
  design.picture = canvas.toDataURL("image/jpeg", 0.95);
  show();
}

/**
 * Choosing a name that another design has swaps the two.
 * @param {Design} design
 * @param {string} name
 */
function rename(design, name) {
  const other = designs.find((each) => each.name === name);
  if (other) other.name = design.name;
  design.name = name;
  show();
}

/** @param {Design} design @param {number} at */
function tile(design, at) {
  const names = [...new Set([design.name, ...offered, BACK])];
  /** @param {{target: HTMLSelectElement}} event */
  const pick = ({ target }) => {
    if (target.value) return rename(design, target.value);
    const typed = el("input", {
      "aria-label": `Name of card ${at + 1}`,
      maxlength: catalogue.longest_name,
      value: design.name,
      oninput: (event) => (design.name = event.target.value),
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

/** @param {boolean} despite */
async function keep(despite) {
  /** @type {DeckLearnt} */
  const { deck, warnings } = await request("/api/decks", {
    name: /** @type {HTMLInputElement} */ (byId("deck-name")).value,
    designs,
    despite_warnings: despite,
  });
  if (deck) {
    const next = el(".row", link("Start a game of Ruckus", "/new", "primary.big"));
    fill(
      byId("teach"),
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
      byId("keep"),
      button("Keep it anyway", () => attempt(() => keep(true), say)),
    );
  }
}

function show() {
  const faces = designs.filter((design) => design.name !== BACK).length;
  byId("tally").textContent =
    `${counted(faces, "design")}${unused(BACK) ? ", and no back yet" : " and the back"}`;
  byId("collected").hidden = !designs.length;
  fill(byId("lessons"), designs.map(tile));
  fill(
    byId("keep"),
    button([icon("check"), "Keep this deck"], () => attempt(() => keep(false), say), "primary.big"),
  );
}

/** @param {News<RefereeView>} news */
function onNews(news) {
  if (!document.getElementById("viewer") || (live && news.live)) return;
  live = Boolean(news.live);
  if (live) picture.show("Live", null, []);
  else
    picture.say(
      "No camera picture",
      `${news.trouble ?? ""} A photo taken with this device works too.`,
    );
  fill(
    byId("take"),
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
