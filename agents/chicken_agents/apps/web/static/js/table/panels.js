// What surrounds the felt: the players, the scorecard, the log, a hint, and the options.

import { $, el, fill, openDialog } from "../dom.js";
import { options, remember } from "../memory.js";
import { avatar, colourOf, named } from "../people.js";
import { figure, howJudged, percent } from "../words.js";

export const PACES = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };
const LOG_LINES = 400;
const HINT_LINES = 4;
const SPOKEN_LINES = 10;

const toEnd = (node) => (node.scrollTop = node.scrollHeight);

/** `acting` is the seat whose move is on the table. */
export function showPlayers(game, table, view, acting) {
  const cards = table.players.map((player, seat) => {
    const role = seat === table.seat ? "you" : (player.agent ?? (player.human ? "" : "computer"));
    return el(
      "li",
      {
        "--seat": colourOf(seat),
        "aria-current": seat === acting && "true",
        is: { winner: view.winners.includes(seat) },
      },
      avatar(player, seat),
      el("span.who", el("bdi", player.name), " ", el("small", role)),
      el("strong.score", figure(view.scores[seat])),
      el("span.standing", game.standing(view, seat, table.rules)),
    );
  });
  fill($("#players"), cards);
  $("#players").classList.toggle("crowded", cards.length > 2);
}

export function showScorecard(game, table, view, log) {
  const { heading, rows } = game.scorecard(log, table);
  const row = ([first, ...cells]) =>
    el(
      "tr",
      el("th", { scope: "row" }, first),
      cells.map((cell) => el("td", cell)),
    );
  const names = table.players.map((player, seat) =>
    table.players.length > 3 ? [avatar(player, seat), el("span.unseen", player.name)] : named(table.players, seat),
  );
  const head = el(
    "tr",
    [heading, ...names].map((text) => el("th", { scope: "col" }, text)),
  );
  fill(
    $("#scorecard"),
    el("table", el("thead", head), el("tbody", rows.map(row)), el("tfoot", row(["Total", ...view.scores.map(figure)]))),
  );
  toEnd($("#scorecard"));
}

/** The lines for these events. */
export function linesOf(game, table, events) {
  return events.flatMap((event) => {
    const words = game.told(event);
    return words ? el("li", named(table.players, event.seat), " ", words) : [];
  });
}

function append(list, lines, most) {
  list.append(...lines.slice(-most));
  while (list.children.length > most) list.firstChild.remove();
}

export function addToLog(game, table, events) {
  append($("#log"), linesOf(game, table, events.slice(-LOG_LINES)), LOG_LINES);
  toEnd($("#log"));
}

/** Tells a screen reader, since a phone keeps the log out of sight. */
export const say = (...words) => append($("#spoken"), [el("p", words)], SPOKEN_LINES);

export function announce(game, table, events) {
  for (const line of linesOf(game, table, events)) say(...line.childNodes);
}

export function watchSide() {
  $("#side").addEventListener("toggle", () => [$("#log"), $("#scorecard")].forEach(toEnd));
}

export function explainSlowHint() {
  $("#hint").hidden = false;
  fill($("#hint"), el("p.slow", "Still thinking. New rules can take the coach a minute or more, but only once."));
}

export function showHint(game, advice) {
  const rows = advice.moves
    .slice(0, HINT_LINES)
    .map(({ move, then, win_chance, worse }, place) =>
      el(
        "li",
        el("span", game.pictured(move), then && `, ${then}`),
        el("small", place > 0 && !worse && (advice.exact ? "as good" : "too close to call")),
        el("b", percent(win_chance)),
      ),
    );
  const close = el("button.quiet", { onclick: () => ($("#hint").hidden = true) }, "Hide");
  $("#hint").hidden = false;
  fill($("#hint"), el("ol", rows), el("div.heading", el("p.note", `Chance to win. ${howJudged(advice)}`), close));
}

export function showOptions(table, onChange) {
  const set = (name, value) => {
    remember("options", { ...options(), [name]: value });
    onChange();
  };
  const toggle = (name, label) =>
    el(
      "label.option",
      label,
      el("input", { type: "checkbox", checked: options()[name], onchange: ({ target }) => set(name, target.checked) }),
    );
  const paces = Object.keys(PACES).map((pace) => el("option", { selected: pace === options().pace }, pace));
  openDialog(
    "Options",
    el(
      "label.option",
      "Pace of the others' moves",
      el("select", { onchange: ({ target }) => set("pace", target.value) }, paces),
    ),
    table.game === "dice"
      ? toggle("shots", "Count shots, for the drinking game")
      : toggle("numerals", "Numerals in place of pips"),
    toggle("shortcuts", "Single-key shortcuts"),
  );
}
