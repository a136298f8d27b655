// A review in words: luck apart from skill, and what each move cost.

import { el } from "../dom.js";
import { named } from "../people.js";
import { counted, percent } from "../words.js";

const signed = (chance) => `${chance < 0 ? "−" : "+"}${percent(Math.abs(chance))}`;

const small = (chance) => (0 < chance && chance < 0.0005 ? "less than 0.1%" : percent(chance));

/** A loss, with the reach of its 95% interval if it is an estimate. */
const cost = ({ loss, error }) => small(loss) + (error ? ` ± ${small(1.96 * error)}` : "");

/** How a seat got from its chance at the start to its result, as bars that each start where the last one ended. */
export function ledger(review, seat) {
  const own = review.seats[seat];
  const start = review.start[seat];
  const fromRivals = own.adjusted - start + own.loss;
  const steps = [
    ["At the start", 0, start, percent(start), "total"],
    ["Own slips", start, start - own.loss, signed(-own.loss || 0), "down"],
    ["Rivals' slips", start - own.loss, own.adjusted, signed(fromRivals), "up"],
    ["Without luck", 0, own.adjusted, percent(own.adjusted), "total"],
    own.luck !== null && ["Luck", own.adjusted, own.adjusted + own.luck, signed(own.luck), "luck"],
    own.result !== null && ["Result", 0, own.result, { 0: "lost", 1: "won" }[own.result] ?? "shared", "total"],
  ].filter(Boolean);
  // Luck hands back chances that can be given away again, so the bars may reach past 0 and 100%.
  const [lowest, highest] = [Math.min(0, start - own.loss), Math.max(1, own.adjusted)];
  const within = (chance) => (chance - lowest) / (highest - lowest);
  const rows = steps.map(([label, from, to, text, kind]) => {
    const bar = el("i", { "--from": within(Math.min(from, to)), "--to": within(Math.max(from, to)) });
    return el(`tr.${kind}`, el("th", { scope: "row" }, label), el("td.span", bar), el("td", text));
  });
  const choices = `${counted(own.unforced, "choice")} gave away ${cost(own)}, or ${percent(own.loss_per_move, 2)} each.`;
  const beyond = own.loss > start && " Chances that come back can be given away again, so slips can add up to more.";
  return [el("table.ledger", rows), el("p.note", `${choices} Forced moves cost nothing.`, beyond)];
}

export function costliest(game, review, seat, onPick) {
  const moves = review.seats[seat].costliest.map((number) => review.moves[number - 1]);
  if (!moves.length) {
    return el(
      "p",
      review.exact ? "No move gave away anything to speak of." : "No move's loss stands clear of the noise.",
    );
  }
  const rows = moves.map((move) =>
    el(
      "li",
      el(
        "button.slip",
        { onclick: () => onPick(move.number - 1) },
        el("span", el("b", `Move ${move.number} `), move.grade && el(`span.grade.${move.grade}`, move.grade)),
        el("b.bad", `cost ${cost(move)}`),
        el("span", el("small", "Played "), game.pictured(move.move)),
        el("span", el("small", "Better "), game.pictured(move.better)),
        el("small", move.position),
      ),
    ),
  );
  return el("ol.slips", rows);
}

export function verdict(game, review, players, move) {
  const made = [
    `Move ${move.number} of ${review.moves.length}. `,
    named(players, move.seat),
    ": ",
    game.pictured(move.move),
    ". ",
  ];
  if (move.forced) return [made, "It was forced."];
  if (!move.better) return [made, review.exact ? "No move was better." : "No move was clearly better."];
  return [
    made,
    move.grade && el(`span.grade.${move.grade}`, move.grade),
    " Better was ",
    game.pictured(move.better),
    `, by ${cost(move)}.`,
  ];
}
