// The rules in words, under the options of one game.

import { el } from "../dom.js";
import { figure } from "../words.js";
import { smallDice } from "./pieces.js";

export const LABELS = {
  target: "Points to win",
  opening: "Least first bank",
  bonus: "Bonus for using all the dice",
  steal: "Turns can be stolen",
  exact: "Hit the target exactly",
  final_round: "The others get a last turn",
  dice: "Regular dice",
  chicken_faces: "Chickens on the chicken die",
  sets: "Four or more alike",
  double: "each die doubles",
  triples: "only full threes",
};

export const KEYS = [
  ["1–6", "and C pick a die with that face"],
  ["A", "picks all that score"],
  ["R", "rolls, B banks, and S steals"],
];

export function explain(rules) {
  const chicken = rules.chicken_faces > 0;
  const scoring = [
    ["1", "100"],
    ["5", "50"],
    rules.dice >= 3 && ["444", "100 times the face: 400"],
    rules.dice >= 3 && ["111", "1,000"],
    rules.dice >= 4 && rules.sets === "double" && ["4444", "each further die doubles: 800"],
    chicken && ["C", "100"],
    chicken && rules.dice >= 2 && ["44C", "the chicken joins two or more alike: 400"],
  ].filter(Boolean);
  const target = figure(rules.target);
  const ending = rules.final_round ? "gives everyone else one last turn. The highest score wins" : "wins";
  const points = [
    `Keeping the last regular die brings all the dice back${rules.bonus ? `, with a bonus of ${figure(rules.bonus)}` : ""}.`,
    chicken && "A kept chicken stays aside. If you leave it, or it is blank, it is thrown again.",
    rules.opening > 0 && `Your first bank must be ${figure(rules.opening)} or more. That puts you on the board.`,
    rules.steal &&
      "Once on the board, you may steal the turn just banked: you start from its points, and throw only the dice that " +
        "it left. The banker keeps the points too.",
    rules.exact
      ? `Bank exactly ${target} to win. Going past it is a bust.`
      : `The first bank to reach ${target} ${ending}.`,
  ];
  return [
    el(
      "p",
      "Roll, keep at least one die that scores, then roll the rest or bank. If nothing in a throw scores, you bust and lose the turn's points. Sets count within one throw only.",
    ),
    el(
      "table.scoring",
      scoring.map(([faces, worth]) => el("tr", el("td", smallDice([...faces])), el("td", worth))),
    ),
    el(
      "ul",
      points.filter(Boolean).map((point) => el("li", point)),
    ),
  ];
}
