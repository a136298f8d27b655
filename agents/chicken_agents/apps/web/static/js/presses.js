// A move needs a fresh press, on a control that the player has had time to see.
//
// A control with `data-move` looks unready (`aria-disabled`) until then, and a press counts only if it began on a ready
// one. So a held key or a drag makes no move, and nor does a press that began before the control was there.

const TO_SEE = 250; // milliseconds; nobody reacts to something new any sooner
const ECHO = 800; // after a move, the same spot or key this soon is the second half of a double press
const REPEAT = 300; // the same, where it could only make the same forced move again
const FINGER = 12; // pixels by which a second tap may miss the first
const ACTIVATING = ["ENTER", " "];

const NOTHING = new Set();
let ready = NOTHING; // the controls that would take a press now
let press = null; // the latest: its `key` or its `x` and `y`, and the controls that were `ready` as it began
let last = null; // the press that made the last move
let isSeen = true;
let isRepeat = false;
let timer;

function wouldEcho(control) {
  if (!last || (isRepeat && last.mayRepeat)) return false;
  if (last.key) return ACTIVATING.includes(last.key) || control.getAttribute("aria-keyshortcuts") === last.key;
  const { left, top, right, bottom } = control.getBoundingClientRect();
  return left - FINGER <= last.x && last.x <= right + FINGER && top - FINGER <= last.y && last.y <= bottom + FINGER;
}

function update() {
  const controls = [...document.querySelectorAll("[data-move]")];
  ready = new Set(controls.filter((control) => isSeen && !wouldEcho(control)));
  for (const control of controls) control.setAttribute("aria-disabled", !ready.has(control));
  document.body.toggleAttribute("data-settled", isSeen && ready.size === controls.length);
}

/** Says that new choices are on show. `repeats` is for a person whose only move is the one that they just made. */
export function offered(repeats = false) {
  [isSeen, isRepeat] = [repeats, repeats];
  clearTimeout(timer);
  timer = setTimeout(() => {
    isSeen = true;
    update();
  }, TO_SEE);
  spoil();
  update();
}

/** The present press is no move: it is held, or it drags. */
export function spoil() {
  if (press) press.ready = NOTHING;
}

function begin(where) {
  press = { ...where, ready };
}

/** Whoever picks a die or moves the focus has seen the new position, so their next press is no echo. */
export function attended() {
  last = null;
  update();
}

function onClick(event) {
  const control = event.target.closest("[data-move]");
  const made = press ?? { ready }; // a screen reader's click comes with no press
  if (!made.key) press = null;
  if (!control) return;
  if (!made.ready.has(control)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  last = made;
  spoil();
  setTimeout(() => {
    made.mayRepeat = true;
    update();
  }, REPEAT);
  setTimeout(() => last === made && attended(), ECHO);
}

export function guardPresses() {
  const listen = (type, listener) => addEventListener(type, listener, true);
  listen("pointerdown", ({ clientX: x, clientY: y }) => begin({ x, y }));
  listen("pointercancel", () => (press = null));
  listen("keydown", (event) => {
    begin({ key: event.key.toUpperCase() });
    if (!event.repeat) return;
    spoil();
    if (event.key === "Enter") event.preventDefault(); // or it would pick and drop whichever die gets the focus
  });
  listen("keyup", () => {
    const released = press; // the space bar clicks just after this
    setTimeout(() => press === released && (press = null));
  });
  listen("click", onClick);
  new MutationObserver(update).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-move"],
  });
}
