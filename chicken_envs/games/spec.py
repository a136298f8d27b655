"""The Python half of the game interface: one game under one set of options."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces

from chicken_envs.compiled import Array, State
from chicken_envs.errors import BadInput, IllegalMove, quoted, unknown
from chicken_envs.games.interface import HISTORY, PLAYING, TRUNCATED, read_event
from chicken_envs.options import Option, check_options, find_option, one_of, whole_number

View = dict[str, Any]

PLAYERS = Option("players", 2, "seats at the table", 2, 8)
LONGEST_MOVE = 200  # characters


@dataclass(frozen=True)
class Field:
    """One slice of the observation.

    Attributes:
        name: Its key in `Spec.fields`.
        size: How many values it has.
        meaning: What they stand for.
        high: The largest that any can be. The smallest is 0.
    """

    name: str
    size: int
    meaning: str
    high: float = 1.0


def preset_option(presets: Mapping[str, object]) -> Option:
    """The option that names one of a game's `PRESETS`."""
    return Option("preset", None, "a set of options; any given beside it win", choices=tuple(presets), derived="none")


class _Listed(dict[str, Any]):
    """Leaves out house rules at their defaults, so that adding one changes no stored file and no cache key."""

    def __init__(self, values: Mapping[str, Any], usual: Mapping[str, Any]) -> None:
        super().__init__((name, value) for name, value in values.items() if (name, value) not in usual.items())
        self._usual = usual

    def __missing__(self, name: str) -> Any:
        return self._usual[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return _Listed, (dict(self), self._usual)


class Spec(ABC):
    """One game under one set of options: its rules, spaces, fields and notation. `game_spec` makes one.

    Attributes:
        game: The game's name, such as `"dice"`.
        title: Its name for people.
        options: The options' values. A house rule is listed only where it differs from its default, but can always
            be looked up.
        rules: The same without `max_turns`, which is only a limit.
        players: The number of seats.
        actions: The number of actions.
        action_names: Each action in notation.
        features: The length of an observation.
        fields: Which slice of an observation holds what.
        layout: Those fields, with their meanings and bounds.
        OPTIONS: Every option that the game takes.
        HOUSE_RULES: Those of them that are not stored at their defaults.
        PRESETS: The options that each value of `preset` stands for.
        STATE: The numpy type of one game in play, from `state_struct`.
        RULES: The numpy type of the rulebook. It has `players`, `actions`, `at_<field>` for each of `fields`, and any
            option that the compiled rules read.
    """

    game: ClassVar[str]
    title: ClassVar[str]
    OPTIONS: ClassVar[tuple[Option, ...]]
    HOUSE_RULES: ClassVar[tuple[Option, ...]] = ()
    PRESETS: ClassVar[dict[str, dict[str, Any]]] = {}
    STATE: ClassVar[np.dtype[Any]]
    RULES: ClassVar[np.dtype[Any]]

    def __init__(self, **options: object) -> None:
        values, usual = self._complete(self.checked(options)), {each.name: each.default for each in self.HOUSE_RULES}
        self.options = _Listed(values, usual)
        self.rules = _Listed({name: value for name, value in values.items() if name != "max_turns"}, usual)
        self.players: int = self.rules["players"]
        self.action_names = self._action_names()
        self.actions = len(self.action_names)
        self.layout = self._layout()
        self.fields = _slices(self.layout)
        self.features: int = sum(field.size for field in self.layout)

    @classmethod
    def with_preset(cls, options: Mapping[str, object]) -> dict[str, Any]:
        """`options`, with any `preset` replaced by the options that it stands for. Those given beside it win."""
        given = dict(options)
        if not cls.PRESETS or (name := given.pop("preset", None)) is None:
            return given
        return cls.PRESETS[find_option(cls.OPTIONS, "preset").check(name)] | given

    @classmethod
    def checked(cls, options: Mapping[str, object]) -> dict[str, Any]:
        """Every option's value, as given or by default. Those that follow from others are None."""
        values = check_options(cls.OPTIONS, cls.with_preset(options))
        values.pop("preset", None)
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), dict(self.options))

    def __deepcopy__(self, memo: object) -> "Spec":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and (self.game, self.options) == (other.game, other.options)

    def __hash__(self) -> int:
        return hash((self.game, *self.options.values()))

    def __repr__(self) -> str:
        return f"{self.game}({', '.join(f'{name}={value!r}' for name, value in self.rules.items())})"

    @cached_property
    def rulebook(self) -> Array:
        """The options and lookup tables as kernels take them."""
        book = np.zeros(1, self.RULES)
        for name in {*self.options, *(each.name for each in self.HOUSE_RULES)} & {*(self.RULES.names or ())}:
            book[name] = self.options[name]
        for name, place in self.fields.items():
            book[f"at_{name}"] = place.start
        book["actions"] = self.actions
        self._fill_rulebook(book[0])
        return book

    @property
    def observation_space(self) -> spaces.Box:
        """The space of one observation. `fields` says which slice holds what."""
        return _box(self.layout)

    @property
    def action_space(self) -> spaces.Discrete:
        """The space of one action. `action_names` lists them."""
        return spaces.Discrete(self.actions)

    @cached_property
    def state_layout(self) -> Sequence[Field]:
        """The parts of a global state: one seat's observation, what is hidden from it, and which seat that is."""
        return (*self.layout, *self._hidden_layout(), Field("seat", self.players, "1 for the seat that is observing"))

    @cached_property
    def state_fields(self) -> dict[str, slice]:
        """Which slice of a global state holds what."""
        return _slices(self.state_layout)

    @property
    def state_space(self) -> spaces.Box:
        """The space of the global state that `state()` gives a central critic."""
        return _box(self.state_layout)

    @cached_property
    def history_length(self) -> int:
        """How many tokens a history holds: by default the latest events, and in Chickenfoot a whole round."""
        return HISTORY

    @cached_property
    def token_count(self) -> int:
        """How many different tokens there are, the padding included: the size for an embedding."""
        return 1 + len(self._texts) * self.players

    @property
    def history_space(self) -> spaces.Box:
        """The space of one history."""
        return spaces.Box(0, self.token_count - 1, (self.history_length,), np.int16)

    @cached_property
    def _texts(self) -> Sequence[str]:
        return self._token_texts()

    def token_name(self, token: int) -> str:
        """A token of a history in words. `rival 1` is the seat after the observer, and token 0 is `padding`.

        >>> import chicken_envs
        >>> chicken_envs.game_spec("chickenfoot").token_name(2)
        'rival 1: draw'
        """
        code, place = divmod(whole_number("A token", token, 0, self.token_count - 1) - 1, self.players)
        return f"{f'rival {place}' if place else 'me'}: {self._texts[code]}" if token else "padding"

    def per_point(self, reward: object) -> float:
        """What one point of score pays under a kind of reward."""
        return self._point_worth() if one_of("reward", reward, ("win", "points")) == "points" else 0.0

    def action_name(self, action: int) -> str:
        """An action in the notation of records, such as `keep 1 5` or `play 6-3`."""
        return self.action_names[self.check_action(action)]

    def check_action(self, action: object) -> int:
        """`action` as an int, if it is one within the action space."""
        number = action.item() if hasattr(action, "item") and np.shape(action) == () else action  # type: ignore[call-overload]
        if type(number) is not int or not 0 <= number < self.actions:
            raise IllegalMove(f"An action is one whole number from 0 to {self.actions - 1}, not {quoted(action)}.")
        return number

    @cached_property
    def _action_numbers(self) -> dict[str, int]:
        return {name: action for action, name in enumerate(self.action_names)}

    def parse_action(self, text: str) -> int:
        """The inverse of `action_name`. Forgives case, spacing and commas."""
        if not isinstance(text, str) or len(text) > LONGEST_MOVE:
            raise BadInput(f"A move is a text of at most {LONGEST_MOVE} characters, not {quoted(text)}.")
        if text in self._action_numbers:
            return self._action_numbers[text]
        words = " ".join(text.lower().replace(",", " ").split())
        return self._action_numbers[words if words in self._action_numbers else self._tidy_move(words)]

    def view(self, state: State, seat: int, since: int = 0) -> View:
        """All that `seat` may know of a game, and nothing else, ready for JSON. Its history skips `since` events."""
        count = int(state["events"])
        history = []
        for number in range(max(since, count - HISTORY), count):
            kind, actor, what, points = read_event(int(state["history"][number % HISTORY]))
            history.append({"number": number, "seat": actor, **self._event(kind, what, points)})
        return {
            "game": self.game,
            "rules": dict(self.rules),
            "seat": seat,
            "to_move": int(state["to_move"]) if state["status"] == PLAYING else None,
            "scores": state["scores"][: self.players].tolist(),
            "winners": [other for other in range(self.players) if state["winners"] & (1 << other)],
            "truncated": bool(state["status"] == TRUNCATED),
            "history": history,
            **self._view(state, seat),
        }

    def revealed(self, state: State) -> View:
        """What no single seat may see, to add to a view."""
        return {}

    def information_state(self, view: View, history: Sequence[str]) -> str:
        """All that matters of what a seat knows, from its view and the names of its history's tokens."""
        return repr({key: value for key, value in view.items() if key not in ("game", "rules")})

    def set_position(self, state: State, position: Mapping[str, Any]) -> None:
        """Writes a described position over a new game. See `Table.from_position`."""
        raise BadInput(f"A {self.title} position is given as a record, since it depends on how the game went.")

    def outcomes(self, state: State) -> list[tuple[str, float]]:
        """Each outcome of the chance that is due in `state`, with its probability; none if they are too many."""
        return []

    def _token_texts(self) -> Sequence[str]:
        """What each code of a history's tokens stands for."""
        return ()

    def _hidden_layout(self) -> Sequence[Field]:
        """What `observe_hidden` writes."""
        return ()

    @abstractmethod
    def position(self, view: View) -> str:
        """A view in one line, for errors and reports."""

    @abstractmethod
    def outcome_text(self, outcome: Sequence[int]) -> str:
        """A chance outcome as a record shows it."""

    @abstractmethod
    def parse_outcome(self, text: str, state: State) -> Sequence[int]:
        """The inverse of `outcome_text`. Refuses an outcome that cannot come up in `state`."""

    def _complete(self, options: dict[str, Any]) -> dict[str, Any]:
        """Fills in the options that follow from others, and refuses those that clash."""
        return options

    def _fill_rulebook(self, rules: Any) -> None:  # noqa: B027
        """Writes the fields of `RULES` that are neither options nor the places of the observation's fields."""

    def _tidy_move(self, words: str) -> str:
        """The name of the action that lower-case `words` mean, or an error that says why there is none."""
        raise unknown("move", words, self.action_names)

    @abstractmethod
    def _action_names(self) -> Sequence[str]:
        """Each action in notation, in lower case."""

    @abstractmethod
    def _layout(self) -> Sequence[Field]:
        """The fields that `observe` writes, in order."""

    @abstractmethod
    def _point_worth(self) -> float:
        """What one point of score pays under `reward="points"`. It is negative where the lowest score wins."""

    @abstractmethod
    def _event(self, kind: int, what: int, points: int) -> View:
        """An event of the history: `event`, its kind; `text`, to follow a player's name; and its details."""

    @abstractmethod
    def _view(self, state: State, seat: int) -> View:
        """The keys of a view that are the game's own."""


def _slices(layout: Sequence[Field]) -> dict[str, slice]:
    edges = np.cumsum([0, *(field.size for field in layout)]).tolist()
    return {field.name: slice(*edges[index : index + 2]) for index, field in enumerate(layout)}


def _box(layout: Sequence[Field]) -> spaces.Box:
    high = np.repeat([field.high for field in layout], [field.size for field in layout]).astype(np.float32)
    return spaces.Box(np.zeros_like(high), high, dtype=np.float32)


def _rebuild(kind: type[Spec], options: Mapping[str, object]) -> Spec:
    return kind(**options)
