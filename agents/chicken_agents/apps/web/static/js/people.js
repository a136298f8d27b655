// How a seat looks: a hen for an agent and an egg for a person, in the seat's colour.

import { getFile } from "./connection.js";
import { el, svg } from "./dom.js";

const COLOURS = ["#c75f12", "#2f76bb", "#8558bd", "#1f8a68", "#c93f73", "#86761a", "#566879", "#9c3d27"];

export const colourOf = (seat) => COLOURS[seat];

// The drawing goes into the page once, before anything is shown, so no later hen depends on the network.
const drawing = new DOMParser().parseFromString(await getFile("hen.svg"), "image/svg+xml");
document.body.append(svg("svg.unseen", { "aria-hidden": "true" }, svg("defs", drawing.getElementById("hen"))));

export const hen = () => svg("svg.hen", { viewBox: "0 0 100 100" }, svg("use", { href: "#hen" }));

export function avatar({ name, human }, seat) {
  const face = human ? el("span.egg", [...name.trim()][0]?.toUpperCase()) : hen();
  return el("span.avatar", { "--seat": colourOf(seat), "aria-hidden": "true" }, face);
}

/** A name, kept apart from the text round it whichever way it is written. */
export const named = (players, seat) => el("bdi.name", { "--seat": colourOf(seat) }, players[seat].name);
