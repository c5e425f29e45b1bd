// Each game's browser module, which is all that the shared scripts know of it.

/** @type {Map<string, GameModule<GameView>>} */
const modules = new Map();

/**
 * A game's `game.js` calls this. Its module is only ever given views of that game.
 * @template {GameView} View
 * @param {string} name
 * @param {GameModule<View>} module
 */
export function register(name, module) {
  modules.set(name, /** @type {any} */ (module));
}

export const allGames = () => [...modules];

/** @param {string} name */
export function gameNamed(name) {
  const module = modules.get(name);
  if (!module) throw new Error(`No script has registered the game ${name}.`);
  return module;
}

/** @param {GameView} state */
export const gameOf = (state) => gameNamed(state.setup.game);
