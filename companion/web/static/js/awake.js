// Keeps the screen on. The wake lock needs HTTPS or localhost, so a tablet on the home network
// plays a tiny silent film instead, which browsers allow only after a first touch.

const REWIND_AFTER_SECONDS = 1;

/** @type {HTMLVideoElement | undefined} */
let film;

function lockAwake() {
  // A refusal, in battery saver say, only means that the screen may dim.
  if (!document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

function filmAwake() {
  film ??= makeFilm();
  if (film.paused) film.play().catch(() => {});
}

function makeFilm() {
  const video = document.createElement("video");
  Object.assign(video, { id: "awake", className: "unseen", playsInline: true });
  video.src = "/static/awake.mp4";
  // Safari lets the screen sleep during a muted or looping film, so this one is rewound instead.
  video.addEventListener("timeupdate", () => {
    if (video.currentTime > REWIND_AFTER_SECONDS) video.currentTime = 0;
  });
  document.body.append(video);
  return video;
}

if (navigator.wakeLock) {
  lockAwake();
  addEventListener("click", lockAwake, { once: true });
  document.addEventListener("visibilitychange", lockAwake);
} else {
  addEventListener("click", filmAwake);
}
