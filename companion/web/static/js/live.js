// One event stream a tab, closed while the tab is hidden and reopened whenever it falls silent.

import { receive, refresh } from "./api.js";

const SILENCE_MS = 8000; // the server sends a heartbeat every three seconds
const RETRY_MS = 1000;
const LOCKED_OUT = 401;

/**
 * `onContact` is told whether Railbird can be reached.
 * @param {(inContact: boolean) => unknown} onContact
 */
export function follow(onContact) {
  /** @type {EventSource | undefined} */
  let stream;
  /** @type {number | undefined} */
  let timer;

  function hangUp() {
    stream?.close();
    clearTimeout(timer);
  }

  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE_MS);
  }

  function heard() {
    onContact(true);
    expectNews();
  }

  async function lost() {
    hangUp();
    timer = setTimeout(connect, RETRY_MS);
    try {
      await refresh(); // also keeps a screen going when every stream is taken
      onContact(true);
    } catch (error) {
      if (error.status === LOCKED_OUT) location.reload();
      onContact(false);
    }
  }

  function connect() {
    hangUp();
    if (document.hidden) return;
    stream = new EventSource("/api/stream");
    stream.addEventListener("state", (message) => {
      receive(JSON.parse(message.data), { pushed: true });
      heard();
    });
    stream.addEventListener("beat", heard);
    stream.addEventListener("error", lost);
    expectNews();
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  addEventListener("pagehide", hangUp);
  connect();
}
