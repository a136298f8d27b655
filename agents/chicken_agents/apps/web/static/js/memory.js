// What this browser remembers: options, the last set-up, and links to its games. The games live on the server.

const MOST_GAMES = 12;
const OPTIONS = { pace: "normal", shots: false, numerals: false, shortcuts: true };
const unsaved = {}; // for a browser that blocks storage

export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`chicken.${key}`)) ?? unsaved[key] ?? otherwise;
  } catch {
    return unsaved[key] ?? otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`chicken.${key}`, JSON.stringify(value));
  } catch {
    unsaved[key] = value;
  }
}

export const options = () => ({ ...OPTIONS, ...recall("options", {}) });

export function rememberGame(game) {
  const others = recall("games", []).filter(({ link }) => link !== game.link);
  remember("games", [game, ...others].slice(0, MOST_GAMES));
}
