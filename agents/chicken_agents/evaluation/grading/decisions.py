"""A recorded game as the decisions that its players faced."""

from typing import NamedTuple

import numpy as np

from chicken_envs import Record, Table
from chicken_envs.compiled import Array


class Decisions(NamedTuple):
    """One entry a move, as its mover saw it."""

    seats: Array
    observations: Array
    masks: Array
    actions: Array
    states: Array
    end: Table  # the game after its last move

    @property
    def unforced(self) -> Array:
        return self.masks.sum(axis=1) > 1


def decisions_of(record: Record) -> Decisions:
    spec, count = record.spec, len(record.moves)
    observations, masks = np.zeros((count, spec.features), np.float32), np.zeros((count, spec.actions), np.int8)
    states = np.zeros(count, spec.STATE)
    for made, table in enumerate(Table.replay(record)):
        if made < count and table.to_move is not None:
            observations[made], masks[made], _ = table.observe()
            states[made] = table.state
    seats = np.array([move.seat for move in record.moves], np.int64)
    actions = np.array([spec.parse_action(move.name) for move in record.moves], np.int64)
    return Decisions(seats, observations, masks, actions, states, table)


def shares_of(table: Table) -> list[float] | None:
    """Each seat's part of the win, or None while nobody has won."""
    winners = table.result["winners"] if table.result else []
    return [(seat in winners) / len(winners) for seat in range(table.game_spec.players)] if winners else None
