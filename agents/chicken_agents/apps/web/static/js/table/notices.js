// Cards laid over the felt: a round's count, the cover on a shared screen, and the end of the game.

import { $, el, fill, signScrolling } from "../dom.js";
import { avatar, named } from "../people.js";
import { offered } from "../presses.js";
import { figure, outcome } from "../words.js";

const GUARDED = { "data-move": true }; // a card can come up under a finger that is about to tap again

function show(heading, content, ...buttons) {
  const notice = $("#notice");
  notice.hidden = false;
  const body = el("div.scroll", { tabindex: 0, role: "group", "aria-labelledby": "headline" }, content);
  fill(
    notice,
    el("div.card", el("h2", { id: "headline" }, heading), el("div", signScrolling(body)), el("footer", buttons)),
  );
  offered();
  notice.querySelector(".go").focus({ preventScroll: true });
}

export function hideNotice() {
  $("#notice").hidden = true;
  fill($("#notice"));
}

/** Puts the card away. Whatever carries on from it is then under the felt. */
function seeTheTable(before = () => {}) {
  const onclick = () => {
    hideNotice();
    before();
    offered();
    $("#dock .go").focus();
  };
  return el("button.quiet", { ...GUARDED, onclick }, "See the table");
}

export function showCover(name, onLift) {
  const lift = el("button.big.go", { ...GUARDED, onclick: () => onLift(hideNotice()) }, "Show my tiles");
  show(["Pass it to ", el("bdi", name)], el("p", "Everyone else, look away."), lift);
}

/** Resolves when a button beside the prompt is pressed. */
export function pauseFor(label) {
  return new Promise((resolve) => {
    fill($("#onward"), el("button.go", { ...GUARDED, onclick: () => resolve(fill($("#onward"))) }, label));
    offered();
    $("#onward button").focus({ preventScroll: true });
  });
}

/** Resolves when the next round is asked for. */
export function pauseForCount({ heading, count }) {
  return new Promise((resolve) => {
    const onward = el("button.big.go", { ...GUARDED, onclick: () => resolve(hideNotice()) }, "Next round");
    const beside = () => pauseFor("Next round").then(resolve);
    show(heading, count, onward, seeTheTable(beside));
  });
}

export function endButtons({ study, coached }, token) {
  const coach = coached && el("a.button.big.go", { ...GUARDED, href: `/seat/${token}/coach` }, "Ask the coach");
  const [href, label] = study
    ? [`/person/${study.person}`, coached ? "Your results" : "Carry on"]
    : ["/", "Play again"];
  return el("div.moves", coach, el("a.button.big", { ...GUARDED, href, is: { go: !coached } }, label));
}

/** `lastRound` is the count of the round that ended the game, if it has rounds. `tie` explains equal scores. */
export function showEnd(table, token, { winners, scores }, lastRound, tie) {
  const { players } = table;
  const totals = players.map((_, seat) =>
    el("tr", el("th", { scope: "row" }, named(players, seat)), el("td", el("b", figure(scores[seat])))),
  );
  const faces = winners.map((seat) => avatar(players[seat], seat));
  show(
    [el("span.winners", faces), outcome(winners, players)],
    [tie && el("p", tie), lastRound ? [el("p.note", lastRound.heading), lastRound.count] : el("table.count", totals)],
    endButtons(table, token),
    seeTheTable(),
  );
}
