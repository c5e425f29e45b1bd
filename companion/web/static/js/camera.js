// Follows the live camera by asking again and again, so that it holds none of the tab's streams.

import { request } from "./api.js";
import { el, icon } from "./dom.js";

const PICTURE_MS = 150;
const SMALL_PICTURE_MS = 500;
const READING_MS = 400;
const PATIENCE_MS = 8000;
const MOST_PHOTO_BYTES = 60e6;

async function repeat(pause, wanted, job) {
  for (;;) {
    if (wanted() && !document.hidden) await job();
    await new Promise((resolve) => setTimeout(resolve, pause()));
  }
}

/** `onNews` hears whenever what `url` says changes. Lost contact comes as `{trouble}`. */
export function followNews(url, onNews, wanted = () => true) {
  let last = "";
  repeat(
    () => READING_MS,
    wanted,
    async () => {
      const news = await request(url).catch((error) => ({ trouble: error.message }));
      if (JSON.stringify(news) === last) return;
      last = JSON.stringify(news);
      onNews(news);
    },
  );
}

export function followPicture(onPicture, wanted, small = () => false) {
  const pause = () => (small() ? SMALL_PICTURE_MS : PICTURE_MS);
  repeat(pause, wanted, async () => {
    try {
      const response = await fetch(`/api/camera/picture${small() ? "?small" : ""}`, {
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      const blob = await response.blob();
      if (response.ok && wanted()) onPicture(blob);
    } catch {
      // The news says what is wrong.
    }
  });
}

/** A file input opens the tablet's camera over plain HTTP, which getUserMedia will not. */
export function photoButton(label, onPhoto, look = "") {
  const onchange = ({ target }) => {
    if (target.files[0]) onPhoto(target.files[0]);
    target.value = ""; // so that the same file can be chosen again
  };
  return el(
    `label.button.${look}`,
    icon("camera"),
    label,
    el("input.unseen", { type: "file", accept: "image/*,.heic,.heif", onchange }),
  );
}

export async function sendPhoto(url, file) {
  if (file.size > MOST_PHOTO_BYTES)
    throw new Error(`That photo is too big: the limit is ${MOST_PHOTO_BYTES / 1e6} MB.`);
  const form = new FormData();
  form.append("photo", file);
  return request(url, form);
}
