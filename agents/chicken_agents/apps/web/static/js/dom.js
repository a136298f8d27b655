// Building the page. Text only ever becomes a text node, so no name can turn into markup.

export const $ = (selector) => document.querySelector(selector);

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(create, name, parts) {
  const [tag, ...classes] = name.split(".");
  const node = create(tag);
  node.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) node.style.setProperty(key, value);
    else if (key === "is") for (const [flag, on] of Object.entries(value)) node.classList.toggle(flag, Boolean(on));
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...shown(parts));
  return node;
}

/** `el("button.big", {onclick, "--seat": colour, is: {chosen}}, "Roll")`. The attributes are optional. */
export const el = (name, ...parts) => build((tag) => document.createElement(tag), name, parts);
export const svg = (name, ...parts) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), name, parts);

export const fill = (node, ...children) => node.replaceChildren(...shown(children));

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Keeps a sign such as "more ↓" on the parent of a box while part of its content is scrolled out of sight. */
export function signScrolling(box) {
  const update = () => {
    const [below, beyond] = [box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth];
    const hidden = {
      "←": box.scrollLeft,
      "↑": box.scrollTop,
      "↓": below - box.scrollTop,
      "→": beyond - box.scrollLeft,
    };
    const arrows = Object.keys(hidden).filter((arrow) => hidden[arrow] > 4);
    if (box.parentNode) box.parentNode.dataset.more = arrows.join("");
  };
  box.addEventListener("scroll", update);
  new ResizeObserver(update).observe(box);
  new MutationObserver(update).observe(box, { childList: true });
  return box;
}

export function openDialog(title, ...content) {
  const close = el("button.quiet", { onclick: () => dialog.close() }, "Close");
  const dialog = el(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onclick: ({ target }) => target === dialog && dialog.close(),
    },
    el("div", el("div.heading", el("h2", title), close), content),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** Shows what went wrong, or with no argument takes that away. */
export function complain(message = "") {
  if ($("#trouble").textContent !== message) $("#trouble").textContent = message;
}

/** Runs a page, and shows why if it cannot. */
export const start = (page) => page().catch((error) => complain(error.message));
