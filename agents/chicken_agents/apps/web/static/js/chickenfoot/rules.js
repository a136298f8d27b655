// The rules in words, under the options of one game.

import { el } from "../dom.js";
import { counted } from "../words.js";

export const LABELS = {
  max_pip: "Highest double in the set",
  hand_size: "Tiles in a hand",
  rounds: "Rounds",
  opening_arms: "Tiles on the opening double",
  double_blank: "Points for holding the 0-0",
};

export const KEYS = [
  ["Arrows", "move among the tiles that fit"],
  ["Enter", "plays one, and Esc puts it back"],
  ["D", "draws, and P passes"],
];

export function explain(rules) {
  const highest = `${rules.max_pip}-${rules.max_pip}`;
  const points = [
    `Each round opens with a double: first the ${highest}, then the next one down. If nobody holds it, everyone draws in turn until it comes up.`,
    `The opening double is owed ${counted(rules.opening_arms, "tile")}. Any later double is owed three, which make the chicken's foot. Nothing else may be played until they are down.`,
    "If you can play, you must. Otherwise draw one tile, and play it if it fits. With an empty boneyard, pass.",
    "A round ends when a hand is empty or nobody can play. Everyone adds the pips left in their hand.",
    rules.double_blank > 0 && `The 0-0 counts ${rules.double_blank}.`,
    "Ends that show the same number are as good as each other, so a tile goes to the one with most room.",
  ];
  return [
    el(
      "p",
      `Match a tile from your hand to an open end. The lowest total after ${counted(rules.rounds, "round")} wins.`,
    ),
    el(
      "ul",
      points.filter(Boolean).map((point) => el("li", point)),
    ),
  ];
}
