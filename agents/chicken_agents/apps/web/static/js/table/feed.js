// One seat's line to the server. Whatever arrives twice or late, each frame is handed on once and in order.

import { get, LONGEST_WAIT, post } from "../connection.js";
import { complain, sleep } from "../dom.js";

const PAUSE = 1500; // milliseconds between requests that are not held

export class Feed {
  #position = new AbortController(); // ends the requests about a position that the game has left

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
        const wait = document.hidden ? 0 : LONGEST_WAIT;
        this.#take(await get(`${this.path}/news?after=${this.made}`, { wait, signal: this.request.signal }));
        if (document.hidden) await sleep(PAUSE);
      } catch (error) {
        if (this.request.signal.aborted) continue;
        complain(error.message);
        await sleep(PAUSE);
      }
    }
    document.removeEventListener("visibilitychange", letGo);
  }

  close() {
    this.closed = true;
    this.request?.abort();
    this.#position.abort();
  }

  /** The server takes moves only if exactly `after` came before them, so the request is safe to repeat. */
  async play(after, moves) {
    this.#take(await post(`${this.path}/moves`, { after, moves }, { signal: this.#position.signal }));
  }

  hint(after) {
    return post(`${this.path}/hint`, { after }, { wait: LONGEST_WAIT, signal: this.#position.signal });
  }

  #take(news) {
    if (this.closed || news.made < this.made) return;
    complain(news.trouble ?? "");
    const frames = news.frames.filter(({ made }) => made > this.made);
    Object.assign(this, { made: news.made, closed: news.over });
    if (!frames.length) return;
    this.#position.abort();
    this.#position = new AbortController();
    if (news.over) this.close();
    this.onNews({ ...news, frames });
  }
}

/** Whether a request failed only because the game moved on, which the feed will bring. */
export const isOvertaken = (error) => error.name === "AbortError" || error.status === 409;
