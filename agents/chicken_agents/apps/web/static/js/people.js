// How a seat looks: a hen for an agent and an egg for a person, in the seat's colour.

import { el, svg } from "./dom.js";

const COLOURS = ["#c75f12", "#2f76bb", "#8558bd", "#1f8a68", "#c93f73", "#86761a", "#566879", "#9c3d27"];

export const colourOf = (seat) => COLOURS[seat];

export const hen = () => svg("svg.hen", { viewBox: "0 0 100 100" }, svg("use", { href: "/static/hen.svg#hen" }));

export function avatar({ name, human }, seat) {
  const face = human ? el("span.egg", [...name.trim()][0]?.toUpperCase()) : hen();
  return el("span.avatar", { "--seat": colourOf(seat), "aria-hidden": "true" }, face);
}

/** A name, kept apart from the text round it whichever way it is written. */
export const named = (players, seat) => el("bdi.name", { "--seat": colourOf(seat) }, players[seat].name);
