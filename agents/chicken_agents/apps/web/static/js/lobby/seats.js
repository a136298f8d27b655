// Who sits in each seat, and the links that people get.

import { $, el, fill } from "../dom.js";
import { seatLinks, sharedLink } from "../links.js";
import { avatar } from "../people.js";

export const LONGEST_NAME = 40;
const MOST_SEATS = 8;

/** `seats` is changed in place. A person's seat has `name`, and an agent's has `agent`. */
export function showSeats(seats, agents, onChange) {
  const rows = seats.map((seat, place) => {
    const label = `Seat ${place + 1}`;
    const face = () => avatar({ name: seat.name, human: !seat.agent }, place);
    const kinds = [
      { name: "", text: "A person" },
      ...agents.map(({ name, about }) => ({ name, text: about ? `${name}: ${about}` : name })),
    ];
    const pick = ({ target }) => onChange((seat.agent = target.value || null));
    const type = ({ target }) => {
      seat.name = target.value;
      row.firstChild.replaceWith(face());
    };
    const row = el(
      "li",
      face(),
      el(
        "select",
        { id: `kind-${place}`, "aria-label": label, onchange: pick },
        kinds.map(({ name, text }) => el("option", { value: name, selected: name === (seat.agent ?? "") }, text)),
      ),
      !seat.agent &&
        el("input", {
          value: seat.name,
          placeholder: "Name",
          "aria-label": `${label}: name`,
          maxlength: LONGEST_NAME,
          oninput: type,
        }),
      seats.length > 2 &&
        el(
          "button.quiet",
          {
            type: "button",
            "aria-label": `Remove ${label.toLowerCase()}`,
            onclick: () => onChange(seats.splice(place, 1)),
          },
          "×",
        ),
    );
    return row;
  });
  fill($("#seats"), rows);
  $("#add-seat").hidden = seats.length >= MOST_SEATS;
}

/** Greys out the agents that are not among `fitting`. */
export function showFitting(fitting) {
  for (const option of $("#seats").querySelectorAll("option"))
    option.disabled = Boolean(option.value) && !fitting.includes(option.value);
}

export function showLinks(names, tokens) {
  const together = el("a.button.big.go", { href: sharedLink(tokens) }, "Take turns on this screen");
  fill(
    $("#links"),
    el("h2", "The table is laid"),
    el("div.row", together),
    el("h3", "Or give each person their own link"),
    seatLinks(names, tokens),
    el("div.row", el("a.button.quiet", { href: "/" }, "Lay another table")),
  );
  $("#links").hidden = false;
  together.focus();
  scrollTo(0, 0);
}
