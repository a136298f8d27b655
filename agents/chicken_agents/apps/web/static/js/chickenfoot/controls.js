// The hand. A tile that fits one way is played at a tap, and one that fits both ways asks which.

import { el, fill, signScrolling } from "../dom.js";
import { attended, offered } from "../presses.js";
import { numbersOf, uprightTile } from "./pieces.js";

const playedIn = (move) => numbersOf(move.slice(5));
const tileIn = (move) =>
  playedIn(move)
    .sort((one, other) => other - one)
    .join("-");
const STEPS = { ARROWLEFT: -1, ARROWRIGHT: 1 };
const OUTLOOKS = {
  "goes out": "Your last tile ends the round.",
  ends: "Your last tile ends the game.",
  wins: "Your last tile wins the game!",
};

export class Controls {
  /** `page` has `prompt(...words)`, `say(words)`, `play(moves)`, and `answers`, a place for buttons beside the prompt. */
  constructor(root, felt, table, page) {
    const rack = signScrolling(el("div.rack", { role: "group", "aria-label": "Your hand" }));
    Object.assign(this, { root, felt, table, page, rack, buttons: page.answers });
    fill(root, rack);
  }

  /** Shows the hand and the seat's choices, which are none while it waits. A `hand` of null is not to be seen. */
  offer(view, choices) {
    if (view !== this.view) this.#noticeDraw(view);
    Object.assign(this, { view, choices, plays: choices.filter(({ move }) => move.startsWith("play")), held: null });
    this.tiles = (view.hand ?? []).map((tile) => {
      const fits = this.#ways(tile).length > 0;
      const is = { drawn: tile === this.drawn, arriving: tile === this.arriving };
      const attributes = { value: tile, "aria-label": tile, disabled: !fits, "data-move": fits, is };
      return el("button.in-hand", { ...attributes, onclick: () => this.#pick(tile) }, uprightTile(tile));
    });
    const { rack } = this;
    fill(rack, view.hand ? this.tiles : el("p", "All tiles are face down."));
    rack.style.setProperty("--count", this.tiles.length || 1);
    rack.classList.toggle("choosing", choices.length > 0);
    rack.tabIndex = rack.scrollHeight > rack.clientHeight ? 0 : -1;
    const wanted = rack.querySelector(".arriving") ?? rack.querySelector(":enabled");
    if (wanted) rack.scrollTop = wanted.offsetTop - (rack.clientHeight - wanted.offsetHeight) / 2;
    this.#update();
  }

  /** Sets up a hint's move, so that Enter makes it. */
  suggest({ move }) {
    const tile = tileIn(move);
    for (const button of this.tiles) button.classList.toggle("suggested", button.value === tile);
    this.held = this.#ways(tile).length > 1 ? tile : null;
    this.#update();
    this.#tile(tile).scrollIntoView({ block: "nearest" });
    (this.buttons.querySelector(`[value="${move}"]`) ?? this.#tile(tile)).focus();
  }

  press(key) {
    const row = this.held ? [...this.buttons.children] : this.tiles.filter((button) => !button.disabled);
    if (key in STEPS && row.length) {
      row.at((row.indexOf(document.activeElement) + STEPS[key]) % row.length).focus();
      attended();
    } else if (key === "ESCAPE" && this.held) this.#pick(this.held);
    else this.buttons.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }

  /** A drawn tile stays tinted until the hand next changes, since the others' moves soon follow. */
  #noticeDraw(view) {
    const before = view.hand && this.view?.double === view.double && this.view.seat === view.seat && this.view.hand;
    this.arriving = before && view.hand.find((tile) => !before.includes(tile));
    if (!before || view.hand.length !== before.length) this.drawn = this.arriving;
    if (!this.arriving) return;
    this.page.say(`You drew the ${this.arriving}.`);
    if (view.to_move !== view.seat) this.page.prompt(el("b", `You drew the ${this.arriving}. `), "It does not fit.");
  }

  #ways(tile) {
    return this.plays.filter(({ move }) => tileIn(move) === tile);
  }

  #tile(name) {
    return this.tiles.find((button) => button.value === name);
  }

  #pick(tile) {
    const ways = this.#ways(tile);
    if (ways.length === 1) return this.page.play([ways[0].move]);
    this.held = this.held === tile ? null : tile;
    this.#update();
    offered();
    (this.held ? this.buttons.firstChild : this.#tile(tile)).focus();
  }

  #update() {
    const ways = this.held ? this.#ways(this.held) : this.plays;
    const landing = (end) => ways.filter(({ on }) => on === end.tile && !end.isLater);
    this.felt.light(
      (end) => landing(end).length > 0,
      (end) =>
        landing(end).length === 1
          ? this.page.play([landing(end)[0].move])
          : this.page.prompt("Several tiles fit there. Pick one from your hand."),
    );
    for (const button of this.tiles) button.classList.toggle("held", button.value === this.held);
    const button = (move, label, key) => {
      const onclick = () => this.page.play([move]);
      return el("button.go", { value: move, "data-move": true, "aria-keyshortcuts": key, onclick }, label);
    };
    const forced = this.choices.length > 0 && !this.plays.length && this.choices[0].move;
    fill(
      this.buttons,
      this.held && ways.map(({ move }) => button(move, `On the ${playedIn(move)[0]}`)),
      forced && button(forced, { draw: "Draw", pass: "Pass" }[forced], forced[0].toUpperCase()),
    );
    if (this.choices.length) this.page.prompt(this.#advice(forced));
  }

  #advice(forced) {
    const { owed, table, double } = this.view;
    if (this.held) return el("b", `Which end for the ${this.held}?`);
    if (this.arriving) {
      const next = { draw: "It does not fit, so draw again.", pass: "It does not fit." }[forced];
      return [el("b", `You drew the ${this.arriving}. `), next ?? "It fits, so play it."];
    }
    const turn = el("b", "Your turn, ", el("bdi", this.table.players[this.table.seat].name), ". ");
    if (forced === "pass") return [turn, "Nothing fits, and none are left."];
    if (!table.length)
      return [turn, forced ? `Draw for the ${double}-${double}.` : `Open with the ${double}-${double}.`];
    if (forced) return [turn, owed ? `You have no ${owed.pip}, so draw.` : "Nothing fits, so draw a tile."];
    const usual = owed ? `The ${owed.pip}-${owed.pip} needs a toe.` : "Play a raised tile.";
    return [turn, OUTLOOKS[this.plays[0].outlook] ?? usual];
  }
}
