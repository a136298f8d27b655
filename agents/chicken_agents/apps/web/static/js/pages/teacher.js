// The teacher's page: the link for joining, how far everyone has got, and the report.

import { LONGEST_WAIT, get, ownToken, post } from "../connection.js";
import { $, el, fill, openDialog, sleep, start } from "../dom.js";
import { GAMES } from "../games.js";
import { copyable, localLinksNote, qrCode } from "../links.js";
import { counted, listed } from "../words.js";

const REFRESH = 2000; // milliseconds
const ADDRESS = `/teachers/${ownToken()}`;

/** Leaves an unchanged text alone, so that a screen reader does not say it again. */
function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Covers the page, which is not for that person's eyes. */
function showLink(path, label) {
  openDialog(label, qrCode(path, label), copyable(path, label));
  $("dialog").classList.add("covering");
}

function handout({ link, running }) {
  const [path, label] = [`/study/${link}`, "the class link"];
  if (!running) return el("p.mistake", "This study is not running. To go on, start the server with its study file.");
  return el(
    "div.card",
    { id: "handout" },
    qrCode(path, label),
    el(
      "section",
      el("h2", "The class link"),
      el("p", "People join by opening this link, or by pointing a phone's camera at the code."),
      copyable(path, label),
      localLinksNote(),
      // In a tab of its own, since a projector would also show this page's secret address.
      el("div.row", el("a.button", { href: `${path}#code`, target: "_blank" }, "Show it to the class")),
    ),
  );
}

function downloads() {
  const address = (name, coach) => `/api${ADDRESS}/${name}?coach=${coach}`;
  const coach = el("input", { type: "checkbox", checked: true });
  const mistake = el("p.mistake", { role: "alert" });
  const download = (name, isReport) => async (event) => {
    const [button, judged] = [event.currentTarget, isReport && coach.checked];
    button.disabled = true;
    say(mistake, "");
    try {
      await (judged ? post(`${ADDRESS}/reviews`, {}, { wait: LONGEST_WAIT }) : get(ADDRESS));
      el("a", { href: address(name, judged), download: name }).click();
    } catch (error) {
      say(mistake, error.message);
    }
    button.disabled = false;
  };
  return el(
    "section.card",
    el("h2", "Download the results so far"),
    el(
      "div.row",
      el("button.go", { onclick: download("report.html", true) }, "Report"),
      el("button", { onclick: download("report.csv", true) }, "Spreadsheet"),
      el("button", { onclick: download("records.jsonl", false) }, "Game records"),
    ),
    el("label.checkbox", coach, "Judge the moves, to tell luck from skill. This can take minutes."),
    el("p.note", { id: "judging", role: "status" }),
    mistake,
    el("p.note", "The records of unfinished games give away their dice and deals, so keep those private."),
  );
}

function newRow({ number, name, token }, games) {
  const label = `${name}'s link`;
  return el(
    "li",
    el("b", `${number}. `, el("bdi", name)),
    el("div", el("small"), el("progress", { max: games, "aria-hidden": "true" })),
    el("button", { "aria-label": label, onclick: () => showLink(`/person/${token}`, label) }, "Link"),
    el("p.mistake", { role: "alert" }),
  );
}

function howFar({ begun, finished, moved }, games) {
  if (!begun) return "Has not started";
  if (finished === games) return `Finished all ${games}`;
  const when = new Date(1000 * moved);
  const dateStyle = when.toDateString() === new Date().toDateString() ? undefined : "medium";
  return `${finished} of ${games} finished, last move ${when.toLocaleString([], { dateStyle, timeStyle: "short" })}`;
}

/** Rows are changed in place, so that the keyboard's focus stays where it is. */
function showProgress({ people, games, judging }) {
  const done = people.filter(({ finished }) => finished === games).length;
  say($("#turnout"), `${counted(people.length, "person", "people")} joined, ${done} finished`);
  people.forEach((person, place) => {
    const row = $("#people").children[place] ?? $("#people").appendChild(newRow(person, games));
    row.querySelector("progress").value = person.finished;
    say(row.querySelector("small"), howFar(person, games));
    say(row.querySelector(".mistake"), person.failure ? `Their opponent cannot play. ${person.failure}` : "");
  });
  say($("#judging"), judging ? `Judging game ${judging[0] + 1} of ${judging[1]}.` : "");
}

start(async () => {
  let study = await get(ADDRESS);
  document.title = $("#title").textContent = study.study;
  $("#about").textContent = `The teacher's page. ${counted(study.games, "game")} of ${GAMES[study.game].title} each.`;
  fill(
    $("#teacher"),
    handout(study),
    downloads(),
    el(
      "section.card",
      el("h2", { id: "turnout" }),
      el("p.note", `Order and seats balance with every ${study.balanced_with} people.`),
      el("ul", { id: "people" }),
    ),
    el("details.card", el("summary", "The opponents"), el("p", listed(study.opponents))),
    el("p.note", "Keep this page's address to yourself: it opens everyone's games, and names the opponents."),
  );
  while (true) {
    showProgress(study);
    await sleep(REFRESH);
    study = await get(ADDRESS);
  }
});
