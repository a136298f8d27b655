// The coach's view of a finished game.

import { get, LONGEST_WAIT, ownToken } from "../connection.js";
import { drawGraph, hasGaps } from "../coach/graph.js";
import { Replay } from "../coach/replay.js";
import { costliest, ledger } from "../coach/verdicts.js";
import { $, el, fill, start } from "../dom.js";
import { GAMES } from "../games.js";
import { named } from "../people.js";
import { howJudged, outcome } from "../words.js";

const path = `/seats/${ownToken()}`;

class Coach {
  constructor(table, review) {
    Object.assign(this, { table, review, game: GAMES[table.game], seat: table.seat });
    this.replay = new Replay(path, table, review, (made) => this.moveCursor(made));
    $("#judged").textContent = howJudged(review) + (review.exact ? "" : " ± is a 95% interval.");
    const seats = table.players.map(({ agent }, seat) =>
      el("button.quiet", { onclick: () => this.#lookAt(seat) }, named(table.players, seat), agent && ` (${agent})`),
    );
    fill($("#whose"), seats);
    this.#lookAt(table.seat);
    this.replay.goTo((review.seats[table.seat].costliest[0] ?? 1) - 1);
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
    $("#gaps").hidden = !hasGaps(this.review, seat);
    this.#graph();
  }

  #graph() {
    const { name } = this.table.players[this.seat];
    this.moveCursor = drawGraph($("#graph"), this.review, this.seat, name, (made) => this.#reveal(made));
    this.moveCursor(this.replay.made);
  }

  #reveal(made) {
    this.replay.goTo(made);
    $("#replay").scrollIntoView({ block: "nearest" });
  }
}

start(async () => {
  let table, review;
  try {
    table = await get(path);
    Object.assign($("#back"), { href: `/seat/${ownToken()}`, hidden: false });
    if (table.study) {
      $("#home").href = `/person/${table.study.person}`;
      Object.assign($("#results"), { href: $("#home").href, hidden: false });
    }
    review = await get(`${path}/review`, { wait: LONGEST_WAIT });
  } finally {
    $("#working").hidden = true;
  }
  Object.assign($("#download"), { href: `/api${path}/record`, hidden: false });
  $("#about").textContent = `${GAMES[table.game].title} · ${outcome(table.frames[0].view.winners, table.players)}`;
  $(".review").hidden = false;
  new Coach(table, review);
});
