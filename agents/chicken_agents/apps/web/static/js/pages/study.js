// A study's link, where people join, and each person's own page.

import { get, ownToken, post } from "../connection.js";
import { $, el, fill, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { copyable } from "../links.js";
import { LONGEST_NAME } from "../lobby/seats.js";
import { recall, remember } from "../memory.js";
import { counted, figure, ownOutcome } from "../words.js";

function introduce({ study, game, games }) {
  document.title = $("#title").textContent = study;
  $("#about").textContent = `${counted(games, "game")} of ${GAMES[game].title}`;
}

const howToPlay = ({ game, rules }) =>
  el("button.big", { type: "button", onclick: () => showRules(game, rules) }, "How to play");

/** A form whose button asks the server for an address, once however often it is pressed, and goes there. */
function leadingTo(findAddress, label, study, ...fields) {
  const [button, mistake] = [el("button.big.go", label), el("p.mistake", { role: "alert" })];
  const onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      location.assign(await findAddress());
    } catch (error) {
      mistake.textContent = error.message;
      button.disabled = false;
    }
  };
  return el("form", { onsubmit }, fields, mistake, el("div.row", button, howToPlay(study)));
}

async function welcome() {
  const study = await get(`/studies/${ownToken()}`);
  const known = recall("person") && (await get(`/people/${recall("person")}`).catch(() => null));
  const name = el("input", { required: true, maxlength: LONGEST_NAME, autocomplete: "off" });
  const join = async () => `/person/${(await post(`/studies/${ownToken()}/people`, { name: name.value })).token}`;
  introduce(study);
  fill(
    $("#study"),
    known &&
      el(
        "section.card",
        el("h2", "Welcome back"),
        el(
          "div.row",
          el("a.button.big.go", { href: `/person/${recall("person")}` }, "Go on as ", el("bdi", known.name)),
        ),
        el("p.note", "Someone else? Join below."),
      ),
    el(
      "section.card",
      el("p.welcome", study.welcome),
      el(
        "p",
        "You play against the computer. Who each opponent was, and the coach's advice, are shown once you have finished. Your name and moves are recorded for whoever runs this study.",
      ),
      leadingTo(join, "Join", study, el("label.field", "Your name, or the code that you were given", name)),
    ),
  );
}

function gameRow({ token, seat, result, opponent }, place, finished) {
  const scores =
    result && [result.scores[seat], ...result.scores.filter((_, other) => other !== seat)].map(figure).join(" to ");
  const state = result ? `${ownOutcome(result.winners, seat)}, ${scores}` : "in play";
  const href = `/seat/${token}${finished ? "/coach" : ""}`;
  return el(
    "li",
    el("a", { href }, el("b", `Game ${place + 1}`), el("span", opponent && `against ${opponent}`), el("small", state)),
  );
}

async function progress() {
  const study = await get(`/people/${ownToken()}`);
  const { played, games, finished, name } = study;
  const done = played.filter(({ result }) => result).length;
  const next = async () => `/seat/${(await post(`/people/${ownToken()}/next`)).token}`;
  const eggs = Array.from({ length: games }, (_, place) => el("span.egg", { is: { unlaid: place >= done } }));
  remember("person", ownToken());
  introduce(study);
  fill(
    $("#study"),
    el(
      "section.card",
      el("h2", finished ? "Thank you, " : "Hello, ", el("bdi", name)),
      el("p.carton", { "aria-hidden": "true" }, eggs),
      el(
        "p",
        `You have finished ${done} of ${counted(games, "game")}.`,
        finished && " Pick one below for the coach's view of it.",
      ),
      finished
        ? el("div.row", el("a.button.big", { href: "/" }, "Play for fun"))
        : leadingTo(next, `${played.length > done ? "Go on with" : "Start"} game ${done + 1}`, study),
    ),
    el(
      "ul.listing",
      played.map((game, place) => gameRow(game, place, finished)),
    ),
    el("p.note", "This page's link is yours alone. Keep it to go on later, or on another device."),
    copyable(location.pathname, "your link"),
  );
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // after the Back button

start(location.pathname.startsWith("/study/") ? welcome : progress);
