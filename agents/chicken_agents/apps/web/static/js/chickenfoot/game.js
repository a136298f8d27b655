// Chickenfoot, as the pages use it.

import { el } from "../dom.js";
import { named } from "../people.js";
import { counted, figure } from "../words.js";
import { smallTile } from "./pieces.js";

export { Controls } from "./controls.js";
export { Felt } from "./felt.js";
export { explain, KEYS, LABELS } from "./rules.js";

export const title = "Chickenfoot";
export const tagline = "Match the ends, feed every double three toes, and shed your pips.";
export const emblem = () => ["4-4", "4-6", "4-2", "4-3"].map(smallTile);

/** Rules that a table of this size needs: a set with enough tiles. */
export const suitedTo = (players) => (players > 4 ? { max_pip: players > 6 ? 12 : 9 } : {});

export const goal = (view, rules) => `Round ${rules.max_pip + 1 - view.double} of ${rules.rounds}, low wins`;

const MOST_BACKS = 10;

export function standing(view, seat) {
  const size = view.hand_sizes[seat];
  const backs = Array.from({ length: Math.min(size, MOST_BACKS) }, () => el("i"));
  return [el("span.backs", backs), el("small", counted(size, "tile"))];
}

export const pictured = (move) => (move.startsWith("play") ? ["play ", smallTile(move.slice(5))] : move);

export function told(event) {
  if (event.event === "play") return ["plays ", smallTile(event.move.slice(5))];
  return event.move ? event.text : el("b", event.text);
}

export const dwell = (events) => (events.some(({ event }) => event === "play") ? 1000 : 800);

export function scorecard(log) {
  const rounds = log.filter((event) => event.round).map((event) => event.round);
  return { heading: "Round", rows: rounds.map(({ double, points }) => [`${double}-${double}`, ...points.map(figure)]) };
}

/** The count of a round that these events ended: a heading, and each seat's tiles and points. */
export function roundCount(view, events, { players }) {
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
    ["Player", "Tiles left", "Pips", "Total"].map((text) => el("th", { scope: "col" }, text)),
  );
  return {
    heading: round.seat === null ? "Blocked: nobody can play" : [el("bdi", players[round.seat].name), " goes out"],
    count: el("table.count", el("thead", head), el("tbody", rows)),
  };
}

/** Every hand, for a replay. */
export function hands(view, { players }) {
  return view.hands.map((hand, seat) => el("p.shown-hand", named(players, seat), hand.map(smallTile)));
}
