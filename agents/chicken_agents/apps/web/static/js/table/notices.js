// Cards laid over the felt: a round's count, the next person's turn at a shared screen, and the end of the game.

import { $, el, fill, once } from "../dom.js";
import { avatar, named } from "../people.js";
import { figure, outcome } from "../words.js";

function show(heading, content, ...buttons) {
  const notice = $("#notice");
  notice.hidden = false;
  fill(
    notice,
    el(
      "div.card",
      { role: "group", "aria-labelledby": "headline" },
      el("h2", { id: "headline" }, heading),
      content,
      el("footer", buttons),
    ),
  );
  notice.querySelector(".go").focus({ preventScroll: true });
}

const hide = () => ($("#notice").hidden = true);

/** Puts the card away. Whatever carries on from it is then under the felt. */
function seeTheTable(before = () => {}) {
  const onclick = () => {
    hide();
    before();
    $("#dock .go").focus();
  };
  return el("button.quiet", { onclick }, "See the table");
}

/** Resolves when the button is pressed. */
export function pauseWith(heading, content, label) {
  return new Promise((resolve) => {
    show(heading, content, el("div.row", el("button.big.go", { onclick: once(() => resolve(hide())) }, label)));
  });
}

/** Resolves when the next round is asked for. */
export function pauseForCount({ heading, count }) {
  return new Promise((resolve) => {
    const onward = (kind) => el(kind, { onclick: once(() => resolve(hide())) }, "Next round");
    const beside = () => fill($("#answers"), onward("button.go"));
    show(heading, count, el("div.row", onward("button.big.go")), seeTheTable(beside));
  });
}

export function endButtons({ study, coached }, token) {
  const coach = coached && el("a.button.big.go", { href: `/seat/${token}/coach` }, "Ask the coach");
  const onward = study ? [`/person/${study.person}`, coached ? "Your results" : "Carry on"] : ["/", "Play again"];
  return el("div.moves", coach, el("a.button.big", { href: onward[0], is: { go: !coached } }, onward[1]));
}

/** `lastRound` is the count of the round that ended the game, if it has rounds. */
export function showEnd(table, token, { winners, scores }, lastRound) {
  const { players } = table;
  const totals = players.map((_, seat) =>
    el("tr", el("th", { scope: "row" }, named(players, seat)), el("td", el("b", figure(scores[seat])))),
  );
  show(
    [
      el(
        "span.winners",
        winners.map((seat) => avatar(players[seat], seat)),
      ),
      outcome(winners, players),
    ],
    lastRound ? [el("p.note", lastRound.heading), lastRound.count] : el("table.count", totals),
    endButtons(table, token),
    seeTheTable(),
  );
}
