// The page behind a seat's link.

import { get, ownToken } from "../connection.js";
import { $, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { options } from "../memory.js";
import { showOptions, watchSide } from "../table/panels.js";
import { Sitting } from "../table/sitting.js";

function isShortcut(event) {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  const isOff = event.key.length === 1 && !options().shortcuts;
  return !(isChord || isOff || event.repeat || event.defaultPrevented || $("dialog[open]"));
}

start(async () => {
  const table = await get(`/seats/${ownToken()}`);
  $("#title").textContent = GAMES[table.game].title;
  $("#ask-hint").hidden = !table.coached;
  $("main").dataset.game = table.game;
  $("main").hidden = false;
  if (table.study) $("#home").href = `/person/${table.study.person}`;

  const shared = location.hash.match(/^#shared=([\w,-]+)$/)?.[1].split(",") ?? [];
  const sitting = new Sitting(ownToken(), table, shared);
  watchSide();
  $("#ask-hint").onclick = () => sitting.askHint();
  $("#open-rules").onclick = () => showRules(table.game, table.rules);
  $("#open-options").onclick = () => showOptions(table, () => sitting.refresh());
  document.addEventListener("keydown", (event) => isShortcut(event) && sitting.press(event.key.toUpperCase()));
});
