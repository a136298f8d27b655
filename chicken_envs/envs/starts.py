"""The options of `reset`, which say where a game starts."""

import os
import warnings
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.envs.seeds import Seeds
from chicken_envs.errors import BadInput, quoted, unknown
from chicken_envs.games import Spec
from chicken_envs.options import whole_number
from chicken_envs.record_files import read_records
from chicken_envs.records import LAST_NUMBER, Record
from chicken_envs.table import Table

_OPTIONS = ("game", "record", "move", "position")


@dataclass(frozen=True)
class Start:
    """A game by its number, or the next one; from its beginning, from a record or from a position."""

    game: int | None = None
    record: Record | None = None
    move: int | None = None
    position: Any = None

    @property
    def is_under_way(self) -> bool:
        """Whether the game starts from somewhere other than its beginning."""
        return self.record is not None or self.position is not None

    def table(self, spec: Spec, seed: int, number: int, is_new_seed: bool) -> Table:
        """The game, given the environment's seed and its next number. Without a new seed a record keeps its luck."""
        number = number if self.game is None else self.game
        if self.record is not None:
            table = Table.from_record(self.record, self.move, seed if is_new_seed else None, self.game)
        elif self.position is not None:
            table = Table.from_position(spec, self.position, seed, number)
        else:
            return Table(spec, seed, number)
        table.state["rewarded"] = table.state["scores"]  # only what is still to come is paid for
        return table


def read_start(spec: Spec, options: Any, also: tuple[str, ...] = ()) -> Start:
    """Checks `reset`'s options. An unknown one only warns, since wrappers and checkers pass on options of their own."""
    if options is None:
        return Start()
    if not isinstance(options, Mapping):
        raise BadInput(f"The options of reset are a dict, such as {{'game': 3}}, not {quoted(options)}.")
    for name in options:
        if name not in _OPTIONS + also:
            warnings.warn(f"{unknown('option of reset', name, _OPTIONS + also)} It is ignored.", stacklevel=3)
    game, record, move, position = map(options.get, _OPTIONS)
    if record is None and move is not None:
        raise BadInput('The option "move" counts the moves of a record: give "record" with it.')
    if record is not None and position is not None:
        raise BadInput('A game starts from a "record" or from a "position": give only one of them.')
    number = None if game is None else whole_number("The game number", game, 0, LAST_NUMBER)
    return Start(number, None if record is None else _record(spec, record), move, position)


def plan_starts(
    spec: Spec, start: Start | Mapping[int, Start], rows: Array, seeds: Seeds, newly_seeded: Array
) -> dict[int, tuple[Table, bool]]:
    """By row, the games that are not simply the next of `seeds`, and whether each is under way. Moves `seeds` on."""
    if isinstance(start, Start):
        if start.game is not None and start.record is None and len(rows) == seeds.size:
            seeds.next_numbers[rows], start = start.game + seeds.offsets(rows), replace(start, game=None)
        start = _spread(start, rows, seeds, len(newly_seeded) > 0)
    if not start:
        return {}
    has_new_seed = np.isin(np.arange(seeds.size), newly_seeded)
    tables = {
        row: own.table(spec, seeds.seeds[row], int(seeds.next_numbers[row]), has_new_seed[row])
        for row, own in start.items()
    }
    numbered = [row for row, own in start.items() if own.record is None]
    seeds.skip_past(np.array(numbered, np.int64), np.array([tables[row].number for row in numbered], np.int64))
    return {row: (tables[row], own.is_under_way) for row, own in start.items()}


def _spread(start: Start, rows: Array, seeds: Seeds, is_new_seed: bool) -> dict[int, Start]:
    """Each row's own start, such that rows which share a seed get different luck from it."""
    if start.game is None and not start.is_under_way:
        return {}
    first = start.record.number if start.game is None and start.record and is_new_seed else start.game
    pairs = zip(rows.tolist(), seeds.offsets(rows).tolist(), strict=True)
    return {row: start if first is None else replace(start, game=first + offset) for row, offset in pairs}


def _record(spec: Spec, given: Any) -> Record:
    """A record, its dict or JSON, or the last game of a file."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        given = Record.from_json(given)
    elif isinstance(given, str | os.PathLike):
        given = next(iter(deque(read_records(given, check=False), maxlen=1)), None)
    record = given if isinstance(given, Record) else Record.from_dict(given)
    if (record.spec.game, record.spec.rules) != (spec.game, spec.rules):
        raise BadInput(f"The record is of {record.spec}, but this environment plays {spec}.")
    return replace(record, spec=spec)
