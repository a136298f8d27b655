"""Recorded games as arrays with a row a move, for imitation and offline learning."""

from collections.abc import Iterable

import numpy as np

from chicken_agents.evaluation.grading.decisions import decisions_of, shares_of
from chicken_envs import Record
from chicken_envs.compiled import Array


def transitions(records: Iterable[Record]) -> dict[str, Array]:
    """The moves of recorded games, each as its mover saw it."""
    games = []
    for number, record in enumerate(records):
        made, players = decisions_of(record), record.spec.players
        shares = np.array(shares_of(made.end) or [1 / players] * players, np.float32)
        games.append(
            {
                "observations": made.observations,
                "masks": made.masks.view(bool),
                "actions": made.actions,
                "seats": made.seats,
                "games": np.full(len(made.seats), number),
                "forced": ~made.unforced,
                "returns": (players * shares[made.seats] - 1) / (players - 1),
            }
        )
    return {name: np.concatenate([game[name] for game in games]) for name in games[0]}
