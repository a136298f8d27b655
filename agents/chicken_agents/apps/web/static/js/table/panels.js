// What surrounds the felt: the players, the scorecard, the log, and the options.

import { $, el, fill, openDialog, signScrolling } from "../dom.js";
import { seatLinks } from "../links.js";
import { options, remember } from "../memory.js";
import { avatar, colourOf, named } from "../people.js";
import { figure } from "../words.js";

export const PACES = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };
const LOG_LINES = 400;
const SPOKEN_LINES = 10;

const toEnd = (node) => (node.scrollTop = node.scrollHeight);

/** `own` is the seat of whoever has this screen to themselves. */
export function showPlayers(game, table, view, own) {
  const cards = table.players.map((player, seat) => {
    const role = seat === own ? "you" : (player.agent ?? (player.human ? "" : "computer"));
    return el(
      "li",
      {
        "--seat": colourOf(seat),
        "aria-current": seat === view.to_move && "true",
        is: { winner: view.winners.includes(seat) },
      },
      avatar(player, seat),
      el("span.who", el("bdi", player.name), " ", el("small", role)),
      el("strong.score", figure(view.scores[seat])),
      el("span.standing", game.standing(view, seat, table)),
    );
  });
  fill($("#players"), cards);
  $("#players").classList.toggle("crowded", cards.length > 2);
  document.body.style.setProperty("--seats", cards.length);
  document.body.style.setProperty("--abreast", cards.length > 4 ? Math.ceil(cards.length / 2) : cards.length);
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
    const words = game.told(event, table);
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

export const hush = () => fill($("#spoken"));

export function announce(game, table, events) {
  for (const line of linesOf(game, table, events)) say(...line.childNodes);
}

export function watchSide() {
  for (const box of [$("#log"), signScrolling($("#scorecard"))]) new ResizeObserver(() => toEnd(box)).observe(box);
}

/** `tokens` are those that this browser knows, by seat. */
export function showOptions(game, table, tokens, onChange) {
  const set = (name, value) => {
    remember("options", { ...options(), [name]: value });
    onChange();
  };
  const toggle = ([name, label]) => {
    const isFixed = table.extras.includes(name); // chosen in the lobby, for every seat
    const onchange = ({ target }) => set(name, target.checked);
    const box = el("input", { type: "checkbox", checked: isFixed || options()[name], disabled: isFixed, onchange });
    return el("label.option", label, box);
  };
  const paces = Object.keys(PACES).map((pace) => el("option", { selected: pace === options().pace }, pace));
  const names = table.players.map(({ name }) => name);
  const links = () => openDialog("Links to this table", seatLinks(names, tokens));
  openDialog(
    "Options",
    el(
      "label.option",
      "Pace of the others' moves",
      el("select", { onchange: ({ target }) => set("pace", target.value) }, paces),
    ),
    Object.entries({ ...game.SWITCHES, shortcuts: "Single-key shortcuts" }).map(toggle),
    el("button", { onclick: links }, "Links to this table"),
  );
}
