// One seat's line to the server. Whatever arrives twice or late, each frame is handed on once and in order.

import { get, LONGEST_WAIT, post } from "../connection.js";
import { complain, sleep } from "../dom.js";

const RETRY = 1500; // milliseconds

export class Feed {
  constructor(token, made, onNews) {
    Object.assign(this, { path: `/seats/${token}`, made, onNews });
  }

  async follow() {
    // A browser allows one server few connections, so a hidden tab asks now and then rather than hold one open.
    const letGo = () => this.request.abort();
    document.addEventListener("visibilitychange", letGo);
    while (!this.closed) {
      this.request = new AbortController();
      try {
        const wait = document.hidden || this.isCut ? 0 : LONGEST_WAIT;
        this.#take(await get(`${this.path}/news?after=${this.made}`, { wait, signal: this.request.signal }));
        if (document.hidden) await sleep(RETRY);
      } catch (error) {
        if (this.request.signal.aborted) continue;
        this.isCut = true;
        complain(error.message);
        await sleep(RETRY);
      }
    }
    document.removeEventListener("visibilitychange", letGo);
  }

  close() {
    this.closed = true;
    this.request?.abort();
  }

  /** The server takes moves only if the game is still where this page shows it. */
  async play(moves) {
    this.#take(await post(`${this.path}/moves`, { after: this.made, moves }));
  }

  hint() {
    return post(`${this.path}/hint`, { after: this.made });
  }

  #take(news) {
    if (this.closed || news.made < this.made) return;
    complain(news.trouble ?? "");
    const frames = news.frames.filter(({ made }) => made > this.made);
    Object.assign(this, { made: news.made, closed: news.over, isCut: false });
    if (frames.length) this.onNews({ ...news, frames });
  }
}
