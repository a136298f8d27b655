// What this browser remembers: options, the last set-up, and links to its games. The games live on the server.

const MOST_GAMES = 20;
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

const holds = (game, token) => token && (game.link.includes(token) || game.tokens?.includes(token));

/** The tokens that this browser knows of the game with this one, by seat. It knows them all if it laid the table. */
export const tokensBeside = (token) => recall("games", []).find((game) => holds(game, token))?.tokens ?? [];

/** Keeps one entry for a game, however many of its seats are opened here. `tokens` are by seat, and may have gaps. */
export function rememberGame({ tokens, ...game }) {
  const games = recall("games", []);
  const isSame = (other) => (game.id && other.id === game.id) || tokens.some((token) => holds(other, token));
  const known = games.find(isSame);
  tokens = game.names.map((_, seat) => tokens[seat] || known?.tokens?.[seat] || "");
  const entry = { ...known, ...game, tokens, when: Date.now() };
  remember("games", [entry, ...games.filter((other) => !isSame(other))].slice(0, MOST_GAMES));
}
