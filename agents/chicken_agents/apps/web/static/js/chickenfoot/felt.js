// The dominoes on the table, where the server's layout puts them, with the open ends and what is owed.

import { el, fill, svg } from "../dom.js";
import { options } from "../memory.js";
import { colourOf } from "../people.js";
import { counted } from "../words.js";
import { Camera } from "./camera.js";
import { colourOfNumber, face, hasPips, outline, owedIn } from "./pieces.js";

const UNIT = 100;
const ROOM = 0.9; // round the tiles, for the marks on their ends
const LEAST_FOR_PIPS = 0.21; // below this scale pips blur, and numerals take over
const LEAST_FOR_ENDS = 0.25; // the marks on lit ends shrink no further
const ROUND_THE_FELT = 280; // pixels of height, roughly; the felt's own shape changes with the hand
const PANS = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };

const placed = ({ x, y, angle }, turned = angle) => `translate(${UNIT * x} ${UNIT * y}) rotate(${turned})`;

/** A layout is wider than it is tall, so a tall screen gets it on its side. */
function onItsSide({ tiles, ends, bounds: [left, top, right, bottom], hub }) {
  const turn = (item) => ({
    ...item,
    x: -item.y,
    y: item.x,
    angle: item.angle + 90,
    link: item.link && [-item.link[1], item.link[0]],
  });
  return { tiles: tiles.map(turn), ends: ends.map(turn), bounds: [-bottom, left, -top, right], hub };
}

export class Felt {
  constructor(root, table) {
    Object.assign(this, { root, table, scene: svg("g.scene"), labels: el("div.labels"), ends: [] });
    this.picture = svg("svg.layout", { role: "img", tabindex: 0, onkeydown: (event) => this.#pan(event) }, this.scene);
    this.camera = new Camera(this.picture, this.scene, (scale) => this.#zoomed(scale));
    const tool = (mark, label, onclick) => el("button", { "aria-label": label, title: label, onclick }, mark);
    this.fitButton = tool("Fit", "Fit the whole table", () => this.camera.fit());
    const tools = [
      tool("−", "Zoom out", () => this.camera.zoom(1 / 1.4)),
      tool("+", "Zoom in", () => this.camera.zoom(1.4)),
      this.fitButton,
    ];
    fill(root, this.picture, this.labels, el("div.zoom", tools));
    new ResizeObserver(() => this.view && this.#place()).observe(root);
  }

  draw(view, log) {
    const isNext = view.table.length === this.view?.table.length + 1;
    if (view.double !== this.view?.double) this.camera.reset();
    else if (view.table.length !== this.view.table.length) this.camera.follow();
    this.view = view;
    const mover = log.findLast(({ event }) => event === "play")?.seat;
    const tiles = view.layout.tiles.length;
    this.layout = null;
    this.#place(isNext ? tiles - 1 : -1, colourOf(mover));
    this.picture.ariaLabel = `${counted(tiles, "tile")} on the table: ${view.table.join(", ")}`;
    fill(this.labels, this.#labels(view));
    this.restyle();
  }

  restyle() {
    document.body.classList.toggle("numerals", options().numerals || !hasPips(this.table.rules));
  }

  /** Lights the ends for which `isLit(end)` holds, and makes them call `onPick(end)`. */
  light(isLit, onPick) {
    this.lighting = [isLit, onPick];
    for (const { end, mark } of this.ends) {
      mark.classList.toggle("lit", isLit(end));
      mark.toggleAttribute("data-move", isLit(end));
      mark.onclick = isLit(end) ? () => onPick(end) : null;
    }
  }

  /** Lights the ends that a move fits. */
  mark(move) {
    const number = move?.startsWith("play") ? parseInt(move.slice(5)) : null;
    this.light(
      (end) => end.pip === number && end.owed === Boolean(this.view.owed),
      () => {},
    );
  }

  #place(arriving = -1, colour = this.colour) {
    const isTall = innerHeight - ROUND_THE_FELT > innerWidth;
    if (!this.layout || isTall !== this.isTall) {
      Object.assign(this, { isTall, colour, layout: isTall ? onItsSide(this.view.layout) : this.view.layout });
      this.#lay(this.layout, arriving);
    }
    const latest = this.layout.tiles.at(-1);
    this.camera.cover(
      this.layout.bounds.map((edge, side) => UNIT * (edge + (side < 2 ? -ROOM : ROOM))),
      latest && { x: UNIT * latest.x, y: UNIT * latest.y },
    );
  }

  #lay({ tiles, ends, hub }, arriving) {
    const threads = tiles
      .filter((tile) => tile.link)
      .map(({ x, y, link }) => `M${UNIT * x} ${UNIT * y}L${link.map((at) => UNIT * at)}`);
    const edges = tiles.map((tile) => outline("rect", { transform: placed(tile) }));
    const faces = tiles.map((tile, number) => {
      const is = {
        double: tile.touching === tile.left_open,
        latest: number === tiles.length - 1,
        arriving: number === arriving,
      };
      return svg(
        "g",
        { transform: placed(tile) },
        svg("g.laid", { is }, face([tile.touching, tile.left_open], tile.angle)),
      );
    });
    const opening = { x: 0, y: 0, pip: this.view.double, owed: false, tile: null };
    const next = ends.find(({ owed }) => owed);
    const places = (tiles.length ? ends : [opening]).map((end) => ({ ...end, isLater: end.owed && end !== next }));
    this.ends = places.map((end) => ({ end, mark: this.#endMark(end, Boolean(next)) }));
    this.scene.style.setProperty("--seat", this.colour ?? "transparent");
    fill(
      this.scene,
      hub > 0 && svg("circle.hub", { r: UNIT * hub }),
      svg("path.thread", { d: threads.join("") }),
      svg("g.edges", edges),
      faces,
      !tiles.length && outline("rect.place", { transform: "rotate(90)" }),
      this.ends.map(({ mark }) => mark),
    );
    if (this.lighting) this.light(...this.lighting);
  }

  #endMark(end, isAnyOwed) {
    const toe = end.owed && outline("rect.place", { transform: `rotate(${end.angle}) translate(${UNIT / 2})` });
    const badge = svg("g.badge", svg("circle", { r: 36 }), svg("text", { y: 1 }, end.pip));
    return svg("g.end", { transform: placed(end, 0), is: { closed: isAnyOwed && !end.owed } }, toe, badge);
  }

  #labels({ boneyard, open_ends, table, double }) {
    const owed = owedIn(this.view);
    const chip = (number) => el("b.chip", { "--number": colourOfNumber(number) }, number);
    const chips = [...new Set(open_ends)].map((number) => [" ", chip(number)]);
    return [
      el("p.boneyard", boneyard > 0 && el("span.backs", el("i"), el("i"), el("i")), `Boneyard ${boneyard}`),
      !table.length && el("p.owed", `Waiting for the ${double}-${double}`),
      owed && el("p.owed", `${counted(owed.tiles, "tile")} owed to the ${owed.pip}-${owed.pip}`),
      !owed && chips.length > 0 && el("p.open-ends", "Ends", chips),
    ];
  }

  #zoomed(scale) {
    this.fitButton.classList.toggle("go", this.camera.steered);
    this.picture.classList.toggle("numerals", scale < LEAST_FOR_PIPS);
    this.picture.style.setProperty("--enlarged", Math.max(1, LEAST_FOR_ENDS / scale));
  }

  #pan(event) {
    if (!(event.key in PANS) || !this.camera.steered) return;
    event.preventDefault();
    this.camera.pan(...PANS[event.key]);
  }
}
