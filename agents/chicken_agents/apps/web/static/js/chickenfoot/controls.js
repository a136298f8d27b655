// The hand. A tile that fits one way is played at a tap, and one that fits both ways asks which.

import { el, fill, once } from "../dom.js";
import { numbersOf, uprightTile } from "./pieces.js";

const playedIn = (move) => numbersOf(move.slice(5));
const tileIn = (move) =>
  playedIn(move)
    .sort((one, other) => other - one)
    .join("-");
const STEPS = { ARROWLEFT: -1, ARROWRIGHT: 1 };

export class Controls {
  /** `page` has `prompt(...words)`, `say(words)`, `play(moves)`, and `answers`, a place for buttons beside the prompt. */
  constructor(root, felt, table, page) {
    Object.assign(this, { root, felt, table, page, buttons: page.answers });
  }

  /** Shows the hand and the seat's choices, which are none while it waits. */
  offer(view, choices) {
    if (view !== this.view) this.#noticeDraw(view);
    Object.assign(this, { view, choices, plays: choices.filter(({ move }) => move.startsWith("play")), held: null });
    this.tiles = view.hand.map((tile) => {
      const attributes = {
        value: tile,
        "aria-label": tile,
        disabled: !this.#ways(tile).length,
        is: { drawn: tile === this.drawn, arriving: tile === this.arriving },
      };
      return el("button.in-hand", { ...attributes, onclick: once(() => this.#pick(tile)) }, uprightTile(tile));
    });
    const rack = {
      role: "group",
      "aria-label": "Your hand",
      "--count": view.hand.length || 1,
      is: { choosing: choices.length },
    };
    fill(this.root, el("div.rack", rack, this.tiles));
    this.#update();
  }

  suggest(move) {
    for (const button of this.tiles)
      button.classList.toggle("suggested", move.startsWith("play") && button.value === tileIn(move));
  }

  press(key) {
    const playable = this.tiles.filter((button) => !button.disabled);
    if (key in STEPS && playable.length) {
      playable.at((playable.indexOf(document.activeElement) + STEPS[key]) % playable.length).focus();
    } else if (key === "ESCAPE" && this.held) this.#pick(this.held);
    else this.buttons.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }

  /** A drawn tile stays tinted until the hand next changes, since the others' moves soon follow. */
  #noticeDraw(view) {
    const isSameRound = this.view?.double === view.double && this.view.seat === view.seat;
    this.arriving = isSameRound && view.hand.find((tile) => !this.view.hand.includes(tile));
    if (!isSameRound || view.hand.length !== this.view.hand.length) this.drawn = this.arriving;
    if (this.arriving) this.page.say(`You drew the ${this.arriving}.`);
  }

  #ways(tile) {
    return this.plays.filter(({ move }) => tileIn(move) === tile);
  }

  #pick(tile) {
    const ways = this.#ways(tile);
    if (ways.length === 1) return this.page.play([ways[0].move]);
    this.held = this.held === tile ? null : tile;
    this.#update();
    (this.held ? this.buttons.firstChild : this.tiles.find((button) => button.value === tile)).focus();
  }

  #update() {
    const ways = this.held ? this.#ways(this.held) : this.plays;
    const fitting = (end) =>
      ways.filter(
        ({ move, on }) =>
          playedIn(move)[0] === end.pip && end.owed === Boolean(this.view.owed) && (!this.held || on === end.tile),
      );
    this.felt.light(
      (end) => fitting(end).length > 0,
      (end) =>
        fitting(end).length === 1
          ? this.page.play([fitting(end)[0].move])
          : this.page.prompt("Several tiles fit there. Pick one from your hand."),
    );
    for (const button of this.tiles) button.classList.toggle("held", button.value === this.held);
    const button = (move, label, key) =>
      el("button.go", { "aria-keyshortcuts": key, onclick: once(() => this.page.play([move])) }, label);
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
    if (this.held) return el("b", `The ${this.held} fits both ways. Which end?`);
    if (this.arriving && !forced) return [el("b", `You drew the ${this.arriving}. `), "It fits, so play it."];
    const turn = el("b", "Your turn, ", el("bdi", this.table.players[this.table.seat].name), ". ");
    if (forced === "pass") return [turn, "Nothing fits, and none are left."];
    if (!table.length)
      return [turn, forced ? `Draw for the ${double}-${double}.` : `Open with the ${double}-${double}.`];
    if (forced) return [turn, "Nothing fits, so draw a tile."];
    return [turn, owed ? `The ${owed.pip}-${owed.pip} needs a toe.` : "Play a raised tile."];
  }
}
