// Talking to Railbird. A failed request throws an Error whose message is a sentence to show.

const PATIENCE_MS = 8000;
const DOUBLE_TAP_MS = 600;
const RESENDS = 2;
const STALE = 409;

/** GET, or POST if there is a body: FormData goes as it is, anything else as JSON. */
export async function request(url, body) {
  const json = body !== undefined && !(body instanceof FormData);
  let response, answer;
  try {
    response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      headers: json ? { "Content-Type": "application/json" } : {},
      body: json ? JSON.stringify(body) : body,
      signal: body instanceof FormData ? undefined : AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    throw new Error("Railbird cannot be reached. Check the Wi-Fi, and that it is still running.");
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

const watchers = [];
let shown = null;

/** The state that this screen is showing, or null before the first has come. */
export const current = () => shown;
export const watch = (watcher) => watchers.push(watcher);

/** Take a state from the server. The answer to a tap may come after newer news from the stream. */
export function receive(state, { pushed = false } = {}) {
  const sameGame = shown !== null && shown.game === state.game;
  if (sameGame && (pushed ? state.seen === shown.seen : state.seen <= shown.seen)) return shown;
  shown = state;
  watchers.forEach((watcher) => watcher(state));
  return state;
}

export const refresh = async () => receive(await request("/api/state?recent"));

let last = { what: "", at: 0, token: "" };

// The server counts each token once. A double tap reuses its token, as does a tap that is
// sent again because no answer came.
function tokenFor(what) {
  if (what !== last.what || performance.now() - last.at > DOUBLE_TAP_MS) {
    last = {
      what,
      at: performance.now(),
      token: crypto.getRandomValues(new Uint32Array(4)).join("-"),
    };
  }
  return last.token;
}

async function send(url, body, basis) {
  const { game, seen } = basis ?? shown ?? (await refresh());
  const tap = { ...body, game, seen, tap: tokenFor(JSON.stringify([url, body])) };
  for (let resends = 0; ; resends += 1) {
    try {
      return receive(await request(url, tap));
    } catch (error) {
      if (error.status === STALE) await refresh();
      if (error.status || resends === RESENDS) throw error;
    }
  }
}

/** `basis` is the state that the person was looking at when they decided; by default, `current()`. */
export const sendTap = (body, basis) => send("/api/taps", body, basis);
export const sendPlay = (play, basis) => sendTap({ action: "play", play }, basis);

/** With no setup, the same as last time. */
export const startGame = (setup) => send("/api/games", { setup });
export const resumeGame = (number) => send(`/api/games/${number}/resume`, {});

/** End the Rummy Rumble game on the table: `player` knocked or won; a hand for each seat. */
export const sendHands = (player, hands, basis) =>
  sendPlay({ kind: "hands", player, hands }, basis);

/** Cards as people type them, by their proper names. */
export const readCards = async (text) =>
  (await request(`/api/cards?${new URLSearchParams({ text })}`)).cards;
