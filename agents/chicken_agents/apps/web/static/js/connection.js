// Every page's line to the server. A request is sent again until it is answered, and meanwhile a banner says so.
// An answer can be lost after the server has acted, so every POST must be safe to repeat: see `newKey`.

import { el } from "./dom.js";

const FIRST_PATIENCE = 6; // seconds for an answer; doubled after each silence, so that a slow server is heard
const MOST_PATIENCE = 48;
const RETRY = 1000; // milliseconds
const JSON_BODY = { "Content-Type": "application/json" };
export const LONGEST_WAIT = 25; // seconds for which the server may be asked to hold a request

/** The server's answer was no. The message is for the person at the browser. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const banner = el("p", { id: "outage", role: "status" });
const unanswered = new Set();
let reassurance = "";
document.body.append(banner);

/** Adds to the banner what is safe on this page, such as "Your game is saved." */
export const reassure = (words) => (reassurance = `${words} `);

function showBanner() {
  const words = unanswered.size ? `The server is not answering. ${reassurance}This page goes on when it is back.` : "";
  if (banner.textContent !== words) banner.textContent = words;
}

const asJson = (response) => response.json();

/** One try. An answer that cannot be read is a proxy's or a broken one, and throws as silence does. */
async function attempt(address, settings, seconds, signal, read) {
  const stop = new AbortController();
  const giveUp = () => stop.abort();
  const timer = setTimeout(giveUp, 1000 * seconds);
  signal?.addEventListener("abort", giveUp);
  try {
    const response = await fetch(address, { ...settings, signal: stop.signal });
    return { status: response.status, answer: await read(response) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}

async function ask(path, settings, { signal, wait, read = asJson } = {}) {
  const address = new URL(path, location.origin);
  let patience = FIRST_PATIENCE;
  try {
    while (true) {
      signal?.throwIfAborted();
      const held = unanswered.has(address) ? 0 : (wait ?? 0); // after a failure, learn at once that the server is back
      if (wait !== undefined) address.searchParams.set("wait", held);
      const reply = await attempt(address, settings, held + patience, signal, read).catch((error) => {
        if (error.name === "AbortError") patience = Math.min(2 * patience, MOST_PATIENCE);
      });
      signal?.throwIfAborted();
      if (reply) unanswered.delete(address);
      else unanswered.add(address);
      showBanner();
      if (!reply) await new Promise((resolve) => setTimeout(resolve, RETRY));
      else if (reply.status >= 400) throw new Refusal(reply.status, reply.answer.error);
      else if (reply.status !== 202) return reply.answer; // 202: still working, so ask again
    }
  } finally {
    unanswered.delete(address);
    showBanner();
  }
}

/**
 * The answer, however long it takes. It throws only a `Refusal`, or an AbortError once `options.signal` is aborted.
 * `options.wait` is for routes that hold a request for up to that many seconds.
 */
export const get = (path, options) => ask(`/api${path}`, {}, options);

export const post = (path, body = {}, options = {}) =>
  ask(`/api${path}`, { method: "POST", headers: JSON_BODY, body: JSON.stringify(body) }, options);

/** The text of one of the page's own files. */
export const getFile = (name) =>
  ask(`/static/${name}`, {}, { read: (response) => (response.ok ? response.text() : Promise.reject(response)) });

/** 32 random hex digits. Sent with a request that creates something, they let the server know a repeat of it. */
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The secret in this page's address. */
export const ownToken = () => location.pathname.split("/")[2];
