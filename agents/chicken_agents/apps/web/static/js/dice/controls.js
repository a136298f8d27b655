// Choosing dice to keep, and then to roll, bank or steal. The server says what each keep is worth.

import { el, fill, once } from "../dom.js";
import { figure } from "../words.js";
import { diceIn, handInWords } from "./pieces.js";

const isKept = (button) => button.ariaPressed === "true";

export class Controls {
  /** `page` has `prompt(...words)` and `play(moves)`. */
  constructor(root, felt, table, page) {
    Object.assign(this, { root, felt, table, page });
  }

  /** Shows the seat's choices, which are none while it waits. */
  offer(view, choices) {
    Object.assign(this, { view, choices, keeps: choices.filter(({ move }) => move.startsWith("keep")) });
    const scoring = new Set(this.keeps.flatMap(({ move }) => diceIn(move)));
    for (const button of this.felt.dice) {
      button.disabled = !scoring.has(button.value);
      button.classList.toggle("idle", scoring.size > 0 && button.disabled);
      button.onclick = () => this.#toggle([button]);
    }
    for (const [move, card] of Object.entries(this.felt.ways)) {
      const isOpen = card.classList.toggle("open", choices.length > 0);
      card.onclick = isOpen ? once(() => this.page.play([move])) : null;
    }
    if (this.keeps.length) this.felt.mark(this.keeps.length === 1 ? this.keeps[0].move : null);
    this.#update();
  }

  suggest(move) {
    if (this.keeps.length) this.felt.mark(move);
    this.#update();
  }

  press(key) {
    const alike = this.felt.dice.filter((button) => button.value === key && !button.disabled);
    const next = alike.find((button) => !isKept(button));
    if (alike.length) this.#toggle(next ? [next] : alike);
    else if (key === "A" && this.keeps.length) this.suggest(this.keeps.reduce(richer).move);
    else this.root.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }

  #toggle(buttons) {
    for (const button of buttons) button.ariaPressed = String(!isKept(button));
    this.#update();
  }

  #update() {
    if (!this.choices.length) this.#buttons([]);
    else if (this.keeps.length) this.#whileKeeping();
    else {
      const moves = this.choices.map(({ move }) => move);
      const advice =
        this.view.phase === "decide" ? "" : moves.includes("steal") ? " Roll afresh, or steal?" : " Roll the dice.";
      this.page.prompt(el("b", "Your turn, ", el("bdi", this.table.players[this.table.seat].name), "."), advice);
      this.#buttons(moves, this.view);
    }
  }

  #whileKeeping() {
    const faces = this.felt.dice.filter(isKept).map((button) => button.value);
    const keep = this.keeps.find(({ move }) => move === ["keep", ...faces].join(" "));
    const { opening, target } = this.table.rules;
    this.felt.points.textContent = figure(keep?.then.length ? keep.turn_points : this.view.turn_points);
    if (!keep) {
      this.page.prompt(faces.length ? "Every die that you keep must score." : el("b", "Tap the dice to keep."));
      return this.#buttons([]);
    }
    const worth = el("b", `Keep for ${figure(keep.points)}.`);
    if (!keep.then.length) {
      this.page.prompt(worth, ` That goes past ${figure(target)}, which is a bust.`);
      return fill(this.root, el("div.moves", this.#button("Bust", "danger", "", [keep.move])));
    }
    const bonus = keep.turn_points - this.view.turn_points - keep.points;
    const short = !keep.then.includes("bank") && ` Your first bank needs ${figure(opening)}.`;
    this.page.prompt(worth, bonus > 0 && ` All dice back, and ${figure(bonus)} more!`, short);
    this.#buttons(keep.then, keep, [keep.move]);
  }

  /** `held` has the turn's points and the dice in hand once the moves `first` are made. */
  #buttons(moves, held = {}, first = []) {
    const { rules } = this.table;
    const hand = held.phase === "start" ? [rules.dice, rules.chicken_faces > 0] : [held.dice_left, held.chicken_left];
    const button = (label, style, detail) => {
      const move = label.toLowerCase();
      return moves.includes(move) ? this.#button(label, style, detail(), [...first, move]) : this.#button(label, style);
    };
    const second = moves.includes("steal")
      ? button("Steal", "danger", () => `${figure(held.offer.points)} points`)
      : button("Bank", "safe", () => `${figure(held.turn_points)} points`);
    fill(
      this.root,
      el(
        "div.moves",
        button("Roll", "go", () => handInWords(...hand)),
        second,
      ),
    );
  }

  #button(label, style, detail, moves) {
    const attributes = { disabled: !moves, "aria-keyshortcuts": label[0], onclick: once(() => this.page.play(moves)) };
    return el(`button.big.${style}`, attributes, label, " ", el("small", detail));
  }
}

const richer = (one, other) => (other.turn_points > one.turn_points ? other : one);
