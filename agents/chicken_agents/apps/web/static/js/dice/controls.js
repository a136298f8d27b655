// Choosing dice to keep, and then to roll, bank or steal. The server says what each keep is worth.

import { el, fill } from "../dom.js";
import { attended } from "../presses.js";
import { figure } from "../words.js";
import { diceIn, handInWords } from "./pieces.js";

// What a button says, and how it looks, when its move decides the game.
const OUTLOOKS = {
  wins: ["wins the game", "safe"],
  loses: ["loses the game", "danger"],
  ties: ["only ties, and loses", "danger"],
  leads: ["takes the lead", "safe"],
  reaches: ["starts the last turns", "safe"],
  busts: ["must bust", "danger"],
};

const isKept = (button) => button.ariaPressed === "true";
const richer = (one, other) => (other.then.length && other.turn_points > one.turn_points ? other : one);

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
      button.onclick = () => this.#pick([button], !isKept(button));
    }
    for (const [move, card] of Object.entries(this.felt.ways)) {
      card.onclick = card.toggleAttribute("data-move", choices.length > 0) ? () => this.page.play([move]) : null;
    }
    if (this.keeps.length === 1) this.felt.mark(this.keeps[0].move);
    this.#update();
  }

  /** Sets up a hint's move, so that Enter makes it. */
  suggest({ move, then }) {
    if (this.keeps.length) this.felt.mark(move);
    this.#update();
    this.root.querySelector(`[value="${then ?? move}"]`)?.focus({ preventScroll: true });
  }

  /** A face's key only ever picks, so typing a keep gives the same dice whether or not they were picked already. */
  press(key) {
    const alike = this.felt.dice.filter((button) => button.value === key && !button.disabled);
    if (alike.length) this.#pick(alike.filter((button) => !isKept(button)).slice(0, 1), true);
    else if (this.keeps.length && ["ESCAPE", "BACKSPACE"].includes(key)) this.#pick(this.felt.dice, false);
    else if (this.keeps.length && key === "A") {
      this.felt.mark(this.keeps.reduce(richer).move);
      this.#pick([]);
    } else this.root.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
  }

  #pick(buttons, isPicked) {
    for (const button of buttons) button.ariaPressed = String(isPicked);
    this.#update();
    attended();
  }

  #update() {
    if (!this.choices.length) this.#buttons({});
    else if (this.keeps.length) this.#whileKeeping();
    else {
      const outlooks = Object.fromEntries(this.choices.map(({ move, outlook }) => [move, outlook]));
      const advice =
        this.view.phase === "decide" ? "" : "steal" in outlooks ? " Roll afresh, or steal?" : " Roll the dice.";
      this.page.prompt(el("b", "Your turn, ", el("bdi", this.table.players[this.table.seat].name), "."), advice);
      this.#buttons(outlooks, this.view);
    }
  }

  #whileKeeping() {
    const faces = this.felt.dice.filter(isKept).map((button) => button.value);
    const keep = this.keeps.find(({ move }) => move === ["keep", ...faces].join(" "));
    this.felt.points.textContent = figure(keep?.then.length ? keep.turn_points : this.view.turn_points);
    if (!keep) {
      this.page.prompt(faces.length ? "Every die that you keep must score." : el("b", "Tap the dice to keep."));
      return this.#buttons({});
    }
    const worth = el("b", `Keep for ${figure(keep.points)}${keep.named?.length ? `: ${keep.named.join(" + ")}` : ""}.`);
    if (!keep.then.length) {
      const cause = keep.bonus ? `With the bonus of ${figure(keep.bonus)}, that` : "That";
      this.page.prompt(worth, ` ${cause} goes past ${figure(this.table.rules.target)}, which is a bust.`);
      return fill(this.root, el("div.moves", this.#button("Bust", "danger", "", [keep.move], "X")));
    }
    const usesAll = faces.filter((face) => face !== "C").length === this.view.dice_left;
    const back = usesAll && ` All dice back${keep.bonus ? `, and ${figure(keep.bonus)} more` : ""}!`;
    this.page.prompt(worth, back, !keep.then.includes("bank") && this.#whyNoBank());
    this.#buttons(keep.outlooks, keep, [keep.move]);
  }

  #whyNoBank() {
    const { opening, least_bank = 0 } = this.table.rules;
    const isOpening = this.view.scores[this.view.seat] < opening && opening > least_bank;
    return isOpening ? ` Your first bank needs ${figure(opening)}.` : ` A bank needs ${figure(least_bank)}.`;
  }

  /** `outlooks` has a key for each legal move. `held` has the turn's points and dice once the moves `first` are made. */
  #buttons(outlooks, held = {}, first = []) {
    const { rules } = this.table;
    const hand = held.phase === "start" ? [rules.dice, rules.chicken_faces > 0] : [held.dice_left, held.chicken_left];
    const button = (label, usual, detail) => {
      const move = label.toLowerCase();
      if (!(move in outlooks)) return this.#button(label, usual);
      const [warning, style] = OUTLOOKS[outlooks[move]] ?? [null, usual];
      return this.#button(label, style, detail(warning), [...first, move]);
    };
    const worth = (points, warning) => (warning ? `${figure(points)}: ${warning}` : `${figure(points)} points`);
    const second =
      "steal" in outlooks
        ? button("Steal", "danger", (warning) => worth(held.offer.points, warning))
        : button("Bank", "safe", (warning) => worth(held.turn_points, warning));
    const roll = button("Roll", "go", (warning) => warning ?? handInWords(...hand));
    fill(this.root, el("div.moves", roll, second));
  }

  #button(label, style, detail, moves, key = label[0]) {
    const attributes = {
      value: label.toLowerCase(),
      disabled: !moves,
      "data-move": Boolean(moves),
      "aria-keyshortcuts": key,
      onclick: () => this.page.play(moves),
    };
    return el(`button.big.${style}`, attributes, label, " ", el("small", detail));
  }
}
