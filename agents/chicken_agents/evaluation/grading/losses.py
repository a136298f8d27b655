"""What each move gave away, and whether that stands out from the judge's noise."""

import hashlib
from typing import NamedTuple

import numpy as np

from chicken_agents.core.judge import CLEAR, ROUNDING, Judge
from chicken_envs.compiled import Array

GRADES = (("blunder", 0.05), ("mistake", 0.02), ("inaccuracy", 0.005))  # the least chance to win given away


class Losses(NamedTuple):
    """One entry a move. Values are the mover's chance to win."""

    played: Array  # the value of the move that was made
    loss: Array  # the value of `better`, less that; an estimate can be negative, so that sums of them stay fair
    error: Array  # the standard error of `loss`
    better: Array  # the judge's own choice

    @property
    def clear(self) -> Array:
        return is_clear(self.loss, self.error)


def is_clear(loss: Array | float, error: Array | float) -> Array:
    return np.asarray(loss > CLEAR * error + ROUNDING)


def grade_of(loss: float, error: float) -> str | None:
    return next((name for name, least in GRADES if loss >= least), None) if is_clear(loss, error) else None


def keys_for(observations: Array, purpose: str) -> Array:
    """Keys that depend on the position alone, so that a verdict repeats and shares no luck with the player's search."""
    digests = (hashlib.blake2b(row.tobytes(), digest_size=8, person=purpose.encode()).digest() for row in observations)
    return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)


def losses_of(
    judge: Judge, observations: Array, masks: Array, actions: Array, histories: Array | None = None
) -> Losses:
    """Compares each action with the judge's choice.

    The highest of several noisy values is too high, so it would charge even a perfect player. An estimating judge
    therefore picks its move on one sample and measures the difference on another.
    """
    rows = np.arange(len(actions))
    if not len(rows):
        return Losses(np.zeros(0), np.zeros(0), np.zeros(0), rows)
    told = [] if histories is None else [histories]  # a judge need take histories only where there are some
    values, _ = judge.values(observations, masks, None if judge.exact else keys_for(observations, "pick"), *told)
    better, played = np.nanargmax(values, axis=1), values[rows, actions]
    loss, error = values[rows, better] - played, np.zeros(len(rows))
    disputed = np.flatnonzero(loss > 0)
    if not judge.exact and len(disputed):
        seen, told = observations[disputed], [each[disputed] for each in told]
        again, errors = judge.values(seen, masks[disputed], keys_for(seen, "measure"), *told)
        picked, made = ((np.arange(len(disputed)), moves[disputed]) for moves in (better, actions))
        played[disputed], loss[disputed] = again[made], again[picked] - again[made]
        error[disputed] = np.hypot(errors[picked], errors[made])  # each is measured from this sample's own best
    return Losses(played, loss, error, better)
