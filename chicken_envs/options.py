"""Rule options: what each allows, and reading them from keywords, text and TOML."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.files import AnyPath, read_toml, tidy_key

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_NUMBER = re.compile(r"[-+]?([0-9]{1,18}|[0-9]{1,3}([,_ ][0-9]{3}){1,5})")  # "1,5" is not fifteen

# What is taken beside the rules, and by whom. One that is mistyped or misplaced arrives here as an unknown option.
_KEYWORDS = {
    **dict.fromkeys(("reward", "on_illegal"), "the environments"),
    **dict.fromkeys(("render_mode", "reveal"), "every environment but the batch"),
    **dict.fromkeys(("opponent", "seat", "skip_forced"), "gymnasium.make, make_vec and sb3_vec_env"),
    **dict.fromkeys(("autoreset", "threads"), "chicken_envs.batch"),
    "autoreset_mode": "gymnasium.make_vec",
    "seed": "reset(), chicken_envs.batch and sb3_vec_env",
}


def whole_number(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """`value` as an int, if it is one within the bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if low <= number and (high is None or number <= high):
            return number
    allowed = f"of {low} or more" if high is None else f"from {low} to {high}"
    raise BadInput(f"{name} must be a whole number {allowed}, not {quoted(value)}.")


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if isinstance(value, str) and value.strip().lower() in choices:
        return value.strip().lower()
    raise unknown(name, value, choices)


@dataclass(frozen=True)
class Option:
    """One option: a switch, a choice of words, or a whole number."""

    name: str
    default: int | bool | str | None  # None: it follows from the other options, as `derived` says
    meaning: str
    low: int = 0
    high: int = 0
    step: int = 1
    choices: tuple[str, ...] = ()
    derived: str = ""

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def allowed(self) -> str:
        if self.choices:
            return " or ".join(self.choices)
        if self.is_switch:
            return "true or false"
        return f"{self.low} to {self.high}" + (f", in steps of {self.step}" if self.step > 1 else "")

    def check(self, value: object) -> int | bool | str:
        if self.choices:
            return one_of(f"{self.name} value", value, self.choices)
        if self.is_switch:
            if not isinstance(value, bool | np.bool_):
                raise BadInput(f"{self.name} must be true or false, not {quoted(value)}.")
            return bool(value)
        number = whole_number(self.name, value, self.low, self.high)
        if number % self.step:
            raise BadInput(f"{self.name} must be a multiple of {self.step}, not {number}.")
        return number

    def parse(self, text: str) -> int | bool | str:
        word = text.strip().strip("\"'").lower()
        if self.is_switch:
            return self.check(_TRUTHS.get(word, word))
        return self.check(int(re.sub("[,_ ]", "", word)) if _NUMBER.fullmatch(word) else word)


def find_option(options: Sequence[Option], name: str, also: Iterable[str] = ()) -> Option:
    for option in options:
        if option.name == name:
            return option
    raise unknown("option", name, [option.name for option in options], also)


def check_options(options: Sequence[Option], given: Mapping[str, object]) -> dict[str, Any]:
    """Every option's value: as given, or its default."""
    values: dict[str, Any] = {option.name: option.default for option in options}
    for name, value in given.items():
        if name in _KEYWORDS:
            raise BadInput(f"Unknown option {name!r}. It is not a rule, but a keyword of {_KEYWORDS[name]}.")
        option = find_option(options, name, _KEYWORDS)
        if value is not None or option.default is not None:
            values[name] = option.check(value)
    return values


def read_options(options: Sequence[Option], pairs: Iterable[str] = (), path: AnyPath | None = None) -> dict[str, Any]:
    """The options in a TOML file, overridden by `key=value` texts."""
    values = {}
    for name, value in (read_toml(path) if path else {}).items():
        try:
            option = find_option(options, name)
            values[name] = option.parse(value) if isinstance(value, str) else option.check(value)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise BadInput(f"Write a rule as key=value, like players=3, not {quoted(pair)}.")
        option = find_option(options, tidy_key(name))
        values[option.name] = option.parse(text)
    return values
