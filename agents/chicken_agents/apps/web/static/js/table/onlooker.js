// Who is looking at the screen. Every view passes through here before it is drawn or spoken.

export class Onlooker {
  #seat = null; // on a shared screen: whoever last lifted the cover, until their turn is over

  constructor(isShared) {
    this.isShared = isShared;
  }

  arrive(seat) {
    this.#seat = seat;
  }

  leave() {
    this.#seat = null;
  }

  /** Whether a view holds something that the person in front of the screen may have no right to. */
  isBarredFrom(view) {
    return this.isShared && "hand" in view && view.seat !== this.#seat;
  }

  /** The view, with `hand: null` where it is barred. */
  sees(view) {
    return this.isBarredFrom(view) ? { ...view, hand: null } : view;
  }
}
