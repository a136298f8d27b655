// The rules of a new game: the presets first, and behind them a form made from the options that the server lists.

import { $, el, fill } from "../dom.js";
import { counted } from "../words.js";

function field(option, value, labels, set) {
  const id = `rule-${option.name}`;
  if (typeof option.default === "boolean") {
    return el("input", { id, type: "checkbox", checked: value, onchange: ({ target }) => set(target.checked) });
  }
  if (option.choices.length) {
    const choices = option.choices.map((choice) =>
      el("option", { value: choice, selected: choice === value }, labels[choice] ?? choice),
    );
    return el("select", { id, onchange: ({ target }) => set(target.value) }, choices);
  }
  const onchange = ({ target }) => set(target.value === "" ? undefined : target.valueAsNumber);
  return el("input", { id, type: "number", value, min: option.low, max: option.high, step: option.step, onchange });
}

/** One game's options. `chosen` holds what differs from `usual`, and is changed in place. */
export class RulesForm {
  constructor({ options, presets, labels }, usual, chosen, onChange) {
    const defaults = Object.fromEntries(options.map((option) => [option.name, option.default]));
    Object.assign(this, { options, presets, labels, chosen, onChange, defaults, usual: { ...defaults, ...usual } });
    this.inPresets = [...new Set(Object.values(presets).flatMap(Object.keys))];
    const chip = (name, label) =>
      el(
        "label.chip-choice",
        el("input", { type: "radio", name: "preset", value: name, onchange: () => this.#use(name) }),
        label,
      );
    fill(
      $("#presets"),
      chip("", "The usual rules"),
      Object.keys(presets).map((name) => chip(name, labels[name] ?? name)),
    );
    this.#showOptions();
  }

  /** The options that any preset sets, as this one leaves them. */
  #valuesIn(preset) {
    const values = preset ? { ...this.defaults, ...this.presets[preset] } : this.usual;
    return this.inPresets.map((name) => [name, values[name]]);
  }

  #set(name, value) {
    if (value == null || value === this.usual[name]) delete this.chosen[name];
    else this.chosen[name] = value;
  }

  #use(preset) {
    for (const [name, value] of this.#valuesIn(preset)) this.#set(name, value);
    this.#showOptions();
    this.onChange();
  }

  #showOptions() {
    const rows = this.options.map((option) => {
      const { name } = option;
      const set = (value) => {
        this.#set(name, value);
        this.#showChanges();
        this.onChange();
      };
      const input = field(option, this.chosen[name] ?? this.usual[name], this.labels, set);
      return el("label.option", this.labels[name] ?? option.meaning, input);
    });
    fill($("#options"), rows);
    this.#showChanges();
  }

  #showChanges() {
    const values = { ...this.usual, ...this.chosen };
    for (const radio of $("#presets").querySelectorAll("input"))
      radio.checked = this.#valuesIn(radio.value).every(([name, value]) => values[name] === value);
    const changes = Object.keys(this.chosen).length;
    $("#changed").textContent = changes ? counted(changes, "change") : "as usual";
  }

  /** Shows what the options that were left empty come to. */
  showDerived(rules) {
    for (const [name, value] of Object.entries(rules)) $(`#rule-${name}`)?.setAttribute("placeholder", value);
  }

  /** The server names an option as a program would, as in `max_pip=9`. This names it as the form does. */
  reworded(message) {
    const labels = { players: "Seats", ...this.labels };
    const names = [...Object.keys(this.defaults), "players"].join("|");
    return message.replace(
      new RegExp(`\\b(${names})\\b(?:=(\\w+))?( must| needs| is)?`, "g"),
      (all, name, value, verb) => {
        if (!value && !verb && !name.includes("_")) return all; // an everyday word, such as "dice"
        const shown = { true: "on", false: "off" }[value?.toLowerCase()] ?? labels[value] ?? value;
        return `“${labels[name] ?? name}”${value ? ` at ${shown}` : ""}${verb ?? ""}`;
      },
    );
  }
}
