"""A record's moves, played in compiled code from one throw or deal to the next."""

from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chicken_envs.compiled import Array, copy_into, jit
from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import Spec
from chicken_envs.games.history import track
from chicken_envs.games.interface import PLAYING, is_legal, move, settle_chance
from chicken_envs.games.kernels import show
from chicken_envs.records import Record

if TYPE_CHECKING:
    from chicken_envs.table import Table

DONE, WRONG = -1, -2


class Replayed(NamedTuple):
    """A row for each move. The last three are as they were before it, and have rows only if they were asked for."""

    seats: Array
    actions: Array
    observations: Array
    masks: Array
    states: Array


@jit
def _play_to_chance(
    games: Array,
    rulebook: Array,
    histories: Array,
    seats: Array,
    actions: Array,
    observations: Array,
    masks: Array,
    states: Array,
    made: int,
) -> int:
    """Settles any outcome that is due, and plays on. Returns the moves made once the next is due, or DONE or WRONG."""
    game, rules = games[0], rulebook[0]
    if game.chance_due:
        settle_chance(game, rules)
    while not game.chance_due:
        track(game, rules, histories[0])
        if made == len(actions):
            return DONE
        if game.status != PLAYING or seats[made] != game.to_move or not is_legal(game, rules, actions[made]):
            return WRONG
        if len(states):
            show(game, rules, game.to_move, observations[made], masks[made])
            copy_into(states[made], game)
        game.moves += 1
        move(game, rules, actions[made])
        made += 1
    return made


def fast_forward(table: "Table", record: Record, count: int, keep_rows: bool = False) -> Replayed:
    """Plays a record's first `count` moves on the table that `Table.replay` begins with, and checks them as it does."""
    try:
        replayed = _play(table, record, count, keep_rows)
    except BadInput:
        for _ in table.replay(record):  # which is slower, and names the move and its fault
            pass
        raise
    if count == len(record.moves):
        check_result(record, table)
    return replayed


def _play(table: "Table", record: Record, count: int, keep_rows: bool) -> Replayed:
    spec, moves, state = record.spec, record.moves[:count], table.state
    seats, names, texts = zip(*moves, strict=True) if moves else ((), (), ())
    actions = {name: spec.parse_action(name) for name in set(names)}
    replayed = Replayed(
        np.array(seats, np.int64),
        np.array([actions[name] for name in names], np.int64),
        *_blank_rows(spec, count if keep_rows else 0),
    )
    play_on = partial(_play_to_chance, table.games, spec.rulebook, table.histories, *replayed)
    made, outcome = play_on(0), state["outcome"]
    for number in compress(range(1, count + 1), texts):
        if made != number:
            raise BadInput(f"The record goes wrong by move {number}.")
        parsed = spec.parse_outcome(texts[number - 1], state)
        outcome[: len(parsed)] = parsed
        made = play_on(made)
    if made != DONE:
        raise BadInput("The record goes wrong after its last throw or deal.")
    return replayed


def _blank_rows(spec: Spec, rows: int) -> tuple[Array, Array, Array]:
    observations, masks = np.empty((rows, spec.features), np.float32), np.empty((rows, spec.actions), np.int8)
    return observations, masks, np.zeros(rows, spec.STATE)


def check_result(record: Record, end: "Table") -> None:
    """Raises `BadInput` if a record states another result than the one that its moves led to."""
    reached = end.result
    if record.result is not None and (not reached or reached != reached | record.result):
        raise BadInput(f"The record's result is {quoted(record.result)}, but its moves give {reached or 'none'}.")
