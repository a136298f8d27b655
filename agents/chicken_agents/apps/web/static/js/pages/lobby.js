// Choosing a game, its seats and its rules.

import { get, LONGEST_WAIT, newKey, post } from "../connection.js";
import { $, el, fill, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { tokensIn } from "../links.js";
import { RulesForm } from "../lobby/rules.js";
import { showFitting, showLinks, showSeats } from "../lobby/seats.js";
import { recall, remember, rememberGame } from "../memory.js";
import { participant } from "../participant.js";
import { listed } from "../words.js";

const USUAL_RIVAL = "heuristic";
const PATIENCE = 1500; // milliseconds before a slow start is explained
const SLOW_START = "Laying the table. The hens can take a few minutes to learn rules that are new to them.";
const rival = () => ({ name: "", agent: USUAL_RIVAL });
const linksPage = (tokens) => `/#seats=${tokens}`;

class Lobby {
  constructor(menu) {
    const [game] = Object.keys(menu);
    const rivals = Array.from({ length: (menu[game].house.players ?? 2) - 1 }, rival);
    this.menu = menu;
    this.setup = { game, seats: [{ name: "", agent: null }, ...rivals], rules: {}, extras: {}, ...recall("setup") };
    fill(
      $("#games"),
      Object.keys(menu).map((name) => this.#gameCard(name)),
    );
    $("#add-seat").onclick = () => this.#draw(this.setup.seats.push(rival()));
    $("#reset").onclick = () => this.#draw((this.setup.rules[this.setup.game] = {}));
    $("#how").onclick = () => this.#explain();
    $("#setup").onsubmit = (event) => this.#start(event);
    $("#setup").addEventListener("invalid", () => ($("details").open = true), true);
    this.#draw();
    $("#setup").hidden = false;
  }

  get #chosen() {
    return (this.setup.rules[this.setup.game] ??= {});
  }

  get #usual() {
    const { game, seats } = this.setup;
    return { ...GAMES[game].suitedTo(seats.length), ...this.menu[game].house, players: seats.length };
  }

  get #wanted() {
    return { game: this.setup.game, rules: { ...this.#usual, ...this.#chosen } };
  }

  get #extras() {
    return Object.keys(this.menu[this.setup.game].extras).filter((name) => this.setup.extras[name]);
  }

  #gameCard(game) {
    const { title, tagline, emblem } = GAMES[game];
    const onchange = () => this.#draw((this.setup.game = game));
    return el(
      "label.game-card",
      el("input.unseen", { type: "radio", name: "game", value: game, checked: game === this.setup.game, onchange }),
      el("span.emblem", { "aria-hidden": "true" }, emblem()),
      el("b", title),
      el("small", tagline),
    );
  }

  #draw() {
    const { game, seats, extras } = this.setup;
    const offer = this.menu[game];
    const focused = document.activeElement.id;
    for (const seat of seats)
      if (seat.agent && !offer.agents.some(({ name }) => name === seat.agent)) seat.agent = USUAL_RIVAL;
    showSeats(seats, offer.agents, () => this.#draw());
    this.form = new RulesForm(offer, this.#usual, this.#chosen, () => this.#check());
    const switches = Object.entries(offer.extras).map(([name, label]) => {
      const onchange = ({ target }) => (extras[name] = target.checked);
      return el("label.option", label, el("input", { type: "checkbox", checked: extras[name], onchange }));
    });
    fill($("#extras"), switches);
    document.getElementById(focused)?.focus();
    this.#check();
  }

  /** Says what is wrong with the rules, or with an agent under them. Only the latest check is waited for. */
  async #check() {
    this.checking?.abort();
    const { signal } = (this.checking = new AbortController());
    try {
      this.form.showDerived((await post("/rules", this.#wanted, { signal })).rules);
      this.#object("");
      const { agents } = await post("/agents", this.#wanted, { signal });
      const unfit = this.setup.seats.find(({ agent }) => agent && !agents.includes(agent));
      showFitting(agents);
      if (unfit) this.#object(`The hen “${unfit.agent}” cannot play with these rules and seats. Choose another.`);
    } catch (error) {
      if (!signal.aborted) this.#object(error.message);
    }
  }

  #object(message) {
    $("#mistake").textContent = this.form.reworded(message);
  }

  async #explain() {
    const { rules, message } = await post("/rules", this.#wanted).catch((error) => error);
    if (!rules) this.#object(message);
    else if (!$("dialog")) showRules(this.setup.game, rules, { extras: this.#extras });
  }

  async #start(event) {
    event.preventDefault();
    $("#start").disabled = true;
    const timer = setTimeout(() => $("#outage").textContent || ($("#waiting").textContent = SLOW_START), PATIENCE);
    const wanted = this.setup.seats.map(({ name, agent }, seat) => ({
      name: name.trim() || `Player ${seat + 1}`,
      agent,
    }));
    const request = {
      ...this.#wanted,
      seats: wanted,
      extras: this.#extras,
      person: participant() ?? "",
      key: newKey(),
    };
    try {
      const { seats } = await post("/games", request, { wait: LONGEST_WAIT });
      const [names, tokens] = [seats.map(({ name }) => name), seats.map(({ token }) => token ?? "")];
      const people = tokens.filter(Boolean);
      const link = people.length > 1 ? linksPage(tokens) : `/seat/${people[0]}`;
      remember("setup", this.setup);
      rememberGame({ game: request.game, names, tokens, link, state: "just laid" });
      location.assign(link);
    } catch (error) {
      await this.#check(); // which has plainer words for most refusals
      if (!$("#mistake").textContent) this.#object(error.message);
      $("#start").disabled = false;
    } finally {
      clearTimeout(timer);
      $("#waiting").textContent = "";
    }
  }
}

function showRecent(games) {
  const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const rows = games.map(({ link, game, names, state, played, when, tokens = [] }) => {
    const details = [played, state, when && dates.format(when)].filter(Boolean).join(" · ");
    return el(
      "li",
      el("a", { href: link }, el("b", GAMES[game].title), el("span", listed(names)), el("small", details)),
      tokens.filter(Boolean).length > 1 && el("a.beside", { href: linksPage(tokens) }, "Links"),
    );
  });
  fill($("#recent ul"), rows);
  $("#recent").hidden = !rows.length;
}

/** While a study runs, the lobby is for those who have finished it. Returns whether it is shut to this browser. */
async function showClosed() {
  const person = participant();
  const progress = person && (await get(`/people/${person}`).catch(() => null));
  Object.assign($("#resume"), { hidden: !progress, href: `/person/${person}` });
  $("#closed").hidden = Boolean(progress?.finished);
  return !$("#closed").hidden;
}

addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // after the Back button
addEventListener("hashchange", () => location.reload());

start(async () => {
  const tokens = tokensIn("seats");
  if (tokens.length) {
    const { players } = await get(`/seats/${tokens.find(Boolean)}`);
    const names = players.map(({ name }) => name);
    return showLinks(names, tokens.slice(0, names.length));
  }
  const { games, study } = await get("/menu");
  if (!study || !(await showClosed())) new Lobby(games);
  showRecent(recall("games", []));
});
