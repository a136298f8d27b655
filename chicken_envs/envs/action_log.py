"""The actions of a batch's games in play, from which an agent with memory can be taken through them again."""

from collections.abc import Iterator

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.games import Spec
from chicken_envs.games.interface import PLAYING
from chicken_envs.games.kernels import LEAVE
from chicken_envs.table import Table


class ActionLog:
    """For each row: the game as the log first saw it, and the actions that `step` has been given since."""

    def __init__(self, spec: Spec, games: Array, histories: Array) -> None:
        self._spec, self._starts, self._histories = spec, games.copy(), histories.copy()
        self._actions, self._counts = np.zeros((len(games), 64), np.int16), np.zeros(len(games), np.int64)

    def begin(self, games: Array, histories: Array, rows: Array) -> None:
        self._starts[rows], self._histories[rows], self._counts[rows] = games[rows], histories[rows], 0

    def add(self, actions: Array) -> None:
        if self._counts.max() == self._actions.shape[1]:
            self._actions = np.hstack([self._actions, np.zeros_like(self._actions)])
        rows = np.flatnonzero((actions != LEAVE) & (self._starts["status"] == PLAYING))
        self._actions[rows, self._counts[rows]] = actions[rows]
        self._counts[rows] += 1

    def positions(self, row: int, skip_forced: bool) -> Iterator[Table]:
        """The row's game before each of its logged actions."""
        table = Table._from_row(self._spec, 0, self._starts, self._histories, row)
        for action in self._actions[row, : self._counts[row]].tolist():
            yield table
            table.play(action)
            while skip_forced and len(legal := table.legal_actions()) == 1:
                table.play(legal[0])
