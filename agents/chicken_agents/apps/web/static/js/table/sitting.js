// One browser at the table. It plays out frames at a pace that can be followed, and offers choices once caught up.

import { get } from "../connection.js";
import { $, complain, el, fill, sleep } from "../dom.js";
import { GAMES } from "../games.js";
import { options, rememberGame } from "../memory.js";
import { counted, outcome } from "../words.js";
import { Feed } from "./feed.js";
import { endButtons, pauseForCount, pauseWith, showEnd } from "./notices.js";
import {
  addToLog,
  announce,
  explainSlowHint,
  linesOf,
  PACES,
  say,
  showHint,
  showPlayers,
  showScorecard,
} from "./panels.js";

const FAR_BEHIND = 60; // frames; a page that is further behind hurries
const PATIENCE = 2500; // milliseconds before a slow hint is explained

export class Sitting {
  #waiting = []; // frames that are still to be shown
  #choices = [];

  /** `shared` has the tokens, by seat, of the people who take turns at this screen. */
  constructor(token, table, shared) {
    Object.assign(this, { table, shared, game: GAMES[table.game], link: location.pathname + location.hash });
    this.felt = new this.game.Felt($("#felt"), table);
    const page = {
      prompt: (...words) => fill($("#prompt"), words),
      play: (moves) => this.#play(moves),
      answers: $("#answers"),
      say,
    };
    this.controls = new this.game.Controls($("#controls"), this.felt, table, page);
    this.#sit(token, table);
  }

  /** Draws the present again, after a change of options. */
  refresh() {
    fill($("#log"));
    addToLog(this.game, this.table, this.log);
    const onward = this.isPlayingOut ? [...$("#answers").children] : []; // after a round, the way to the next
    this.#draw();
    fill($("#answers"), onward);
    if (this.isHandingOver) fill($("#controls"));
    else if (!this.isPlayingOut) this.#offer();
  }

  press(key) {
    if (key === "H") $("#ask-hint").click();
    else if ($("#notice").hidden) this.controls.press(key);
  }

  async askHint() {
    const asked = this.frame;
    $("#ask-hint").disabled = true;
    $("#ask-hint").textContent = "Thinking…";
    const timer = setTimeout(() => this.frame === asked && explainSlowHint(), PATIENCE);
    try {
      const advice = await this.feed.hint();
      if (this.frame !== asked) return;
      showHint(this.game, advice);
      this.controls.suggest(advice.moves[0].move);
    } catch (error) {
      $("#hint").hidden = true;
      if (error.status !== 409) complain(error.message);
    } finally {
      clearTimeout(timer);
      $("#ask-hint").textContent = "Hint";
      $("#ask-hint").disabled = this.isPlayingOut || this.#choices.length < 2;
      this.#focus();
    }
  }

  #sit(token, table) {
    Object.assign(this, { token, isHandingOver: false });
    Object.assign(this.table, table);
    this.feed?.close();
    this.feed = new Feed(token, table.made, (news) => this.#take(news));
    if (!table.over) this.feed.follow();
    complain(table.trouble ?? "");
    this.#take(table);
  }

  #take({ frames, choices, log }) {
    this.#choices = choices;
    if (log) this.#waiting = [{ ...frames.at(-1), log }];
    else this.#waiting.push(...frames);
    if (!this.isPlayingOut) this.#playOut().catch((error) => complain(error.message));
  }

  async #playOut() {
    this.isPlayingOut = true;
    while (this.#waiting.length) {
      await this.#letItSinkIn();
      this.#show(this.#waiting.shift());
      const round = this.#waiting.length && this.game.roundCount(this.frame.view, this.frame.events, this.table);
      if (round) {
        await sleep(this.#dwell());
        await pauseForCount(round);
      }
    }
    this.isPlayingOut = false;
    await this.#caughtUp();
  }

  #dwell() {
    const isRushed = document.hidden || this.#waiting.length > FAR_BEHIND;
    return isRushed ? 0 : this.game.dwell(this.frame.events) * PACES[options().pace];
  }

  /** Waits before someone else's move until the last one has been on the table long enough. */
  async #letItSinkIn() {
    const [next] = this.#waiting;
    if (next.log || next.events[0].seat === this.table.seat) return;
    const left = this.shownAt + this.#dwell() - performance.now();
    if (left > 0) await sleep(left);
  }

  #show(frame) {
    Object.assign(this, { frame, shownAt: performance.now(), log: frame.log ?? [...this.log, ...frame.events] });
    if (frame.log) fill($("#log"));
    else announce(this.game, this.table, frame.events);
    addToLog(this.game, this.table, frame.log ?? frame.events);
    this.#draw();
  }

  #draw() {
    const {
      game,
      table,
      log,
      frame: { view, events },
    } = this;
    $("#goal").textContent = (table.study ? `Game ${table.study.game} · ` : "") + game.goal(view, table.rules);
    showPlayers(game, table, view, view.to_move);
    showScorecard(game, table, view, log);
    this.felt.draw(view, log);
    this.#withhold();
    const latest = linesOf(game, table, events).at(-1);
    fill($("#prompt"), latest && el("span", { "aria-hidden": "true" }, ...latest.childNodes));
  }

  #withhold() {
    this.controls.offer(this.frame.view, []);
    $("#hint").hidden = $("#ask-hint").disabled = true;
    delete $("#dock").dataset.ready;
  }

  #offer() {
    const { view } = this.frame;
    if (view.to_move === null) {
      $("main").dataset.over = "";
      fill($("#prompt"), el("b", outcome(view.winners, this.table.players)));
      fill($("#controls"), endButtons(this.table, this.token));
    } else if (this.#choices.length) {
      this.controls.offer(view, this.#choices);
      $("#ask-hint").disabled = this.#choices.length < 2;
      $("#dock").dataset.ready = this.frame.made;
      if (!this.frame.log || this.shared.length) this.#focus();
    } else if (this.table.players[view.to_move].human) {
      fill($("#prompt"), "Waiting for ", el("bdi", this.table.players[view.to_move].name), ".");
    }
  }

  /** The control that had the focus has gone with the last move, so the first of the new ones takes it. */
  #focus() {
    const lost = document.activeElement === document.body || document.activeElement.disabled;
    if (lost) $(".thrown:enabled, #answers button, #controls button:enabled")?.focus({ preventScroll: true });
  }

  async #caughtUp() {
    const {
      game,
      table,
      frame: { view, events },
    } = this;
    const isOver = view.to_move === null;
    document.title = `${this.#choices.length ? "Your turn · " : ""}${game.title}`;
    const state = isOver ? outcome(view.winners, table.players) : `${counted(this.frame.made, "move")} in`;
    if (!table.study)
      rememberGame({ link: this.link, game: table.game, names: table.players.map(({ name }) => name), state });
    if (view.to_move !== table.seat && this.shared[view.to_move]) return this.#handOver(view.to_move);
    if (isOver && table.study) Object.assign(table, await get(`/seats/${this.token}`)); // the last game opens the coach
    this.#offer();
    if (!isOver) return;
    await sleep(this.#dwell());
    showEnd(table, this.token, view, game.roundCount(view, events, table));
  }

  async #handOver(seat) {
    const { view } = this.frame;
    this.feed.close();
    this.isHandingOver = true;
    if (view.hand) {
      fill($("#controls"));
      await pauseWith(
        ["Pass it to ", el("bdi", this.table.players[seat].name)],
        el("p", "Everyone else, look away."),
        "Show my tiles",
      );
    }
    history.replaceState(null, "", `/seat/${this.shared[seat]}${location.hash}`);
    this.#sit(this.shared[seat], await get(`/seats/${this.shared[seat]}`));
  }

  async #play(moves) {
    const { frame } = this;
    this.#withhold();
    try {
      await this.feed.play(moves);
    } catch (error) {
      if (error.status !== 409) complain(error.message); // 409: another tab was first, and the feed brings its move
      if (this.frame === frame && !this.isPlayingOut) this.#offer();
    }
  }
}
