// The coach's view of a finished game.

import { get, LONGEST_WAIT, ownToken } from "../connection.js";
import { drawGraph } from "../coach/graph.js";
import { costliest, ledger, verdict } from "../coach/verdicts.js";
import { $, complain, el, fill, start } from "../dom.js";
import { GAMES } from "../games.js";
import { named } from "../people.js";
import { figure, howJudged, outcome } from "../words.js";

const path = `/seats/${ownToken()}`;

class Coach {
  constructor(table, review) {
    Object.assign(this, { table, review, game: GAMES[table.game], seat: table.seat });
    this.felt = new this.game.Felt($("#felt"), table);
    $("#judged").textContent = howJudged(review) + (review.exact ? "" : " ± is a 95% interval.");
    $("#place").max = review.moves.length;
    $("#place").oninput = ({ target }) => this.#goTo(target.valueAsNumber);
    $("#earlier").onclick = () => this.#goTo(this.made - 1);
    $("#later").onclick = () => this.#goTo(this.made + 1);
    const seats = table.players.map((_, seat) =>
      el("button.quiet", { onclick: () => this.#lookAt(seat) }, named(table.players, seat)),
    );
    fill($("#whose"), seats);
    this.#lookAt(table.seat);
    this.#goTo((review.seats[table.seat].costliest[0] ?? 1) - 1);
    new ResizeObserver(() => this.#graph()).observe($("#graph"));
  }

  #lookAt(seat) {
    this.seat = seat;
    [...$("#whose").children].forEach((button, other) => (button.ariaPressed = String(other === seat)));
    fill($("#ledger"), ledger(this.review, seat));
    fill(
      $("#costliest"),
      costliest(this.game, this.review, seat, (made) => this.#reveal(made)),
    );
    this.#graph();
  }

  #graph() {
    const { name } = this.table.players[this.seat];
    this.moveCursor = drawGraph($("#graph"), this.review, this.seat, name, (made) => this.#reveal(made));
    this.moveCursor(this.made ?? 0);
  }

  async #reveal(made) {
    await this.#goTo(made);
    $("#replay").scrollIntoView({ block: "nearest" });
  }

  /** Shows the table before the next move, as its mover found it. */
  async #goTo(wanted) {
    const { game, table, review } = this;
    const made = (this.made = Math.min(Math.max(wanted, 0), review.moves.length));
    $("#place").value = made;
    this.moveCursor(made);
    const frame = await get(`${path}/replay?after=${made}`).catch((error) => complain(error.message));
    if (!frame || made !== this.made) return;
    const [move, { view }] = [review.moves[made], frame];
    const scores = view.scores.map((score, seat) => el("span", named(table.players, seat), ` ${figure(score)}`));
    complain();
    this.felt.draw(view, frame.events);
    if (move && (view.hand || view.phase === "keep")) this.felt.mark(move.move);
    fill($("#hands"), el("p.scores", scores), game.hands(view, table));
    fill($("#verdict"), move ? verdict(game, review, table.players, move) : outcome(view.winners, table.players));
  }
}

start(async () => {
  $("#back").href = `/seat/${ownToken()}`;
  $("#download").href = `/api${path}/record`;
  let table, review;
  try {
    table = await get(path);
    review = await get(`${path}/review`, { wait: LONGEST_WAIT });
  } finally {
    $("#working").hidden = true;
  }
  $("#about").textContent = `${GAMES[table.game].title} · ${outcome(table.frames[0].view.winners, table.players)}`;
  $("main").hidden = false;
  new Coach(table, review);
});
