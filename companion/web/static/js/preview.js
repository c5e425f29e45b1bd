// The live picture on the first page, with the cards that are recognised in it.

import { followNews, followPicture } from "./camera.js";
import { el } from "./dom.js";
import { viewer } from "./viewer.js";

/** It stays hidden until there is a picture. */
export const preview = el("a.preview", {
  href: "/matchup",
  hidden: true,
  "aria-label": "The live picture",
});
const picture = viewer(preview);

followNews(
  "/api/camera",
  ({ sighting }) => {
    preview.hidden = !sighting;
    const cards = (sighting?.seatings[0] ?? []).flatMap((hand) => hand.cards);
    picture.show(
      "Live",
      sighting,
      cards.map((card) => ({ ...card, look: "loose" })),
    );
  },
  () => preview.isConnected,
);
followPicture(picture.live, () => preview.isConnected && !preview.hidden);
