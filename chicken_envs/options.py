"""Rule options and settings: what each allows, and reading them from keywords, text and TOML."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.files import AnyPath, read_toml, tidy_key
from chicken_envs.typed_numbers import read_whole, whole_number

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}

# What is taken beside the rules, and by whom. One that is misplaced arrives here as an unknown option.
_KEYWORDS = {
    **dict.fromkeys(("reward", "on_illegal", "history"), "the environments"),
    **dict.fromkeys(("render_mode", "reveal"), "every environment but the batch"),
    **dict.fromkeys(("opponent", "seat", "max_episode_steps"), "gymnasium.make, make_vec and sb3_vec_env"),
    **dict.fromkeys(("autoreset", "threads"), "chicken_envs.batch"),
    "skip_forced": "gymnasium.make, make_vec, sb3_vec_env and chicken_envs.batch",
    "max_cycles": "chicken_envs.env and pettingzoo.make",
    "autoreset_mode": 'gymnasium.make_vec. With vectorization_mode="sync" or "async", it goes inside vector_kwargs',
    "seed": "reset(), chicken_envs.batch and sb3_vec_env",
}


class UnknownOption(BadInput):
    """An option or setting whose `name` is not one of `known`."""

    name: str
    known: list[str]


@contextmanager
def suggest_keywords(*takers: Callable[..., Any]) -> Iterator[None]:
    """Lets the error for a mistyped option also suggest the keyword-only parameters of `takers`."""
    try:
        yield
    except UnknownOption as error:
        parameters = [each for taker in takers for each in inspect.signature(taker).parameters.values()]
        keywords = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
        meant = get_close_matches(error.name[:80], [*error.known, *_KEYWORDS], n=1)
        if meant and meant[0] not in (*error.known, *keywords):  # the next nearest name would only mislead
            raise BadInput(f"Unknown option {quoted(error.name)}. Allowed: {', '.join(error.known)}.") from None
        raise unknown("option", error.name, error.known, keywords) from None


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    """The choice that `value` spells, in any case and with spaces, hyphens or underscores between its words."""
    for choice in choices:
        if isinstance(value, str) and tidy_key(value) == tidy_key(choice):
            return choice
    raise unknown(name, value, choices)


@dataclass(frozen=True)
class Option:
    """One rule option or setting: a switch, a choice of words, a whole number, or whatever its `reader` takes.

    Attributes:
        name: Its keyword.
        default: Its value when none is given. None if that follows from the other options.
        meaning: What it does, in words.
        low: The least whole number that it takes.
        high: The greatest.
        step: A whole number must be a multiple of this.
        choices: The words that it takes.
        derived: Where `default` is None, how the value follows, in words.
        reader: Checks a value in place of all that. It takes the name and the value, as `read_number` does.
    """

    name: str
    default: int | bool | str | None
    meaning: str
    low: int = 0
    high: int = 0
    step: int = 1
    choices: tuple[str, ...] = ()
    derived: str = ""
    reader: Callable[[str, Any], Any] | None = None

    @property
    def is_switch(self) -> bool:
        """Whether it is either true or false."""
        return isinstance(self.default, bool)

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.choices:
            return " or ".join(self.choices)
        if self.is_switch:
            return "true or false"
        return f"{self.low} to {self.high}" + (f", in steps of {self.step}" if self.step > 1 else "")

    def check(self, value: object) -> Any:
        """Checks a value that a program gave. Raises `BadInput` if it is not allowed."""
        if self.reader:
            return self.reader(self.name, value)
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

    def parse(self, text: object) -> Any:
        """Checks a value that a person typed, such as `"5,000"` or `"off"`. It may be a number or a switch already."""
        if self.reader:
            return self.check(text)
        if self.is_switch or self.choices:
            word = str(text).strip().strip("\"'").lower() if isinstance(text, str | int) else ""
            return self.check(_TRUTHS.get(word, text) if self.is_switch else word or text)
        return self.check(read_whole(self.name, text, self.low, self.high))


def find_option(options: Sequence[Option], name: str, kind: str = "option") -> Option:
    """The option of that name. Raises `UnknownOption` if there is none."""
    for option in options:
        if option.name == name:
            return option
    known = [option.name for option in options]
    error = UnknownOption(str(unknown(kind, name, known)))
    error.name, error.known = name, known
    raise error


def check_options(options: Sequence[Option], given: Mapping[str, object]) -> dict[str, Any]:
    """Every option's value: as given, or its default."""
    values: dict[str, Any] = {option.name: option.default for option in options}
    for name, value in given.items():
        if name in _KEYWORDS:
            raise BadInput(f"Unknown option {name!r}. It is not a rule, but a keyword of {_KEYWORDS[name]}.")
        option = find_option(options, name)
        if value is not None or option.default is not None:
            values[name] = option.check(value)
    return values


def parse_options(options: Sequence[Option], typed: Mapping[str, object], kind: str = "option") -> dict[str, Any]:
    """The checked values of the options or settings that a person typed. One that is None was not given."""
    values = {}
    for name, value in typed.items():
        option = find_option(options, tidy_key(name), kind=kind)
        if option.name in values:
            raise BadInput(f"The {kind} {option.name} is given twice, in different spellings.")
        if value is not None:
            values[option.name] = option.parse(value)
    return values


def read_options(
    options: Sequence[Option], pairs: Iterable[str] = (), path: AnyPath | None = None, kind: str = "option"
) -> dict[str, Any]:
    """The options in a TOML file, overridden by `key=value` texts."""
    table = read_toml(path) if path else {}
    try:
        values = parse_options(options, table, kind)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise BadInput(f"Write a rule as key=value, like players=3, not {quoted(pair)}.")
        values |= parse_options(options, {name: text}, kind)
    return values
