// The dice on the table: the turn's points, the throw, what is set aside, and what a steal offers.

import { el, fill } from "../dom.js";
import { figure } from "../words.js";
import { die, diceIn, faceName, handInWords, inHand, smallDice, thrownIn } from "./pieces.js";
import { turnsIn } from "./turns.js";

/** From -1 to 1, and the same whenever this throw is drawn. */
const wobble = (number, place) => Math.sin(number * 12.9898 + place * 78.233);

export class Felt {
  constructor(root, table) {
    Object.assign(this, { root, table, dice: [], ways: {} });
    root.classList.add("dice-felt");
  }

  draw(view, log) {
    const turn = turnsIn(log).at(-1);
    Object.assign(this, { dice: [], ways: {} });
    this.points = el("strong");
    if (!turn?.thrown) fill(this.root, this.#firstThrow(view));
    else if (turn.end?.event === "bank") fill(this.root, this.#afterBank(view, turn));
    else fill(this.root, this.#inTurn(view, turn, log.at(-1)));
  }

  /** No option changes how dice look. */
  restyle() {}

  /** Lifts the dice of a keep. */
  mark(move) {
    const wanted = move?.startsWith("keep") ? diceIn(move) : [];
    for (const button of this.dice) {
      const place = wanted.indexOf(button.value);
      button.ariaPressed = String(place >= 0);
      if (place >= 0) wanted.splice(place, 1);
    }
  }

  #pot(label, points) {
    this.points.textContent = figure(points);
    return el("p.pot", el("span", label), " ", this.points);
  }

  #name(seat) {
    return el("bdi", this.table.players[seat].name);
  }

  #firstThrow(view) {
    const waiting = el("div.throw.waiting", inHand(view.dice_left, view.chicken_left));
    return [this.#pot([this.#name(view.to_move), " to roll"], view.turn_points), waiting, this.#nest([])];
  }

  #inTurn(view, turn, latest) {
    const { number } = turn.thrown;
    this.dice = thrownIn(turn.thrown).map((face, place) => {
      const lie = {
        "--tilt": `${11 * wobble(number, place)}deg`,
        "--drift": wobble(number + 5, place),
        "--nth": place,
      };
      return el("button.thrown", { value: face, "aria-label": faceName(face), disabled: true, ...lie }, die(face));
    });
    const sinceThrow = turn.gains.filter((gain) => gain.number > number);
    this.mark(sinceThrow[0]?.move);
    const stamp = turn.end ? el("p.stamp", "Bust!") : sinceThrow[1] && el("p.stamp.good", "All dice back!");
    const is = { fresh: !sinceThrow.length && latest !== this.drawn, busted: turn.end };
    this.drawn = latest;
    return [
      turn.end
        ? this.#pot([this.#name(turn.seat), turn.end.points ? " loses" : " scores"], turn.end.points)
        : this.#pot([this.#name(turn.seat), turn.stolen ? "’s stolen turn" : "’s turn"], view.turn_points),
      el("div.throw", { role: "group", "aria-label": "The throw", is }, this.dice, stamp),
      this.#nest(turn.gains, turn.stolen),
    ];
  }

  #afterBank(view, turn) {
    const { rules } = this.table;
    const pot = this.#pot([this.#name(turn.seat), " banks"], turn.end.points);
    const fresh = [rules.dice, rules.chicken_faces > 0];
    const offer = view.to_move !== null && view.offer;
    if (!offer || view.scores[view.to_move] < rules.opening) {
      const why = offer && el("p.aside", this.#name(view.to_move), " is not on the board yet, so cannot steal it.");
      return [
        pot,
        el("div.throw.waiting", view.to_move !== null && inHand(...fresh), why),
        this.#nest(turn.gains, turn.stolen),
      ];
    }
    const way = (name, points, ...hand) => [
      el("h2", name),
      el("p", "start from ", el("b", figure(points))),
      inHand(...hand),
      el("small", { "aria-hidden": "true" }, handInWords(...hand)),
    ];
    this.ways = {
      roll: el("div.way", way("Roll afresh", 0, ...fresh)),
      steal: el("div.way.steal", way("Steal", offer.points, offer.dice, offer.chicken)),
    };
    const terms = [
      this.#name(turn.seat),
      " keeps the points either way. A thief must score with the dice that are left.",
    ];
    return [pot, el("div.offer", this.ways.roll, el("span", "or"), this.ways.steal), el("p.aside", terms)];
  }

  #nest(gains, stolen = 0) {
    const items = gains
      .filter(({ points }) => points) // all the dice can come back with no bonus
      .map(({ move, points }) => el("li", move ? smallDice(diceIn(move)) : "bonus", " ", el("b", figure(points))));
    return el(
      "ul.nest",
      { "aria-label": "Set aside", tabindex: items.length > 2 && 0 }, // so that a keyboard can scroll it
      stolen > 0 && el("li", "stolen ", el("b", figure(stolen))),
      items,
    );
  }
}
