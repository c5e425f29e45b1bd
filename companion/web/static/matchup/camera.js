// Follows the live camera by asking again and again, so that it holds none of the tab's streams.

import { request } from "../js/api.js";

const PICTURE_MS = 150;
const READING_MS = 400;
const PATIENCE_MS = 8000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** `onNews({trouble, sighting})` hears of changes, and `onPicture(blob)` of frames while `wanted()`. */
export function followCamera(onNews, wanted, onPicture) {
  let news = null;

  async function repeat(ms, job) {
    for (;;) {
      if (!document.hidden) await job();
      await pause(ms);
    }
  }

  repeat(READING_MS, async () => {
    const next = await request("/api/camera").catch((error) => ({ trouble: error.message, sighting: null }));
    if (JSON.stringify(next) === JSON.stringify(news)) return;
    news = next;
    onNews(news);
  });

  repeat(PICTURE_MS, async () => {
    if (!wanted() || !news || (news.trouble && !news.sighting)) return;
    try {
      const response = await fetch("/api/camera/picture", { signal: AbortSignal.timeout(PATIENCE_MS) });
      const blob = await response.blob();
      if (response.ok && wanted()) onPicture(blob);
    } catch {
      // The other loop says what is wrong.
    }
  });
}

export function readPhoto(file) {
  const form = new FormData();
  form.append("photo", file);
  return request("/api/matchup/photo", form);
}
