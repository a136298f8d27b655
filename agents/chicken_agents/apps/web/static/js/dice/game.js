// Chicken Dice, as the pages use it.

import { el } from "../dom.js";
import { options } from "../memory.js";
import { counted, figure, listed } from "../words.js";
import { diceIn, smallDice, thrownIn } from "./pieces.js";
import { turnsIn } from "./turns.js";

export { Controls } from "./controls.js";
export { Felt } from "./felt.js";

export const title = "Chicken Dice";
export const tagline = "Keep what scores, push your luck, and steal a rival's turn.";
export const emblem = () => smallDice(["5", "C", "1"]);
export const suitedTo = () => ({});
export const pieces = (names) => smallDice(names.split(" "));

export const SWITCHES = { shots: "Count shots, for the drinking game" };
const countsShots = (table) => table.extras.includes("shots") || options().shots;

export const keys = (rules) => [
  ["1–6", `${rules.chicken_faces ? "and C " : ""}pick a die with that face`],
  ["A", "picks all that score, and Esc puts them back"],
  ["R", rules.steal ? "rolls, B banks, and S steals" : "rolls, and B banks"],
  rules.exact && ["X", "makes a keep that is a bust"],
];

export function goal(view, rules) {
  if (view.last_turns) return `Last turns! ${figure(Math.max(...view.scores))} to beat`;
  return `${rules.exact ? "Exactly" : "First to"} ${figure(rules.target)}`;
}

/** What a player's card shows under the score. */
export function standing(view, seat, table) {
  const reached = Math.min(view.scores[seat] / table.rules.target, 1);
  return [
    el("span.track", { "--reached": reached }),
    countsShots(table) && el("small", counted(view.shots[seat], "shot")),
  ];
}

export function pictured(move) {
  return move.startsWith("keep") ? ["keep ", smallDice(diceIn(move))] : move;
}

/** An event for the log, to follow a player's name; nothing if it is not shown. */
export function told(event, table) {
  const points = figure(event.points);
  switch (event.event) {
    case "roll":
      return ["rolls ", smallDice(thrownIn(event))];
    case "steal":
      return [`steals ${points} and rolls `, smallDice(thrownIn(event))];
    case "keep":
      return ["keeps ", smallDice(diceIn(event.move)), ` for ${points}`];
    case "bank":
      return el("b", `banks ${points}`);
    case "bust":
      return el("b.bad", event.points ? `busts and loses ${points}` : "busts");
    case "shot":
      return countsShots(table) && event.text;
    default:
      return event.text;
  }
}

const DWELL = { roll: 1000, steal: 1500, keep: 900, bonus: 1400, bank: 1300, bust: 1900 };

/** Milliseconds that it takes to follow these events. */
export const dwell = (events) => Math.max(0, ...events.map(({ event }) => DWELL[event] ?? 0));

export const isSetback = (events) => events.some(({ event }) => event === "bust");

/** Why a game with equal top scores has one winner. */
export function tie({ scores, winners: [winner] }, { players }) {
  const equals = players.filter((_, seat) => seat !== winner && scores[seat] === scores[winner]);
  if (!equals.length) return null;
  const others = listed(equals.map(({ name }) => name));
  return `${others} tied at ${figure(scores[winner])}, but ${players[winner].name} got there first.`;
}

/** One row for each time round the table. */
export function scorecard(log, { players }) {
  const rows = [];
  for (const { seat, stolen, end } of turnsIn(log).filter((turn) => turn.end)) {
    if (seat === 0) rows.push([rows.length + 1, ...players.map(() => "")]);
    const banked = [stolen > 0 && el("small", "stole "), figure(end.points)];
    rows.at(-1)[seat + 1] = end.event === "bank" ? banked : el("span.bad", "bust");
  }
  return { heading: "Turn", rows };
}

export const roundCount = () => null;
export const hands = () => null;
