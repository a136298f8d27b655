"""One game as plain data: its rules, players, moves and chance outcomes."""

import difflib
import json
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.games import Spec, game_spec, game_type
from chicken_envs.options import parse_options
from chicken_envs.typed_numbers import parse_float, read_whole

FORMAT, VERSION = "chicken-record", 1
LAST_NUMBER = 2**62
KEYS = ("format", "version", "game", "rules", "players", "seed", "number", "result", "notes", "start", "moves")


class Move(NamedTuple):
    """One move of a record.

    Attributes:
        seat: Who made it, counting from 0.
        name: The move in the game's notation, such as `"keep 1 5"`.
        outcome: The throw or deal that followed it, if there was one.
    """

    seat: int
    name: str
    outcome: str | None = None


@dataclass(frozen=True)
class Record:
    """One game, finished or not, with all its luck written out. `Table.record` makes one, and `Table.replay` plays it.

    Attributes:
        spec: The game and its rules.
        players: A name for each seat.
        moves: Every move in order, forced ones included.
        start: The deal before the first move, in a game that has one.
        result: `scores`, `winners` and `truncated`. None while the game is unfinished.
        seed: With `number`, the luck of the moves still to come. A replay needs neither.
        number: Which of that seed's games this is.
        notes: Whatever the writer wants to keep.

    Examples:
        >>> from chicken_envs import Table
        >>> moves = [[0, "roll", "1 1 1 2 6 C"], [0, "keep 1 1 1 C"], [0, "bank"]]
        >>> record = Record.from_dict({"format": "chicken-record", "version": 1, "game": "dice", "moves": moves})
        >>> Table.from_record(record).view(0)["scores"]
        [2000, 0]
        >>> Record.from_json(record.to_json()) == record
        True
    """

    spec: Spec
    players: tuple[str, ...]
    moves: tuple[Move, ...] = ()
    start: str | None = None
    result: dict[str, Any] | None = None
    seed: int | None = None
    number: int = 0
    notes: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The record as the JSON object that a file holds."""
        return {
            "format": FORMAT,
            "version": VERSION,
            "game": self.spec.game,
            "rules": dict(self.spec.options),
            "players": list(self.players),
            "seed": self.seed,
            "number": self.number,
            "result": self.result,
            **({"notes": self.notes} if self.notes else {}),
            **({"start": self.start} if self.start else {}),
            "moves": [list(move) if move.outcome else [move.seat, move.name] for move in self.moves],
        }

    def to_json(self) -> str:
        """One line of a record file, without its line end."""
        return json.dumps(self.to_dict(), ensure_ascii=False).encode(errors="backslashreplace").decode()

    @classmethod
    def from_json(cls, text: str) -> "Record":
        """Reads one line of a record file, as `from_dict` does."""
        try:
            data = json.loads(text, parse_float=parse_float)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"This is not a whole line of JSON ({error}). A record file has one game a line.") from None
        return cls.from_dict(data)

    @classmethod
    def from_dict(cls, data: Any) -> "Record":
        """Reads a record's JSON object and checks its form. `Table.from_record` checks its moves."""
        data = _lower_keys(data) if isinstance(data, Mapping) else {}
        if not isinstance(data.get("format"), str) or data["format"].lower() != FORMAT:
            raise BadInput(f'This is not a game record, which is a JSON object with "format": "{FORMAT}".')
        if read_whole("A record's version", data.get("version"), 1) > VERSION:
            raise BadInput(f"This record's version is past {VERSION}, the latest known here. Upgrade chicken-envs.")
        game = _part(data, "game", str, "")
        for key in sorted(data.keys() - KEYS):
            _check_other_key(key, data, game)
        spec = game_spec(game, **parse_options(game_type(game).OPTIONS, _lower_keys(_part(data, "rules", Mapping, {}))))
        result, seed = _part(data, "result", Mapping, None), data.get("seed")
        return cls(
            spec,
            player_names(spec, _part(data, "players", list, None)),
            _moves(_part(data, "moves", list, [])),
            _part(data, "start", str, None),
            None if result is None else _result(result),
            None if seed is None else read_whole("A record's seed", seed, 0, 2**128 - 1),
            read_whole("A record's number", data.get("number", 0), 0, LAST_NUMBER),
            _part(data, "notes", dict, {}),
        )


def player_names(spec: Spec, given: Iterable[str] | None) -> tuple[str, ...]:
    """A name for each seat: those given, or `player_0` and so on."""
    names = tuple(f"player_{seat}" for seat in range(spec.players)) if given is None else tuple(given)
    if isinstance(given, str) or len(names) != spec.players or not all(isinstance(name, str) for name in names):
        raise BadInput(f"A record's players must be {spec.players} names, not {quoted(given)}.")
    return names


def _check_other_key(key: str, data: Mapping[str, Any], game: str) -> None:
    """Refuses a key that is a slip which would change the game. Any other is the writer's own, and is only left out."""
    missing = [known for known in KEYS if known not in (*data, "notes", "start")]
    if difflib.get_close_matches(key[:80], missing, cutoff=0.75):
        raise unknown("key of a record", key, KEYS)
    if key in [option.name for option in game_type(game).OPTIONS]:
        raise BadInput(f'{key} is a rule, so it belongs inside the record\'s "rules": {{"{key}": ...}}.')
    warnings.warn(f"{unknown('key of a record', key, KEYS)} It is left out. Your own go in notes.", stacklevel=3)


def _lower_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in data.items()}


def _result(given: Mapping[Any, Any]) -> dict[str, Any]:
    result = _lower_keys(given)
    for key in ("scores", "winners"):
        if isinstance(result.get(key), list) and not all(type(each) is int for each in result[key]):
            result[key] = [read_whole(f"Each of a result's {key}", each, -LAST_NUMBER) for each in result[key]]
    return result


def _part(data: Mapping[str, Any], key: str, kind: type, default: Any) -> Any:
    value = data.get(key)
    if value is not None and not isinstance(value, kind):
        wanted = "a text" if kind is str else "a list" if kind is list else "an object"
        raise BadInput(f"A record's {key} must be {wanted}, not {quoted(value)}.")
    return default if value is None else value


@lru_cache(maxsize=1 << 16, typed=True)  # moves repeat, so sharing them saves most of a large file's time and memory
def _move(seat: Any, name: Any, outcome: Any = None) -> Move:
    if not isinstance(seat, int | str) or not isinstance(name, str) or not isinstance(outcome, str | None):
        raise TypeError
    return Move(read_whole("A seat", seat, -LAST_NUMBER), name, outcome)


def _moves(given: list[Any]) -> tuple[Move, ...]:
    moves: list[Move] = []
    try:
        for move in given:
            moves.append(_move(*move if isinstance(move, list | tuple) else ()))
    except (TypeError, BadInput):
        raise BadInput(
            f'Move {len(moves) + 1} must look like [0, "bank"] or [0, "roll", "1 1 4 4 6 C"], not {quoted(move)}.'
        ) from None
    return tuple(moves)
