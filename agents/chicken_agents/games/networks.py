"""An agent made of weights, and the weights that ship with the package."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from chicken_agents.core import policy
from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.checks import checked_batch
from chicken_agents.core.weights import ANY_RULES, Weights
from chicken_agents.games import support
from chicken_envs import BadInput, Spec, game_spec
from chicken_envs.compiled import Array
from chicken_envs.games.spec import PLAYERS

SHIPPED_VERSION = 1  # moves whenever the shipped weights do


def shape_of(spec: Spec, kind: str) -> tuple[int, int]:
    """How many inputs and outputs a network has."""
    return (spec.features, spec.actions) if kind == "policy" else support(spec).value_shape(spec, kind)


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
        self._prepare()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first release holds the network in another layout, and `samples` as its last setting."""
        vars(self).update({"temperature": float(state["_settings"][-1] is True)} | state)
        self._prepare()

    def _prepare(self) -> None:
        spec, weights = self.spec, self.weights
        is_policy = weights.kind == "policy"
        self._settings = (weights.net(), self.temperature) if is_policy else (support(spec).valuer(weights, spec),)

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
        kind = self.weights.kind
        return policy.choose if kind == "policy" else support(self.spec).value_kernel(kind), *self._settings


@lru_cache(maxsize=8)
def shipped_for(game: str, players: int | str) -> Weights | None:
    """The shipped specialist for the default rules with this many players, or the network for ANY_RULES."""
    folder = support(game).shipped
    path = folder / f"{game}-{players}.safetensors" if folder else None
    return Weights.load(path) if path and path.exists() else None


def shipped_weights(spec: Spec) -> Weights:
    """The specialist for exactly these rules if there is one, and otherwise the network for any rules."""
    for weights in (shipped_for(spec.game, name) for name in (spec.players, ANY_RULES)):
        if weights and not weights.differences(spec):
            return weights
    raise BadInput(f"learned has no weights for {spec.title}. Use the agent best, or train one with train.py.")


def learned(spec: Spec, seed: int) -> NetworkAgent:
    """The agent `learned`."""
    return NetworkAgent(spec, seed, shipped_weights(spec), f"learned-v{SHIPPED_VERSION}")


def popular_rules(game: str, generator: np.random.Generator, players: int | None = None) -> Spec:
    """A random set of rules from the range that people play, for `players` or for any number of seats."""
    players = players or int(generator.integers(PLAYERS.low, PLAYERS.high + 1))
    while True:
        with suppress(BadInput):
            return game_spec(game, players=players, **support(game).popular_options(generator))
