"""The value of every legal move: exact where the game is solved, and estimated elsewhere."""

import zlib
from abc import ABC, abstractmethod
from typing import Any, Protocol

import numpy as np

from chicken_agents.base import checked_batch, checked_keys, list_choices
from chicken_agents.dice.playouts import play_out
from chicken_agents.dice.solution import can_solve, is_solved, solution
from chicken_agents.scripted.dice import heuristic_tables
from chicken_envs import Spec
from chicken_envs.agents import spec_of
from chicken_envs.compiled.jit import Array
from chicken_envs.options import whole_number
from chicken_envs.threads import MOST_THREADS, cores, over_rows

LEAST_EFFORT, MOST_EFFORT = 30, 1_000_000  # fewer samples do not show their own spread


class Judge(Protocol):
    exact: bool
    name: str

    def values(self, observations: Any, masks: Any, keys: Any = None) -> tuple[Array, Array]:
        """Each (n, actions), with NaN at illegal actions: the mover's chance to win after the action, and the standard
        error of how far that lies below the best action's."""
        ...


class ExactJudge:
    exact, name = True, "perfect play"

    def __init__(self, spec: Spec, show_progress: bool = False) -> None:
        self._solution = solution(spec, show_progress)

    def values(self, observations: Any, masks: Any, keys: Any = None) -> tuple[Array, Array]:
        values = self._solution.values(observations, masks)
        return values, values * 0


class SamplingJudge(ABC):
    """Tries every move in the same `effort` possible futures. Without keys, a position always gets the same ones."""

    exact = False
    name: str

    def __init__(self, spec: Spec, effort: int, threads: int) -> None:
        self.spec, self.effort, self.threads = spec, effort, threads

    def values(self, observations: Any, masks: Any, keys: Any = None) -> tuple[Array, Array]:
        observations, masks = checked_batch(self.spec, observations, masks)
        keys = checked_keys(np.fromiter(map(zlib.crc32, observations), np.int64) if keys is None else keys, len(masks))
        values, errors = np.full((2, *masks.shape), np.nan)
        for row, (observation, mask, key) in enumerate(zip(observations, masks, keys.tolist(), strict=True)):
            if len(moves := list_choices(self.spec, observation, mask)):
                results = self._futures(observation, mask, key, len(moves))
                values[row, moves] = means = results.mean(axis=0)
                gaps = results[:, [means.argmax()]] - results
                errors[row, moves] = gaps.std(axis=0, ddof=1) / np.sqrt(self.effort)
        return values, errors

    @abstractmethod
    def _futures(self, observation: Array, mask: Array, key: int, moves: int) -> Array:
        """[future, move]: the mover's chance to win after each of its legal moves."""


class PlayoutJudge(SamplingJudge):
    def __init__(self, spec: Spec, effort: int | None, threads: int) -> None:
        super().__init__(spec, effort or 400, threads)
        self.name = f"{self.effort} playouts by heuristic"
        self._tables = heuristic_tables(spec)

    def _futures(self, observation: Array, mask: Array, key: int, moves: int) -> Array:
        results, position = np.empty((self.effort, moves)), (np.zeros(1, self.spec.STATE), self.spec.rulebook)
        over_rows(play_out, self.effort, self.threads, *position, observation, mask, key, results, *self._tables)
        return results


def judge(env: Any, *, effort: int | None = None, threads: int | None = None, show_progress: bool = False) -> Judge:
    """The best judge for an environment's or a spec's rules. `effort` counts the futures that an estimate samples."""
    spec = spec_of(env)
    effort = None if effort is None else whole_number("effort", effort, LEAST_EFFORT, MOST_EFFORT)
    threads = cores() if threads is None else whole_number("threads", threads, 1, MOST_THREADS)
    if spec.game == "chickenfoot":
        from chicken_agents.search.judge import SearchJudge

        return SearchJudge(spec, effort, threads)
    if is_solved(spec) or can_solve(spec):
        return ExactJudge(spec, show_progress)
    return PlayoutJudge(spec, effort, threads)


def action_values(env: Any, observations: Any, masks: Any, keys: Any = None) -> Array:
    """(n, actions): the mover's chance to win after each legal action, and NaN elsewhere.

    Exact for two-player dice, whose table is solved on first use. Elsewhere `judge` also gives the uncertainty.
    """
    return judge(env, show_progress=True).values(observations, masks, keys)[0]
