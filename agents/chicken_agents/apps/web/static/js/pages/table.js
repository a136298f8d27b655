// The page behind a seat's link.

import { get, ownToken, reassure } from "../connection.js";
import { $, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { tokensIn } from "../links.js";
import { options, tokensBeside } from "../memory.js";
import { guardPresses } from "../presses.js";
import { showOptions, watchSide } from "../table/panels.js";
import { Sitting } from "../table/sitting.js";

function isShortcut(event) {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  const isOff = event.key.length === 1 && !options().shortcuts;
  return !(isChord || isOff || event.repeat || event.defaultPrevented || $("dialog[open], :popover-open"));
}

/** The table as it stands or, after a reload during a round's count, from the move that ended the round. */
async function sitDown(path) {
  const [table, counting] = [await get(path), history.state?.counting];
  const news = counting && (await get(`${path}/news?after=${counting - 1}`));
  if (!news || news.log) return table;
  const last = news.frames[0].events.at(-1).number;
  return { ...table, ...news, log: table.log.filter(({ number }) => number <= last) };
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // after the Back button

start(async () => {
  const table = await sitDown(`/seats/${ownToken()}`);
  const game = GAMES[table.game];
  reassure("Your game is saved.");
  $("#title").textContent = game.title;
  $("#ask-hint").hidden = !table.coached;
  $("main").hidden = $("#about").hidden = false;
  if (table.study) $("#home").href = `/person/${table.study.person}`;

  guardPresses();
  watchSide();
  const sitting = new Sitting(ownToken(), table, tokensIn("shared"));
  const extras = () => [...table.extras, ...Object.keys(game.SWITCHES).filter((name) => options()[name])];
  const tokens = () => sitting.tokens.map((token, seat) => token || tokensBeside(ownToken())[seat]);
  $("#ask-hint").onclick = () => sitting.askHint();
  $("#open-rules").onclick = () => showRules(table.game, table.rules, { hints: table.coached, extras: extras() });
  $("#open-options").onclick = () => showOptions(game, table, tokens(), () => sitting.refresh());
  document.addEventListener("keydown", (event) => isShortcut(event) && sitting.press(event.key.toUpperCase()));
});
