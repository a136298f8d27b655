// Chicken Dice, as the pages use it.

import { el } from "../dom.js";
import { options } from "../memory.js";
import { counted, figure } from "../words.js";
import { diceIn, smallDice, thrownIn } from "./pieces.js";
import { turnsIn } from "./turns.js";

export { Controls } from "./controls.js";
export { Felt } from "./felt.js";
export { explain, KEYS, LABELS } from "./rules.js";

export const title = "Chicken Dice";
export const tagline = "Keep what scores, push your luck, and steal a rival's turn.";
export const emblem = () => smallDice(["5", "C", "1"]);
export const suitedTo = () => ({});

export function goal(view, rules) {
  if (view.last_turns) return `Last turns! ${figure(Math.max(...view.scores))} to beat`;
  return `${rules.exact ? "Exactly" : "First to"} ${figure(rules.target)}`;
}

/** What a player's card shows under the score. */
export function standing(view, seat, rules) {
  const reached = Math.min(view.scores[seat] / rules.target, 1);
  return [
    el("span.track", { "--reached": reached }),
    options().shots && el("small", counted(view.shots[seat], "shot")),
  ];
}

export function pictured(move) {
  return move.startsWith("keep") ? ["keep ", smallDice(diceIn(move))] : move;
}

/** An event for the log, to follow a player's name; nothing if it is not shown. */
export function told(event) {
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
      return options().shots && event.text;
    default:
      return event.text;
  }
}

const DWELL = { roll: 1000, steal: 1500, keep: 900, bonus: 1400, bank: 1300, bust: 1900 };

/** Milliseconds that it takes to follow these events. */
export const dwell = (events) => Math.max(0, ...events.map(({ event }) => DWELL[event] ?? 0));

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
