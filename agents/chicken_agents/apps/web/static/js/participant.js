// Which of a study's participants is at this browser. A computer may be shared, so only the tab knows, unless they ask.

import { recall, remember } from "./memory.js";

const KEY = "chicken.participant";

function inThisTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // a browser that blocks storage
  }
}

/** The token of the person who said that this device is their own. */
export const deviceOwner = () => recall("owner");
export const setDeviceOwner = (token) => remember("owner", token);

/** The token of the person who is here, if that is known. */
export const participant = () => inThisTab((storage) => storage.getItem(KEY)) ?? deviceOwner();
export const setParticipant = (token) =>
  inThisTab((storage) => (token ? storage.setItem(KEY, token) : storage.removeItem(KEY)));

/** A random text that lasts until `forgetJoining`, through reloads too, so that joining again uses no second place. */
export const joiningKey = (fresh) => inThisTab((storage) => (storage[`${KEY}.joining`] ??= fresh)) ?? fresh;
export const forgetJoining = () => inThisTab((storage) => storage.removeItem(`${KEY}.joining`));
