// Choosing a game, its seats and its rules.

import { get, post } from "../connection.js";
import { $, el, fill, start } from "../dom.js";
import { GAMES, showRules } from "../games.js";
import { showDerived, showOptions } from "../lobby/rules.js";
import { showLinks, showSeats } from "../lobby/seats.js";
import { recall, remember } from "../memory.js";
import { listed } from "../words.js";

const USUAL_RIVAL = "heuristic";
const PATIENCE = 1500; // milliseconds before a slow start is explained
const rival = () => ({ name: "", agent: USUAL_RIVAL });

class Lobby {
  constructor(menu) {
    const players = menu.dice.house.players ?? 2;
    const seats = [{ name: "", agent: null }, ...Array.from({ length: players - 1 }, rival)];
    this.menu = menu;
    this.setup = recall("setup", { game: "dice", seats, rules: {} });
    fill(
      $("#games"),
      Object.keys(menu).map((game) => this.#gameCard(game)),
    );
    $("#add-seat").onclick = () => this.#draw(this.setup.seats.push(rival()));
    $("#reset").onclick = () => this.#draw((this.setup.rules = {}));
    $("#how").onclick = () => this.#check().then((rules) => rules && showRules(this.setup.game, rules));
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
    const { game, seats } = this.setup;
    const { agents, options } = this.menu[game];
    const focused = document.activeElement.id;
    for (const seat of seats)
      if (seat.agent && !agents.some(({ name }) => name === seat.agent)) seat.agent = USUAL_RIVAL;
    showSeats(seats, agents, () => this.#draw());
    showOptions(options, GAMES[game].LABELS, this.#usual, this.#chosen, () => this.#check());
    document.getElementById(focused)?.focus();
    this.#check();
  }

  /** The complete rules, or nothing if they clash. */
  async #check() {
    const asked = (this.checking = post("/rules", this.#wanted));
    const { rules, message } = await asked.catch((error) => error);
    if (asked === this.checking) {
      $("#mistake").textContent = message ?? "";
      showDerived(rules ?? {}, this.#chosen);
    }
    return rules;
  }

  async #start(event) {
    event.preventDefault();
    $("#start").disabled = true;
    const explain = () =>
      ($("#waiting").textContent = "The hens are learning these rules. The first time, that can take a few minutes.");
    const timer = setTimeout(explain, PATIENCE);
    try {
      const wanted = this.setup.seats.map(({ name, agent }, seat) => ({
        name: name.trim() || `Player ${seat + 1}`,
        agent,
      }));
      const { seats } = await post("/games", { ...this.#wanted, seats: wanted, person: recall("person", "") });
      const people = seats.filter(({ token }) => token);
      remember("setup", this.setup);
      if (people.length > 1) showLinks(seats);
      else location.assign(`/seat/${people[0].token}`);
    } catch (error) {
      $("#mistake").textContent = error.message;
      $("#start").disabled = false;
    } finally {
      clearTimeout(timer);
      $("#waiting").textContent = "";
    }
  }
}

function showRecent(games) {
  const rows = games.map(({ link, game, names, state }) =>
    el("li", el("a", { href: link }, el("b", GAMES[game].title), el("span", listed(names)), el("small", state))),
  );
  fill($("#recent ul"), rows);
  $("#recent").hidden = !rows.length;
}

/** While a study runs, the lobby is for those who have finished it. Returns whether it is shut to this browser. */
async function showClosed() {
  const person = recall("person");
  const progress = person && (await get(`/people/${person}`).catch(() => null));
  Object.assign($("#resume"), { hidden: !progress, href: `/person/${person}` });
  $("#closed").hidden = Boolean(progress?.finished);
  return !$("#closed").hidden;
}

addEventListener("pageshow", () => ($("#start").disabled = false)); // after the Back button

start(async () => {
  const { games, study } = await get("/menu");
  if (!study || !(await showClosed())) new Lobby(games);
  showRecent(recall("games", []));
});
