"""Estimated values of Chickenfoot moves, from what the mover could know."""

import numpy as np

from chicken_agents.core.judge import SamplingJudge
from chicken_agents.games.chickenfoot.search.evaluator import VERSION, Evaluator
from chicken_agents.games.chickenfoot.win_chance import win_chance
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array

WORLDS = 200
NODES = 4_000_000


class SearchJudge(SamplingJudge):
    """Plays the round out after every move in the same worlds, or solves it. `win_chance.py` models later rounds."""

    def __init__(self, spec: Spec, effort: int | None, threads: int) -> None:
        super().__init__(spec, effort or WORLDS, threads)
        self.name = f"search-v{VERSION} in {self.effort} worlds"
        self._evaluator = Evaluator(spec, in_chances=True)

    def _futures(self, position: Array, moves: Array, key: int, history: Array | None) -> Array:
        margins = self._evaluator.solve(position, moves, NODES)
        if margins is None:
            worlds = self._evaluator.worlds(position, history, self.effort, key)
            return self._evaluator.roll_out(position, moves, worlds, self.threads)
        return np.tile([self._chance(position[0], margin) for margin in margins], (self.effort, 1))

    def _chance(self, game: np.void, margin: int) -> float:
        totals, seat = game["scores"].copy(), int(game["to_move"])
        totals[1 - seat] += margin
        rounds_left = self.spec.rules["rounds"] - int(game["rounds_done"]) - 1
        return win_chance(totals, 2, seat, rounds_left, self._evaluator.spread)
