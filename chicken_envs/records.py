"""One game as plain data: its rules, players, moves and chance outcomes."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import Spec, game_spec
from chicken_envs.typed_numbers import read_whole, whole_number

FORMAT, VERSION = "chicken-record", 1
LAST_NUMBER = 2**62


class Move(NamedTuple):
    seat: int
    name: str
    outcome: str | None = None  # the throw or deal that followed


@dataclass(frozen=True)
class Record:
    spec: Spec
    players: tuple[str, ...]
    moves: tuple[Move, ...] = ()
    start: str | None = None  # the deal before the first move
    result: dict[str, Any] | None = None  # scores, winners and truncated; None while the game is unfinished
    seed: int | None = None  # with `number`, the luck of moves still to come; a replay needs neither
    number: int = 0
    notes: dict[str, Any] = field(default_factory=dict)  # the writer's own

    def to_dict(self) -> dict[str, Any]:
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
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"This is not a whole line of JSON ({error}). A record file has one game a line.") from None
        return cls.from_dict(data)

    @classmethod
    def from_dict(cls, data: Any) -> "Record":
        """Checks a record's form. `Table.from_record` checks its moves."""
        data = _lower_keys(data) if isinstance(data, Mapping) else {}
        if not isinstance(data.get("format"), str) or data["format"].lower() != FORMAT:
            raise BadInput(f'This is not a game record, which is a JSON object with "format": "{FORMAT}".')
        if whole_number("A record's version", data.get("version"), 1) > VERSION:
            raise BadInput(f"This record's version is past {VERSION}, the latest known here. Upgrade chicken-envs.")
        spec = game_spec(_part(data, "game", str, ""), **_lower_keys(_part(data, "rules", Mapping, {})))
        result, seed = _part(data, "result", Mapping, None), data.get("seed")
        return cls(
            spec,
            player_names(spec, _part(data, "players", list, None)),
            _moves(_part(data, "moves", list, [])),
            _part(data, "start", str, None),
            None if result is None else _lower_keys(result),
            None if seed is None else whole_number("A record's seed", seed, 0, 2**128 - 1),
            whole_number("A record's number", data.get("number", 0), 0, LAST_NUMBER),
            _part(data, "notes", dict, {}),
        )


def player_names(spec: Spec, given: Iterable[str] | None) -> tuple[str, ...]:
    names = tuple(f"player_{seat}" for seat in range(spec.players)) if given is None else tuple(given)
    if isinstance(given, str) or len(names) != spec.players or not all(isinstance(name, str) for name in names):
        raise BadInput(f"A record's players must be {spec.players} names, not {quoted(given)}.")
    return names


def _lower_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).lower(): value for key, value in data.items()}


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
