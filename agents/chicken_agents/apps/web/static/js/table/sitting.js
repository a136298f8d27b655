// One browser at the table. It plays out frames at a pace that can be followed, and offers choices once caught up.

import { get } from "../connection.js";
import { $, complain, el, fill, sleep } from "../dom.js";
import { GAMES } from "../games.js";
import { options, rememberGame } from "../memory.js";
import { offered } from "../presses.js";
import { counted, outcome } from "../words.js";
import { Feed, isOvertaken } from "./feed.js";
import { Hint } from "./hint.js";
import { endButtons, hideNotice, pauseFor, pauseForCount, showCover, showEnd } from "./notices.js";
import { Onlooker } from "./onlooker.js";
import { addToLog, announce, hush, linesOf, PACES, say, showPlayers, showScorecard } from "./panels.js";

const FAR_BEHIND = 60; // frames; a page that is further behind hurries
const SLOW_MOVE = 1000; // milliseconds before the page says that it is still sending
const LEAST_FOR_SETBACK = 0.7; // of the normal pace, for a person's own bust

const prompt = (...words) => fill($("#prompt"), words);

export class Sitting {
  #waiting = []; // frames that are still to be shown
  #choices = [];
  #isPlayingOut = false;
  #sending = null; // the frame in which a move was made, until the server answers
  #lastMove = null;

  /** `shared` has the tokens, by seat, of the people who take turns at this screen. */
  constructor(token, table, shared) {
    Object.assign(this, { table, shared, game: GAMES[table.game], onlooker: new Onlooker(shared.length > 0) });
    this.felt = new this.game.Felt($("#felt"), table);
    this.hint = new Hint(this.game);
    const page = { prompt, say, play: (moves) => this.#play(moves), answers: $("#answers") };
    this.controls = new this.game.Controls($("#controls"), this.felt, table, page);
    document.addEventListener("visibilitychange", () => this.#putDown());
    this.#sit(token, table);
  }

  /** The tokens that this page was opened with, by seat. */
  get tokens() {
    return this.table.players.map((_, seat) => (seat === this.table.seat ? this.token : this.shared[seat]));
  }

  /** Draws the present again, after a change of options. */
  refresh() {
    fill($("#log"));
    addToLog(this.game, this.table, this.log);
    showPlayers(this.game, this.table, this.frame.view, this.shared.length ? null : this.table.seat);
    this.felt.restyle();
  }

  press(key) {
    if (!$("#notice").hidden || this.#sending) return;
    if (key === "H") $("#ask-hint").click();
    else this.controls.press(key);
  }

  async askHint() {
    const best = await this.hint.ask(this.feed.hint(this.frame.made));
    if (best && !this.#sending) {
      this.controls.suggest(best);
      offered(); // the picked dice and the focus have changed
    }
    this.#focus();
  }

  /** A shared phone that was locked, or a tab that was left, may be picked up by anyone. */
  #putDown() {
    const { view } = this.frame;
    if (!document.hidden || this.onlooker.isBarredFrom(view)) return;
    this.onlooker.leave();
    if (!this.onlooker.isBarredFrom(view) || view.to_move === null) return;
    this.#draw();
    if (!this.#isPlayingOut && !this.#sending) this.#offer();
  }

  #sit(token, table) {
    this.token = token;
    Object.assign(this.table, table);
    this.feed = new Feed(token, table.made, (news) => this.#take(news));
    if (!table.over) this.feed.follow();
    complain(table.trouble ?? "");
    this.#take(table);
  }

  /** With a `log`, the first frame does not follow from the one on show. */
  #take({ frames, choices, log }) {
    this.#choices = choices;
    if (log) this.#waiting = [{ ...frames[0], log }, ...frames.slice(1)];
    else this.#waiting.push(...frames);
    if (!this.#isPlayingOut) this.#playOut().catch((error) => complain(error.message));
  }

  async #playOut() {
    this.#isPlayingOut = true;
    while (this.#waiting.length) {
      await this.#letItSinkIn();
      this.#show(this.#waiting.shift());
      await this.#pause();
    }
    this.#isPlayingOut = false;
    await this.#caughtUp();
  }

  /** Holds the frames back while there is something to read: a round's count, or a drawn tile on a shared screen. */
  async #pause() {
    const { view, events, made } = this.frame;
    const round = this.#waiting.length && this.game.roundCount(view, events, this.table);
    if (round) {
      history.replaceState({ counting: made }, ""); // so that a reload comes back to it
      await sleep(this.#dwell());
      await pauseForCount(round);
      history.replaceState(null, "");
    } else if (this.isLingering) {
      await pauseFor("Hide my tiles");
      this.isLingering = false;
      this.onlooker.leave();
      this.#draw();
    }
  }

  #dwell() {
    const { events } = this.frame;
    const least = events[0]?.seat === this.table.seat && this.game.isSetback(events) ? LEAST_FOR_SETBACK : 0;
    const isRushed = document.hidden || this.#waiting.length > FAR_BEHIND;
    return isRushed ? 0 : this.game.dwell(events) * Math.max(PACES[options().pace], least);
  }

  /** Waits before someone else's move until the last one has been on the table long enough. */
  async #letItSinkIn() {
    const [next] = this.#waiting;
    if (next.log || next.events[0].seat === this.table.seat) return;
    const left = this.shownAt + this.#dwell() - performance.now();
    if (left > 0) await sleep(left);
  }

  #show(frame) {
    const { game, table, onlooker } = this;
    const { view } = frame;
    const isTurnOver = view.to_move !== view.seat;
    const hasDrawn = !frame.log && view.to_move !== null && view.hand?.length > this.view.hand?.length;
    this.isLingering = onlooker.isShared && isTurnOver && hasDrawn && !onlooker.isBarredFrom(view);
    if (isTurnOver && !this.isLingering) onlooker.leave();
    Object.assign(this, { frame, shownAt: performance.now(), log: frame.log ?? [...this.log, ...frame.events] });
    this.#setSending(null);
    if (frame.log) fill($("#log"));
    addToLog(game, table, frame.log ?? frame.events);
    this.#draw(frame.log ? [] : frame.events);
  }

  /** Shows the frame with no choices, and tells a screen reader of `news`. */
  #draw(news = []) {
    const { game, table, log } = this;
    const view = this.onlooker.sees(this.frame.view);
    if (view.hand === null && this.view?.hand) hush();
    this.view = view;
    announce(game, table, news);
    hideNotice();
    $("#goal").textContent = (table.study ? `Game ${table.study.game} · ` : "") + game.goal(view, table.rules);
    showPlayers(game, table, view, this.shared.length ? null : table.seat);
    showScorecard(game, table, view, log);
    this.felt.draw(view, log);
    const latest = linesOf(game, table, this.frame.events).at(-1);
    prompt(latest && el("span", { "aria-hidden": "true" }, ...latest.childNodes));
    this.controls.offer(view, []);
    this.hint.offer([]);
    delete $("#dock").dataset.ready;
  }

  #offer() {
    const { view, table } = this;
    if (view.to_move === null) {
      $("main").dataset.over = "";
      prompt(el("b", outcome(view.winners, table.players)));
      fill($("#controls"), endButtons(table, this.token));
      offered();
    } else if (!this.#choices.length) {
      const { name, human } = table.players[view.to_move];
      if (human) $("#prompt").append(" Waiting for ", el("bdi", name), ".");
    } else if (this.onlooker.isBarredFrom(view)) {
      showCover(table.players[table.seat].name, () => {
        this.onlooker.arrive(table.seat);
        this.#draw();
        this.#offer();
      });
    } else {
      this.controls.offer(view, this.#choices);
      this.hint.offer(this.#choices);
      offered(this.#choices.length === 1 && `${table.seat} ${this.#choices[0].move}` === this.#lastMove);
      $("#dock").dataset.ready = this.frame.made;
      if (!this.frame.log || this.shared.length) this.#focus();
    }
  }

  /** The control that had the focus has gone with the last move, so the first of the new ones takes it. */
  #focus() {
    const lost = document.activeElement === document.body || document.activeElement.disabled;
    if (lost) $(".thrown:enabled, #answers button, #controls button:enabled")?.focus({ preventScroll: true });
  }

  async #caughtUp() {
    const { game, table, frame } = this;
    const { view, events } = frame;
    const isOver = view.to_move === null;
    document.title = `${this.#choices.length ? "Your turn · " : ""}${game.title}`;
    if (!table.study)
      this.#remember(isOver ? outcome(view.winners, table.players) : `${counted(frame.made, "move")} in`);
    if (view.to_move !== table.seat && this.shared[view.to_move]) return this.#handOver(this.shared[view.to_move]);
    if (isOver && table.study) Object.assign(table, await get(`/seats/${this.token}`)); // the last game opens the coach
    this.#offer();
    if (!isOver) return;
    await sleep(this.#dwell());
    showEnd(table, this.token, view, game.roundCount(view, events, table), game.tie(view, table));
  }

  #remember(state) {
    const { id, game, players, seat } = this.table;
    const names = players.map(({ name }) => name);
    const played = this.shared.length ? "on one screen" : `as ${names[seat]}`;
    rememberGame({ id, game, names, state, played, tokens: this.tokens, link: location.pathname + location.hash });
  }

  async #handOver(token) {
    this.feed.close();
    history.replaceState(null, "", `/seat/${token}${location.hash}`);
    this.#sit(token, await get(`/seats/${token}`));
  }

  /** While a move is on its way, the picked dice and the hand stay as they are, and take no press. */
  #setSending(frame) {
    this.#sending = frame;
    for (const part of ["#controls", "#answers", "#ask-hint"]) $(part).inert = Boolean(frame);
    $("main").toggleAttribute("data-sending", Boolean(frame));
  }

  async #play(moves) {
    const { frame } = this;
    if (this.#sending) return;
    this.#setSending(frame);
    this.#lastMove = `${this.table.seat} ${moves}`;
    delete $("#dock").dataset.ready;
    const timer = setTimeout(() => this.#sending === frame && prompt("Sending your move…"), SLOW_MOVE);
    try {
      await this.feed.play(frame.made, moves);
    } catch (error) {
      if (isOvertaken(error) || this.#sending !== frame) return;
      complain(error.message);
      this.#setSending(null);
      this.#offer();
    } finally {
      clearTimeout(timer);
    }
  }
}
