// Dominoes. A tile is 200 long and 100 wide, centred on the origin, with its first number on the left.

import { svg } from "../dom.js";

// Each number has its colour, as in boxed sets.
const COLOURS = [
  "#6f6557",
  "#12799f",
  "#2a8436",
  "#cf3227",
  "#7b4a21",
  "#2547b8",
  "#b86a00",
  "#8740ad",
  "#0c7468",
  "#b02a7a",
  "#c74a12",
  "#26221e",
  "#5c7310",
  "#4a5d8f",
  "#8e1f2f",
  "#55407f",
];
const MOST_PIPS = 9; // a larger set is drawn in numerals, which are quicker to read

// Places in a grid of three by three.
const PIPS = ["", "4", "26", "246", "0268", "02468", "012678", "0124678", "01235678", "012345678"];

export const colourOfNumber = (number) => COLOURS[number];

export const numbersOf = (name) => name.split("-").map(Number);

export const hasPips = (rules) => rules.max_pip <= MOST_PIPS;

/** What a double is owed. Unlike the view's `owed`, the layout still knows once the round is over. */
export function owedIn({ layout }) {
  const places = layout.ends.filter(({ owed }) => owed);
  return places.length ? { pip: places[0].pip, tiles: places.length } : null;
}

function pips(number, centre) {
  const dots = [...(PIPS[number] ?? "")].map(
    (place) => `M${centre + 26 * ((place % 3) - 1)} ${26 * (Math.floor(place / 3) - 1)}h0`,
  );
  return svg("path.pips", { d: dots.join("") });
}

function half(number, centre, angle) {
  const upright = { transform: `translate(${centre}) rotate(${-angle})`, y: 1, is: { long: number > 9 } };
  return svg("g", { color: COLOURS[number] }, pips(number, centre), svg("text.numeral", upright, number));
}

export const outline = (name, attributes) =>
  svg(name, { x: -98, y: -48, width: 196, height: 96, rx: 14, ...attributes });

/** `angle` is how the caller turns it, so that numerals can stay upright. */
export function face([first, second], angle = 0) {
  return [
    outline("rect.bone"),
    svg("path.divide", { d: "M0-34V34" }),
    half(first, -50, angle),
    half(second, 50, angle),
  ];
}

export function uprightTile(name) {
  const turned = svg("g", { transform: "rotate(90)" }, face(numbersOf(name), 90));
  return svg("svg", { viewBox: "-50 -100 100 200", "aria-hidden": "true" }, turned);
}

export function smallTile(name) {
  const numbers = numbersOf(name);
  const is = { numerals: Math.max(...numbers) > MOST_PIPS };
  return svg("svg.tile", { viewBox: "-102 -52 204 104", role: "img", "aria-label": name, is }, face(numbers));
}
