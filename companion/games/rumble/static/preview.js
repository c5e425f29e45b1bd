// The live picture on the first page, with the cards that are recognised in it.

import { followNews, followPicture } from "/static/js/camera.js";
import { el } from "/static/js/dom.js";
import { viewer } from "/static/js/viewer.js";

/** It stays hidden until there is a picture. */
export const preview = el("a.preview", {
  href: "/matchup",
  hidden: true,
  "aria-label": "The live picture",
});
const picture = viewer(preview);

followNews(
  "/api/camera",
  (/** @type {News<CameraNews>} */ { sighting }) => {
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
