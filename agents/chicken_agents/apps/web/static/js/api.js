// Requests to the server.

export class Refusal extends Error {
  /** `status` is 0 where no answer came. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function ask(path, settings) {
  let response, answer;
  try {
    response = await fetch(`/api${path}`, settings);
    answer = await response.json();
  } catch {
    throw new Refusal(0, "The server is not answering. Your game is saved, and goes on when it is back.");
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

export const get = (path, signal) => ask(path, { signal });

export const post = (path, body = {}) =>
  ask(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** The secret in this page's address. */
export const ownToken = () => location.pathname.split("/")[2];

export const LONGEST_WAIT = 25; // seconds for which the server holds a request for news
