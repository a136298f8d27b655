"""A batch in random play, checked after every step."""

from typing import Any

import numpy as np

import chicken_envs
from audit import chickenfoot, dice  # noqa: F401  (each binds its checks)
from audit.common import INVARIANTS, Step, check_step


class Violation(Exception):
    def __init__(self, broken: int, where: str) -> None:
        super().__init__(f"Broken: {INVARIANTS[broken]}. It is {where}.")
        self.broken = broken


class Auditor:
    def __init__(self, game: str, size: int, **keywords: Any) -> None:
        self.games = chicken_envs.batch(game, size, **keywords)
        self.before, self.ended = _as_bytes(self.games.states).copy().view(self.games.states.dtype).ravel(), 0
        self.call = f"batch({game!r}, {size}, **{keywords})"
        self._agent, self._pays_points = (
            chicken_envs.load_agent("random", self.games),
            keywords.get("reward") == "points",
        )
        self._highs = self.games.game_spec.observation_space.high

    def play(self) -> Step:
        games = self.games
        actions = self._agent.act(games.observations, games.masks, games.keys)
        results = games.step(actions)
        return Step(actions, games.observations, games.masks.view(np.uint8), games.to_move, games.keys, *results)

    def check(self, step: Step) -> None:
        games, rulebook = self.games, self.games.game_spec.rulebook
        row, broken = check_step(self.before, games.states, rulebook, step, self._highs, self._pays_points)
        if broken:
            last = self.before[row]
            raise Violation(broken, f"after move {last['moves']} of game {last['number']} of {self.call}")
        ended = np.flatnonzero(step.terminated | step.truncated)
        self.ended += len(ended)
        if len(ended) and not games.autoreset:
            games.restart(ended)
            _as_bytes(self.before)[ended] = _as_bytes(games.states)[ended]


def _as_bytes(states: np.ndarray) -> np.ndarray:
    """numpy copies records field by field, which is slow."""
    return states.view(np.uint8).reshape(len(states), -1)
