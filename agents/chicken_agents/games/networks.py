"""An agent made of weights, and the weights that ship with the package."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from chicken_agents.core import policy
from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.checks import checked_batch
from chicken_agents.core.weights import Weights
from chicken_agents.games import support
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array

SHIPPED_VERSION = 1  # moves whenever the shipped weights do


def shape_of(spec: Spec, kind: str) -> tuple[int, int]:
    """How many inputs and outputs a network has."""
    return (spec.features, spec.actions) if kind == "policy" else support(spec).value_shape(spec)


class NetworkAgent(BuiltInAgent):
    """Makes the move that its network likes best, unless it is a policy whose weights have a temperature.

    With `samples`, any policy draws its move as it did in training, at a temperature of 1.
    """

    is_safe_unchecked = True
    temperature = 0.0

    def __init__(self, spec: Spec, seed: int, weights: Weights, name: str, samples: bool = False) -> None:
        super().__init__(spec, seed)
        self.weights, self.name = weights, name
        if differences := weights.differences(spec):
            raise BadInput(f"{name} was trained for other rules: {differences}. Use its rules, or the agent best.")
        shape, needed = weights.shape(), shape_of(spec, weights.kind)
        if shape != needed:
            raise BadInput(f"{name} has {shape[0]} inputs and {shape[1]} outputs, but {spec} needs {needed}.")
        self.temperature = 1.0 if samples else weights.temperature
        self._settings = (
            (weights.net(), self.temperature) if weights.kind == "policy" else (support(spec).valuer(weights),)
        )

    @property
    def needs_positions(self) -> bool:  # type: ignore[override]
        """A value network looks a move ahead. A policy reads any row, such as one normalised as in its training."""
        return self.weights.kind != "policy"

    @property
    def probabilities(self) -> Callable[..., Array]:
        """Takes what `act` does, and gives the chance of each action. Only a policy that draws its moves has this."""
        if self.weights.kind != "policy" or not self.temperature:
            raise AttributeError(f"{self.name} is deterministic, so it has no probabilities.")
        return self._probabilities

    def _probabilities(self, observations: Any, masks: Any, keys: Any = None) -> Array:
        return policy.probabilities(*checked_batch(self.spec, observations, masks), *self._settings)

    def _kernel(self) -> tuple[Any, ...]:
        return policy.choose if self.weights.kind == "policy" else support(self.spec).value_kernel(), *self._settings


def _shipped_files(game: str) -> dict[int, Path]:
    """By the number of players."""
    folder = support(game).shipped
    return {int(path.stem.rpartition("-")[2]): path for path in sorted(folder.glob("*.safetensors"))} if folder else {}


@lru_cache(maxsize=8)
def shipped_for(game: str, players: int) -> Weights | None:
    """The shipped weights for this many players, whatever their other rules."""
    path = _shipped_files(game).get(players)
    return Weights.load(path) if path else None


def shipped_weights(spec: Spec) -> Weights | None:
    """The shipped weights that were trained for exactly these rules, if there are any."""
    weights = shipped_for(spec.game, spec.players)
    return None if weights is None or weights.differences(spec) else weights


def learned(spec: Spec, seed: int) -> NetworkAgent:
    """The agent with the shipped weights. Refuses rules that they were not trained for."""
    if weights := shipped_for(spec.game, spec.players):
        if not (differences := weights.differences(spec)):
            return NetworkAgent(spec, seed, weights, f"learned-v{SHIPPED_VERSION}")
    elif seats := _shipped_files(spec.game):
        differences = f"players={' or '.join(map(str, seats))}, not {spec.players}"
    else:
        differences = f"another game, not {spec.game}"
    raise BadInput(
        f"learned was trained for other rules: {differences}. Use the agent best, or train one with train.py."
    )
