// Stepping through a finished game, with every hand face up.

import { get } from "../connection.js";
import { $, complain, el, fill } from "../dom.js";
import { GAMES } from "../games.js";
import { named } from "../people.js";
import { figure, outcome } from "../words.js";
import { verdict } from "./verdicts.js";

export class Replay {
  made = 0;
  #frame = null; // after `made` moves, once it has come
  #isClosing = false; // whether the round that the last move ended is on show, in place of the next deal

  constructor(path, table, review, onMove) {
    Object.assign(this, { path, table, review, onMove, game: GAMES[table.game] });
    this.felt = new this.game.Felt($("#felt"), table);
    $("#place").max = review.moves.length;
    $("#place").oninput = ({ target }) => this.goTo(target.valueAsNumber);
    $("#earlier").onclick = () =>
      this.#frame?.closing && !this.#isClosing ? this.#show(true) : this.goTo(this.made - 1);
    $("#later").onclick = () => (this.#isClosing ? this.#show(false) : this.goTo(this.made + 1, true));
  }

  /** Shows the table before the next move, as its mover found it. The words change at once, and the felt when it can. */
  async goTo(wanted, stopsAtClosing = false) {
    $("#place").value = this.made = Math.min(Math.max(wanted, 0), this.review.moves.length);
    [this.#frame, this.#isClosing] = [null, false];
    this.onMove(this.made);
    this.#tell();
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    $("#felt").ariaBusy = "true";
    try {
      this.#frame = await get(`${this.path}/replay?after=${this.made}`, { signal });
    } catch (error) {
      if (!signal.aborted) complain(error.message);
      return;
    }
    complain();
    $("#felt").ariaBusy = "false";
    this.#show(stopsAtClosing && Boolean(this.#frame.closing));
  }

  #tell() {
    const { game, review, table } = this;
    const move = review.moves[this.made];
    const { winners } = table.frames[0].view;
    fill($("#verdict"), move ? verdict(game, review, table.players, move) : outcome(winners, table.players));
  }

  #show(isClosing) {
    const { game, table } = this;
    const { view, events } = isClosing ? this.#frame.closing : this.#frame;
    const move = !isClosing && this.review.moves[this.made];
    const round = !move && game.roundCount(view, isClosing ? events : table.frames[0].events, table);
    const scores = view.scores.map((score, seat) => el("span", named(table.players, seat), `: ${figure(score)}`));
    this.#isClosing = isClosing;
    this.felt.draw(view, this.#frame.events);
    if (view.hand || (move && view.phase === "keep")) this.felt.mark(move ? move.move : null);
    fill($("#hands"), round ? round.count : [el("p.scores", scores), game.hands(view, table)]);
    $("#hands").style.setProperty("--tallest", `${$("#hands").offsetHeight}px`);
    if (isClosing) fill($("#verdict"), "The round is over. ", round.heading, ".");
    else this.#tell();
  }
}
