"""What the training loop asks of a learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.training.settings import Settings
from chicken_envs import Agent, Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.threads import cores


class Opponent(NamedTuple):
    name: str
    agent: Agent | None  # None is the learner itself


class Iteration(NamedTuple):
    """What one round of playing and learning came to."""

    steps: int
    choices: int  # the learner's moves that were not forced
    figures: dict[str, float]  # for metrics.csv; "loss" is the value network's or the critic's
    results: dict[str, list[float]]  # by opponent, the learner's share of each game that ended


def explained_variance(predicted: Array, targets: Array) -> float:
    """1 for a perfect prediction, and 0 for one that is no better than the mean. NaN if the targets are all alike."""
    variance = float(targets.var()) if targets.size else 0
    return 1 - float((targets - predicted).var()) / variance if variance else np.nan


class Learner(ABC):
    """All its randomness follows from the seed and the iteration's number, so none needs saving."""

    steps_per_test_game = 500  # that earn one game against each baseline; it keeps evaluation near 5% of a run's time

    def __init__(self, spec: Spec, settings: Settings) -> None:
        self.spec, self.settings, self.threads = spec, settings, settings.threads or cores()
        self.games_seed = 1 << 64 | settings.seed  # past any seed that a match is given

    def generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, number])

    @abstractmethod
    def learn(self, number: int, left: float, opponent: Opponent) -> Iteration:
        """Iteration `number`, with the share `left` of the run to go. Games that start in it meet `opponent`."""

    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def start_from(self, weights: Weights) -> None:
        """Takes weights of the kind and shape that `weights` gives."""

    @abstractmethod
    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """All that `load_state` needs to go on exactly from here: arrays, and the rest as JSON."""

    @abstractmethod
    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> None: ...

    def export(self, folder: Path) -> None:  # noqa: B027
        """Writes whatever else this learner leaves in a run's folder."""
