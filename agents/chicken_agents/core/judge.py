"""What a judge is: something that gives each legal move's chance to win, exactly or with a standard error."""

import zlib
from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np

from chicken_agents.core.checks import check_positions, checked_batch, checked_histories, checked_keys
from chicken_agents.core.row_loop import read_row
from chicken_envs import Spec
from chicken_envs.compiled import Array

CLEAR = 3.0  # standard errors; noise alone passes this about once in 700 tries
ROUNDING = 1e-6  # a solved table is no finer than this


class Judge(Protocol):
    """Values every legal move of a position.

    Attributes:
        exact: Whether the values come from a solved game. Otherwise they are estimates.
        name: How the values are found, as reports show it.
    """

    exact: bool
    name: str

    def values(self, observations: Any, masks: Any, keys: Any = None, histories: Any = None) -> tuple[Array, Array]:
        """Two arrays of (n, actions), with NaN at illegal actions.

        `histories` are the rows' own, as a context has them. With them, what is hidden is guessed from rivals' moves.

        Returns:
            The mover's chance to win after each action, and the standard error of its gap to the best action's.

        Raises:
            BadInput: A row is no position of the judge's rules.
        """
        ...


class SamplingJudge(ABC):
    """Tries every move in the same `effort` possible futures. Without keys, a position always gets the same ones."""

    exact = False
    name: str

    def __init__(self, spec: Spec, effort: int, threads: int) -> None:
        self.spec, self.effort, self.threads = spec, effort, threads

    def values(self, observations: Any, masks: Any, keys: Any = None, histories: Any = None) -> tuple[Array, Array]:
        """See `Judge.values`."""
        observations, masks = checked_batch(self.spec, observations, masks)
        keys = checked_keys(np.fromiter(map(zlib.crc32, observations), np.int64) if keys is None else keys, len(masks))
        histories = None if histories is None else checked_histories(self.spec, histories, len(masks))
        values, errors = np.full((2, *masks.shape), np.nan)
        for row in np.flatnonzero(check_positions(self.spec, observations, masks)):
            position, moves = read_row(self.spec, observations[row], masks[row])
            results = self._futures(position, moves, int(keys[row]), None if histories is None else histories[row])
            values[row, moves] = means = results.mean(axis=0)
            gaps = results[:, [means.argmax()]] - results
            errors[row, moves] = gaps.std(axis=0, ddof=1) / np.sqrt(self.effort)
        return values, errors

    @abstractmethod
    def _futures(self, position: Array, moves: Array, key: int, history: Array | None) -> Array:
        """[future, move]: the mover's chance to win after each of its legal moves."""
