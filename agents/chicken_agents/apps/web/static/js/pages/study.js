// A study's link, where people join, and each person's own page.

import { get, newKey, ownToken, post } from "../connection.js";
import { $, el, fill, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { copyable, qrCode } from "../links.js";
import { LONGEST_NAME } from "../lobby/seats.js";
import { deviceOwner, forgetJoining, joiningKey, setDeviceOwner, setParticipant } from "../participant.js";
import { counted, figure, listed, ownOutcome } from "../words.js";

function introduce({ study, game, games }) {
  document.title = $("#title").textContent = study;
  $("#about").textContent = `${counted(games, "game")} of ${GAMES[game].title}`;
}

const howToPlay = ({ game, rules }) =>
  el("button.big", { type: "button", onclick: () => showRules(game, rules, { hints: false }) }, "How to play");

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

function joinForm(study) {
  const name = el("input", { required: true, maxlength: LONGEST_NAME, autocomplete: "off" });
  const [isOwnDevice, key] = [el("input", { type: "checkbox" }), joiningKey(newKey())];
  const join = async () => {
    const { token } = await post(`/studies/${ownToken()}/people`, { name: name.value, key });
    forgetJoining();
    setDeviceOwner(isOwnDevice.checked ? token : null);
    return `/person/${token}`;
  };
  return [
    el(
      "p",
      "You play against the computer. Who each opponent was, and the coach's advice, are shown once you have finished. Your name and moves are recorded for whoever runs this study.",
    ),
    leadingTo(
      join,
      "Join",
      study,
      el("label.field", "Your name, or the code that you were given", name),
      el("label.checkbox", isOwnDevice, "Remember me: nobody else uses this device"),
    ),
  ];
}

async function welcome() {
  setParticipant(null); // whoever opens the class link may be the next person at this computer
  const study = await get(`/studies/${ownToken()}`);
  const owner = deviceOwner() && (await get(`/people/${deviceOwner()}`).catch(() => null));
  introduce(study);
  fill(
    $("#study"),
    owner?.study === study.study &&
      el(
        "section.card",
        el("h2", "Welcome back"),
        el("div.row", el("a.button.big.go", { href: `/person/${deviceOwner()}` }, "Go on as ", el("bdi", owner.name))),
      ),
    el("section.card", study.closed ? el("h2", study.closed) : [el("p.welcome", study.welcome), joinForm(study)]),
    el("p.note", "Joined before, and lost your link? Whoever runs this study can give it to you again."),
  );
}

/** The class link alone, for a projector. */
async function poster() {
  introduce(await get(`/studies/${ownToken()}`));
  const address = el("p", location.origin + location.pathname);
  fill($("#study"), el("section.card.projected", qrCode(location.pathname, "the class link"), address));
}

function gameRow({ token, seat, result, opponent, hens }, place, finished) {
  const scores =
    result && [result.scores[seat], ...result.scores.filter((_, other) => other !== seat)].map(figure).join(" to ");
  const state = result ? `${ownOutcome(result.winners, seat)}, ${scores}` : "in play";
  const href = `/seat/${token}${finished ? "/coach" : ""}`;
  return el(
    "li",
    el("a", { href }, el("b", `Game ${place + 1}`), el("span", opponent && `against ${listed(hens)} (${opponent})`), el("small", state)),
  );
}

function leave({ link }) {
  setDeviceOwner(null);
  location.replace(`/study/${link}`);
}

async function progress() {
  const study = await get(`/people/${ownToken()}`);
  const { played, games, finished, name, paused } = study;
  const done = played.filter(({ result }) => result).length;
  const next = async () => `/seat/${(await post(`/people/${ownToken()}/next`)).token}`;
  const eggs = Array.from({ length: games }, (_, place) => el("span.egg", { is: { unlaid: place >= done } }));
  setParticipant(ownToken());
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
        : paused
          ? el("p.mistake", paused)
          : leadingTo(next, `${played.length > done ? "Go on with" : "Start"} game ${done + 1}`, study),
    ),
    el(
      "ul.listing",
      played.map((game, place) => gameRow(game, place, finished)),
    ),
    el("p.note", "This page's link is yours alone. Keep it to go on later, or on another device."),
    copyable(location.pathname, "your link"),
    el("details.card", el("summary", "Go on with a phone"), qrCode(location.pathname, "your link")),
    el("div.row", el("button.quiet", { onclick: () => leave(study) }, "Leave this device to someone else")),
  );
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // after the Back button

start(location.pathname.startsWith("/person/") ? progress : location.hash === "#code" ? poster : welcome);
