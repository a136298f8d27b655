// The games. Each folder's game.js exports the same names, and all other code uses only those.

import * as chickenfoot from "./chickenfoot/game.js";
import * as dice from "./dice/game.js";
import { el, openDialog } from "./dom.js";

export const GAMES = { dice, chickenfoot };

export function showRules(game, rules) {
  const { title, explain, KEYS } = GAMES[game];
  const keys = [...KEYS, ["H", "asks for a hint"], ["Tab", "and Enter reach everything"]];
  openDialog(
    `How to play ${title}`,
    explain(rules),
    el("h3", "By keyboard"),
    el(
      "ul.keys",
      keys.map(([key, effect]) => el("li", el("kbd", key), ` ${effect}`)),
    ),
  );
}
