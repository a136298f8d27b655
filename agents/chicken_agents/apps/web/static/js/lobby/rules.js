// The house rules, as a form made from the options that the server lists.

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

/** `chosen` holds what differs from `usual`, and is changed in place. */
export function showOptions(options, labels, usual, chosen, onChange) {
  const rows = options.map((option) => {
    const { name } = option;
    const start = usual[name] ?? option.default;
    const set = (value) => {
      if (value === undefined || value === start) delete chosen[name];
      else chosen[name] = value;
      onChange();
    };
    return el("label.option", labels[name] ?? option.meaning, field(option, chosen[name] ?? start, labels, set));
  });
  fill($("#options"), rows);
}

/** Shows what the options that were left empty come to. */
export function showDerived(rules, chosen) {
  for (const [name, value] of Object.entries(rules)) $(`#rule-${name}`)?.setAttribute("placeholder", value);
  const changes = Object.keys(chosen).length;
  $("#changed").textContent = changes ? counted(changes, "change") : "as usual";
}
