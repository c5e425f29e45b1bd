// Describing a board by painting its squares.

import { request } from "../js/api.js";
import { choice, field, stepper } from "../js/controls.js";
import { attempt, button, el, fill } from "../js/dom.js";

const CARDS = 54;
const LONGEST_SIDE = 20;
const NOTHING = ".";
// A board file's letter: what it is called, how it is drawn, and its look.
const PAINTS = {
  o: ["Card space", "", "plain"],
  x: ["Red space", "×", "reddish"],
  "*": ["GO AGAIN", "GO", "again"],
  r: ["Red START", "R", "start.red"],
  b: ["Blue START", "B", "start.blue"],
  g: ["Green START", "G", "start.green"],
  y: ["Yellow START", "Y", "start.yellow"],
  [NOTHING]: ["Nothing", "", "nothing"],
};

const page = document.getElementById("describe");
const squares = page.dataset.rows.split(" ").map((row) => [...row]);
const size = { rows: squares.length, columns: squares[0].length };
const [grid, tally] = [el(".painting"), el("span.soft")];
const problem = el("p.problem", { role: "alert" });
const name = el("input", { value: "Our board", maxlength: 40 });
let paint = "o";

// Squares outside the size are kept, so that a slip of the stepper loses nothing.
const shown = () =>
  Array.from({ length: size.rows }, (_, row) =>
    Array.from({ length: size.columns }, (_, column) => squares[row]?.[column] ?? NOTHING),
  );

function put(row, column) {
  if (paint === "*")
    squares.forEach((line) => line.forEach((letter, at) => letter === "*" && (line[at] = "o")));
  (squares[row] ??= [])[column] = paint;
  show();
}

function show() {
  const square = (letter, row, column) => {
    const [called, text, look] = PAINTS[letter];
    return el(
      `button.${look}`,
      {
        type: "button",
        "aria-label": `Row ${row + 1}, column ${column + 1}: ${called}`,
        onclick: () => put(row, column),
      },
      text,
    );
  };
  grid.style.setProperty("--columns", size.columns);
  fill(
    grid,
    shown().map((line, row) => line.map((letter, column) => square(letter, row, column))),
  );
  const spaces = shown()
    .flat()
    .filter((letter) => "ox".includes(letter)).length;
  tally.textContent = `${spaces} card spaces; the deck needs ${CARDS}.`;
}

const resize = (side) => (value) => {
  size[side] = Math.min(LONGEST_SIDE, Math.max(1, Math.round(value) || 1));
  show();
};

async function keep() {
  const board = await request("/api/boards", {
    name: name.value,
    rows: shown().map((line) => line.join("")),
  });
  location.assign(`/new?${new URLSearchParams({ board: board.name })}`);
}

const limits = { least: 1, most: LONGEST_SIDE };
fill(
  page,
  el(
    ".row",
    field("Rows", stepper("Rows", size.rows, resize("rows"), limits)),
    field("Columns", stepper("Columns", size.columns, resize("columns"), limits)),
  ),
  choice(
    "Paint with",
    Object.entries(PAINTS).map(([letter, [called]]) => [letter, called]),
    paint,
    (letter) => (paint = letter),
  ),
  el(".felt.easel", grid),
  el(
    ".row.spread",
    tally,
    el("label.row", "Its name", name),
    button(
      "Keep this board",
      () => attempt(keep, (sentence) => (problem.textContent = sentence)),
      "primary.big",
    ),
  ),
  problem,
);
show();
