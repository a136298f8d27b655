// The hint: its button, and the card with each move's chance to win.

import { $, complain, el, fill, signScrolling } from "../dom.js";
import { howJudged, percent } from "../words.js";
import { isOvertaken } from "./feed.js";

const LINES = 4;
const PATIENCE = 2500; // milliseconds before a slow hint is explained
const SLOW = "Still thinking. New rules can take the coach a minute or more, but only once.";

/** A forced keep still leaves the choice of what follows it. */
const isChoice = (choices) => choices.length > 1 || choices[0]?.then?.length > 1;

function showCard(...content) {
  $("#hint").hidden = false;
  const hide = el("button.quiet", { "aria-label": "Hide the hint", onclick: hideCard }, "×");
  fill($("#hint"), signScrolling(el("div.scroll", { tabindex: 0 }, content)), hide);
}

function hideCard() {
  $("#hint").hidden = true;
  fill($("#hint")); // it names tiles in the hand
}

export class Hint {
  #asking = null;

  constructor(game) {
    this.game = game;
  }

  /** Drops the hint for the position before, given or not. */
  offer(choices) {
    this.#asking = null;
    hideCard();
    Object.assign($("#ask-hint"), { disabled: !isChoice(choices), textContent: "Hint" });
  }

  /** Shows what `request` brings, and returns the best move unless the game has moved on by then. */
  async ask(request) {
    this.#asking = request;
    Object.assign($("#ask-hint"), { disabled: true, textContent: "Wait…" });
    const timer = setTimeout(() => this.#asking === request && showCard(el("p", SLOW)), PATIENCE);
    const advice = await request.catch((error) => void (isOvertaken(error) || complain(error.message)));
    clearTimeout(timer);
    if (this.#asking !== request) return null;
    Object.assign($("#ask-hint"), { disabled: false, textContent: "Hint" });
    if (advice) this.#show(advice);
    else hideCard();
    return advice?.moves[0];
  }

  #show(advice) {
    const moves =
      advice.then?.map((next) => ({ ...next, move: advice.moves[0].move, then: next.move })) ?? advice.moves;
    const rows = moves
      .slice(0, LINES)
      .map(({ move, then, win_chance, worse }, place) =>
        el(
          "li",
          el("span", this.game.pictured(move), then && `, ${then}`),
          el("small", place > 0 && !worse && (advice.exact ? "as good" : "close")),
          el("b", percent(win_chance)),
        ),
      );
    const guess = advice.guess?.split(/(\d+-\d+)/).map((words, place) => (place % 2 ? el("b", words) : words));
    showCard(el("ol", rows), el("p.note", `Chance to win. ${howJudged(advice)}`), guess && el("p.guess", guess));
  }
}
