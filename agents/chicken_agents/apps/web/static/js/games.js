// The games. Each folder's game.js exports the same names, and all other code uses only those.

import * as chickenfoot from "./chickenfoot/game.js";
import { post } from "./connection.js";
import * as dice from "./dice/game.js";
import { el, fill, openDialog } from "./dom.js";

export const GAMES = { dice, chickenfoot };

/** The server words every rule in force. `extras` are what the table plays with besides, such as shots. */
export async function showRules(name, rules, { hints = true, extras = [] } = {}) {
  const game = GAMES[name];
  const keys = [...game.keys(rules), hints && ["H", "asks for a hint"], ["Tab", "and Enter reach everything"]];
  const place = el("div.rules", el("p", "Fetching the rules…"));
  openDialog(
    `How to play ${game.title}`,
    place,
    el("h3", "By keyboard"),
    el(
      "ul.keys",
      keys.filter(Boolean).map(([key, effect]) => el("li", el("kbd", key), ` ${effect}`)),
    ),
  );
  const { explanation } = await post("/explanation", { game: name, rules });
  const stated = explanation.filter(({ extra }) => !extra || extras.includes(extra));
  const sentences = stated.filter(({ example }) => !example).map(({ text }) => el("li", text));
  const examples = stated
    .filter(({ example }) => example)
    .map(({ text, example }) => el("tr", el("td", game.pieces(example)), el("td", text)));
  fill(place, el("ul", sentences), examples.length > 0 && [el("h3", "What scores"), el("table.scoring", examples)]);
}
