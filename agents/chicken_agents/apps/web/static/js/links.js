// Handing out a link: as text to copy, and as a QR code for a phone's camera.

import { post } from "./connection.js";
import { el, fill, svg } from "./dom.js";
import { avatar } from "./people.js";

/** A link to `path` on this server, with a button that copies it. `label` is such as "Ann's link". */
export function copyable(path, label) {
  const field = el("input", {
    value: location.origin + path,
    readonly: true,
    "aria-label": label,
    onfocus: () => field.select(),
  });
  const copy = async ({ target }) => {
    field.select();
    // A page on plain HTTP has no clipboard, unless it is on this machine.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    target.textContent = "Copied";
  };
  return el(
    "span.copyable",
    field,
    el("button", { type: "button", "aria-label": `Copy ${label}`, onclick: copy }, "Copy"),
  );
}

/** The same link as a QR code, which draws itself when the server has made it. CSS sets its width with `--qr`. */
export function qrCode(path, label) {
  const picture = svg("svg.qr", { role: "img", "aria-label": `QR code of ${label}` });
  post("/qr", { link: location.origin + path }).then(({ rows }) => {
    const squares = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
    picture.setAttribute("viewBox", `0 0 ${rows.length} ${rows.length}`);
    fill(picture, svg("path", { d: squares.join("") }));
  });
  return picture;
}

/** A warning where this page's links would lead nowhere on another device, and otherwise nothing. */
export function localLinksNote() {
  return (
    ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) &&
    el(
      "p.note",
      "These links work on this computer only. For phones, start the server with --host 0.0.0.0 and open the address that it prints.",
    )
  );
}

/** Each person's link. `names` and `tokens` are by seat, and a seat with no token is left out. */
export function seatLinks(names, tokens) {
  const rows = tokens.map((token, seat) => {
    const [name, path] = [names[seat], `/seat/${token}`];
    if (!token) return null;
    const open = el("a.button", { href: path, target: "_blank", "aria-label": `Open ${name}'s seat` }, "Open");
    return el(
      "li",
      qrCode(path, `${name}'s link`),
      el("p", avatar({ name, human: true }, seat), el("bdi", name), open),
      copyable(path, `${name}'s link`),
    );
  });
  return [el("p", "Whoever has a link plays that seat."), el("ul.seat-links", rows), localLinksNote()];
}

/** The address at which the people with these tokens, by seat, take turns on one screen. */
export const sharedLink = (tokens) => `/seat/${tokens.find(Boolean)}#shared=${tokens}`;

/** The tokens in this page's address after `#name=`. */
export const tokensIn = (name) => location.hash.match(`^#${name}=([\\w,-]+)$`)?.[1].split(",") ?? [];
