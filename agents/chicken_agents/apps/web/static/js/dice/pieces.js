// Dice. A face is "1" to "6", "C" for the chicken, "-" for the chicken die's blank, or "?" before a throw.

import { el } from "../dom.js";
import { hen } from "../people.js";
import { counted } from "../words.js";

// Places in a grid of three by three.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const NAMES = { C: "chicken", "-": "blank" };

export const faceName = (face) => NAMES[face] ?? face;

export const diceIn = (keep) => keep.split(" ").slice(1);

export const thrownIn = (shown) => [
  ...shown.throw.map(String),
  ...{ up: ["C"], blank: ["-"], aside: [] }[shown.chicken],
];

export function die(face, isChickenDie = face in NAMES) {
  const pips = PIPS[face]?.map((place) => el("i", { "--row": Math.floor(place / 3) + 1, "--column": (place % 3) + 1 }));
  const marks = pips ?? { C: hen(), "?": el("b", "?") }[face];
  return el("span.die", { is: { yolk: isChickenDie, ace: face === "1" }, "aria-hidden": "true" }, marks);
}

export function smallDice(faces) {
  return el(
    "span.dice",
    { role: "img", "aria-label": faces.map(faceName).join(" ") },
    faces.map((face) => die(face)),
  );
}

export const handInWords = (dice, chicken) => counted(dice, "die", "dice") + (chicken ? " and the chicken" : "");

/** Dice that are still to be thrown. */
export function inHand(dice, chicken) {
  const unthrown = [...Array.from({ length: dice }, () => die("?")), chicken && die("?", true)];
  return el("span.dice", { role: "img", "aria-label": handInWords(dice, chicken) }, unthrown);
}
