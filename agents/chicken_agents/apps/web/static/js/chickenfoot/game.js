// Chickenfoot, as the pages use it.

import { el } from "../dom.js";
import { named } from "../people.js";
import { counted, figure } from "../words.js";
import { owedIn, smallTile } from "./pieces.js";

export { Controls } from "./controls.js";
export { Felt } from "./felt.js";

export const title = "Chickenfoot";
export const tagline = "Match the ends, feed every double three toes, and shed your pips.";
export const emblem = () => ["4-4", "4-6", "4-2", "4-3"].map(smallTile);

export const pieces = (names) => names.split(" ").map(smallTile);

export const SWITCHES = { numerals: "Numerals in place of pips" };

export const keys = () => [
  ["Arrows", "move among the tiles that fit"],
  ["Enter", "plays one, and Esc puts it back"],
  ["D", "draws, and P passes"],
];

/** Rules that a table of this size needs: a set with enough tiles. */
export const suitedTo = (players) => (players > 4 ? { max_pip: players > 6 ? 12 : 9 } : {});

export const goal = (view, rules) => `Round ${rules.max_pip + 1 - view.double} of ${rules.rounds}, low wins`;

const MOST_BACKS = 10;

export function standing(view, seat) {
  const size = view.hand_sizes[seat];
  const backs = Array.from({ length: Math.min(size, MOST_BACKS) }, () => el("i"));
  return [el("span.backs", backs), el("small", counted(size, "tile"))];
}

export function pictured(move) {
  return move.startsWith("play") ? ["play ", smallTile(move.slice(5)), ` on the ${parseInt(move.slice(5))}`] : move;
}

export function told(event) {
  if (event.event === "play") return ["plays ", smallTile(event.move.slice(5))];
  return event.move ? event.text : el("b", event.text);
}

export const dwell = (events) => (events.some(({ event }) => event === "play") ? 1000 : 800);

export const isSetback = () => false;

export const tie = ({ winners }) => winners.length > 1 && "Equal totals share the win.";

function whyBlocked(view) {
  const owed = owedIn(view);
  if (!owed) return "The boneyard is empty, and no tile in any hand fits an open end.";
  const double = `${owed.pip}-${owed.pip}`;
  return `The ${double} still needs ${counted(owed.tiles, "tile")}, and nobody has a ${owed.pip}. Nothing else may be played first.`;
}

export function scorecard(log) {
  const rounds = log.filter((event) => event.round).map((event) => event.round);
  return { heading: "Round", rows: rounds.map(({ double, points }) => [`${double}-${double}`, ...points.map(figure)]) };
}

/** The count of a round that these events ended: a heading, and each seat's tiles and points. */
export function roundCount(view, events, { players, rules }) {
  const round = events.find((event) => event.round)?.round;
  if (!round) return null;
  const rows = round.hands.map((hand, seat) =>
    el(
      "tr",
      el("th", { scope: "row" }, named(players, seat)),
      el("td.left", hand.length ? hand.map(smallTile) : "none"),
      el("td", `+${round.points[seat]}`),
      el("td", el("b", figure(view.scores[seat]))),
    ),
  );
  const head = el(
    "tr",
    ["Player", "Tiles left", "Points", "Total"].map((text) => el("th", { scope: "col" }, text)),
  );
  const hasBlank = rules.double_blank > 0 && round.hands.flat().includes("0-0");
  return {
    heading: round.seat === null ? "Blocked: nobody can play" : [el("bdi", players[round.seat].name), " goes out"],
    count: [
      round.seat === null && el("p.why", whyBlocked(view)),
      hasBlank && el("p.why", `The 0-0 counts ${rules.double_blank}.`),
      el("table.count", el("thead", head), el("tbody", rows)),
    ],
  };
}

/** Every hand, for a replay. */
export function hands(view, { players }) {
  return view.hands.map((hand, seat) => el("p.shown-hand", named(players, seat), hand.map(smallTile)));
}
