// The teaching aid: stand anywhere, choose a roll, and see where it can land.

import { request } from "./api.js";
import { boardPicture, dice, spaceName } from "./board.js";
import { choice } from "./controls.js";
import { attempt, badge, counted, el, fill } from "./dom.js";

const { boards } = await request("/api/boards");
const lesson = { board: boards[0], marker: "red", at: null, roll: 4 };

const change = (changes) => attempt(() => show({ ...Object.assign(lesson, changes) }));

async function show({ board, marker, at, roll }) {
  const query = new URLSearchParams({
    board: board.name,
    marker,
    ...(at && { at: spaceName(at) }),
  });
  const lit = (await request(`/api/landings?${query}`))[roll];
  const starts = Object.keys(board.starts).map((name) => [
    name,
    [badge({ name, marker: name }), el("span.unseen", name)],
  ]);
  fill(
    document.getElementById("learn"),
    el(
      ".felt.stack",
      el(
        ".row.spread",
        el(
          "p.prompt",
          { role: "status" },
          `From ${at ? spaceName(at) : "START"}, a ${roll} reaches ${counted(lit.length, "space")}.`,
        ),
        dice(roll, (next) => change({ roll: next })),
      ),
      boardPicture(board, {
        markers: [{ name: marker, marker, at }],
        lit,
        onSpace: (space) => change({ at: space }),
      }),
    ),
    el(
      ".row.spread",
      el(
        ".row",
        "Back to START",
        choice("Back to START", starts, marker, (next) => change({ marker: next, at: null })),
      ),
      el(
        ".row",
        "Board",
        choice(
          "Board",
          boards.map((each) => [each, each.name]),
          board,
          (next) => change({ board: next, at: null }),
        ),
      ),
    ),
  );
}

change({});
