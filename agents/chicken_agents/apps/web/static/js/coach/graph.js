// One seat's chance to win, move by move, with its graded moves as dots.

import { fill, svg } from "../dom.js";
import { colourOf } from "../people.js";
import { percent } from "../words.js";

const MARGIN = { left: 44, right: 30, top: 12, bottom: 26 };
const STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]; // moves between two labels
const LABEL_WIDTH = 72;

/** A seat's chance after each number of moves at which it is known. */
function curveOf(review, seat) {
  const chances = [review.start, ...review.moves.map((move) => move.chances)];
  return new Map(chances.map((known, made) => [made, known[seat]]).filter(([, chance]) => chance !== null));
}

export const hasGaps = (review, seat) => curveOf(review, seat).size <= review.moves.length;

/** The curve, cut wherever a move has no value. */
function stretchesOf(curve) {
  const stretches = [];
  for (const point of curve) {
    if (!curve.has(point[0] - 1)) stretches.push([]);
    stretches.at(-1).push(point);
  }
  return stretches;
}

/** Draws it, and returns a function that puts the cursor after a number of moves. */
export function drawGraph(root, review, seat, name, onPick) {
  const [width, height] = [root.clientWidth, root.clientHeight];
  const [count, curve] = [review.moves.length, curveOf(review, seat)];
  const span = width - MARGIN.left - MARGIN.right;
  const x = (made) => MARGIN.left + (made / count) * span;
  const y = (chance) => MARGIN.top + (1 - chance) * (height - MARGIN.top - MARGIN.bottom);
  const traced = (points) => points.map(([made, chance]) => `${x(made)},${y(chance)}`).join(" ");
  const lines = stretchesOf(curve).map((points) => `M${traced(points)}h0`); // h0 makes a dot of a lone point
  const areas = stretchesOf(curve).map((points) => `M${x(points[0][0])},${y(0)} ${traced(points)}V${y(0)}z`);
  const levels = [0, 0.5, 1].map((chance) => [
    svg("path.level", { d: `M${x(0)} ${y(chance)}h${span}` }),
    svg("text", { x: x(0) - 8, y: y(chance) + 4 }, percent(chance, 0)),
  ]);
  const step = STEPS.find((moves) => (moves / count) * span >= LABEL_WIDTH) ?? count;
  const ticks = Array.from({ length: Math.floor(count / step) }, (_, place) => (place + 1) * step).map((move) => [
    svg("path.tick", { d: `M${x(move - 1)} ${y(0)}v6` }),
    svg("text.move", { x: x(move - 1), y: height - 5 }, `move ${move}`),
  ]);
  const dots = review.moves
    .filter((move) => move.seat === seat && move.grade)
    .map(({ number, grade }) =>
      svg(`circle.${grade}`, { cx: x(number - 1), cy: y(curve.get(number - 1)), r: 6, "data-made": number - 1 }),
    );
  const cursor = svg("path.cursor", { d: `M0 ${y(1)}V${y(0)}` });
  const onclick = ({ target, clientX }) => {
    const nearest = Math.round(((clientX - root.getBoundingClientRect().left - MARGIN.left) / span) * count);
    onPick(Number(target.dataset.made ?? nearest));
  };
  const [lowest, highest] = [Math.min, Math.max].map((end) => percent(end(...curve.values()), 0));
  const label = `${name}'s chance to win over ${count} moves: from ${percent(curve.get(0), 0)}, between ${lowest} and ${highest}`;
  fill(
    root,
    svg(
      "svg",
      { width, height, role: "img", "aria-label": label, "--seat": colourOf(seat), onclick },
      levels,
      ticks,
      svg("path.area", { d: areas.join("") }),
      svg("path.curve", { d: lines.join("") }),
      cursor,
      dots,
    ),
  );
  return (made) => cursor.setAttribute("transform", `translate(${x(made)})`);
}
