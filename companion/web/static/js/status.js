// The light on every page that says whether the camera is watching, and any notices.

import { followNews } from "./camera.js";
import { el, fill, icon } from "./dom.js";

const LIGHTS = {
  watching: ["eye", "Watching"],
  unsure: ["question", "Unsure"],
  lost: ["close", "Lost"],
  off: ["camera", "No camera"],
};

const watchers = [];
let latest = null;

export function watchStatus(watcher) {
  watchers.push(watcher);
  if (latest) watcher(latest);
}

followNews("/api/status", (news) => {
  latest = { light: "lost", why: news.trouble, notices: [], ...news };
  const [picture, word] = LIGHTS[latest.light];
  const light = document.getElementById("light");
  Object.assign(light, { className: `button light ${latest.light}`, title: latest.why });
  fill(light, icon(picture), el("span", word));
  fill(
    document.getElementById("notices"),
    latest.notices.map((notice) => el("p.notice", notice)),
  );
  watchers.forEach((watcher) => watcher(latest));
});
