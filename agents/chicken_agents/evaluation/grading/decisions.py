"""A recorded game as the decisions that its players faced."""

from typing import NamedTuple

import numpy as np

from chicken_envs import Record, Table
from chicken_envs.compiled import Array
from chicken_envs.replaying import fast_forward


class Decisions(NamedTuple):
    """One entry a move, as its mover saw it."""

    seats: Array
    observations: Array
    masks: Array
    actions: Array
    states: Array
    end: Table  # the game after its last move, with no record

    @property
    def unforced(self) -> Array:
        return self.masks.sum(axis=1) > 1


def decisions_of(record: Record) -> Decisions:
    """Replays a record, and raises `BadInput` if its moves or its result are wrong."""
    table = next(Table.replay(record))
    made = fast_forward(table, record, len(record.moves), keep_rows=True)
    return Decisions(made.seats, made.observations, made.masks, made.actions, made.states, table)


def histories_of(record: Record) -> Array:
    """Each move's history, as its mover saw it."""
    histories = np.zeros((len(record.moves), record.spec.history_length), np.int16)
    for history, move, table in zip(histories, record.moves, Table.replay(record), strict=False):
        history[:] = table.history(move.seat)
    return histories


def shares_of(table: Table) -> list[float] | None:
    """Each seat's part of the win, or None while nobody has won."""
    winners = table.result["winners"] if table.result else []
    return [(seat in winners) / len(winners) for seat in range(table.game_spec.players)] if winners else None
