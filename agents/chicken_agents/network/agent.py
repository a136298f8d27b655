"""An agent made of weights, and the weights that ship with the package."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from chicken_agents.base import BuiltInAgent
from chicken_agents.network import chickenfoot, chickenfoot_inputs, dice, policy
from chicken_agents.network.weights import Weights
from chicken_envs import BadInput, Spec

SHIPPED = Path(__file__).parent / "shipped"
SHIPPED_VERSION = 1  # moves whenever the shipped weights do


def shape_of(spec: Spec, kind: str) -> tuple[int, int]:
    """How many inputs and outputs a network has."""
    blank = np.zeros(1, spec.STATE)
    if kind == "policy":
        return spec.features, spec.actions
    if spec.game == "dice":
        return dice.input_range(blank, spec.rulebook), spec.players
    return chickenfoot_inputs.input_range(blank, spec.rulebook, np.zeros(1, chickenfoot_inputs.UNSEEN)), 1


def valuer_of(weights: Weights) -> Any:
    """Value weights as their game's kernels take them."""
    if weights.spec.game == "dice":
        return weights.net()
    return chickenfoot.Valuer(weights.net(), weights.spread, np.zeros(1, chickenfoot_inputs.UNSEEN))


class NetworkAgent(BuiltInAgent):
    """Makes the move that its network likes best. With `samples`, a policy draws its move instead."""

    def __init__(self, spec: Spec, seed: int, weights: Weights, name: str, samples: bool = False) -> None:
        super().__init__(spec, seed)
        self.weights, self.name = weights, name
        if differences := weights.differences(spec):
            raise BadInput(f"{name} was trained for other rules: {differences}. Use its rules, or the agent best.")
        shape, needed = weights.shape(), shape_of(spec, weights.kind)
        if shape != needed:
            raise BadInput(f"{name} has {shape[0]} inputs and {shape[1]} outputs, but {spec} needs {needed}.")
        self._settings = (weights.net(), samples) if weights.kind == "policy" else (valuer_of(weights),)

    def _kernel(self) -> tuple[Any, ...]:
        player = policy if self.weights.kind == "policy" else dice if self.spec.game == "dice" else chickenfoot
        return player.choose, *self._settings


@lru_cache(maxsize=8)
def shipped_for(game: str, players: int) -> Weights | None:
    path = SHIPPED / f"{game}-{players}.safetensors"
    return Weights.load(path) if path.exists() else None


def shipped_weights(spec: Spec) -> Weights | None:
    """The shipped weights that were trained for exactly these rules, if there are any."""
    weights = shipped_for(spec.game, spec.players)
    return None if weights is None or weights.differences(spec) else weights


def learned(spec: Spec, seed: int) -> NetworkAgent:
    if weights := shipped_for(spec.game, spec.players):
        if not (differences := weights.differences(spec)):
            return NetworkAgent(spec, seed, weights, f"learned-v{SHIPPED_VERSION}")
    else:
        seats = sorted(path.stem.rpartition("-")[2] for path in SHIPPED.glob(f"{spec.game}-*"))
        differences = f"players={' or '.join(seats)}, not {spec.players}"
    raise BadInput(
        f"learned was trained for other rules: {differences}. Use the agent best, or train one with train.py."
    )
