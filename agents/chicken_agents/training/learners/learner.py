"""What the training loop asks of a learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from chicken_agents.core.weights import Weights
from chicken_agents.training.settings import Settings
from chicken_envs import Agent, BadInput, Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import quoted
from chicken_envs.threads import cores


class Opponent(NamedTuple):
    name: str
    agent: Agent | None  # None is the learner itself


class Lesson(NamedTuple):
    """What one round of playing and learning came to."""

    steps: int
    loss: float
    results: dict[str, list[float]]  # by opponent, the learner's share of each game that ended


def pick_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.ones(1, device=name).cpu().new_empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError, ValueError):
        raise BadInput(f"torch has no device {quoted(name)} on this machine. Use --device cpu or auto.") from None


class Learner(ABC):
    """All its randomness follows from the seed and the lesson's number, so none needs saving."""

    model: torch.nn.Module
    optimizer: torch.optim.Optimizer

    def __init__(self, spec: Spec, settings: Settings) -> None:
        self.spec, self.settings = spec, settings
        self.device, self.threads = pick_device(settings.device), settings.threads or cores()
        self.games_seed = 1 << 64 | settings.seed  # past any seed that a match is given
        torch.set_num_threads(self.threads)

    def generator(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, number])

    @abstractmethod
    def learn(self, number: int, learning_rate: float, opponent: Opponent) -> Lesson:
        """Lesson `number`. Games that start in it are played against `opponent`."""

    @abstractmethod
    def weights(self) -> Weights: ...

    def start_from(self, weights: Weights) -> None:
        """Takes the weights of a network whose parameters are named as `SparseModel`'s are."""
        self.model.load_state_dict(
            {
                f"{name}.{number}": torch.from_numpy(part)
                for number, layer in enumerate(weights.layers)
                for name, part in zip(("weights", "biases"), layer, strict=True)
            }
        )

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """All that `load_state` needs to go on exactly from here: arrays, and the rest as JSON."""
        tensors = {f"model.{name}": tensor for name, tensor in self.model.state_dict().items()}
        for number, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{number}.{name}": tensor for name, tensor in moments.items()}
        return {name: tensor.numpy(force=True) for name, tensor in tensors.items()}, {}

    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> None:
        tensors = {name: torch.from_numpy(array.copy()) for name, array in arrays.items()}
        self.model.load_state_dict({name: tensors[f"model.{name}"] for name in self.model.state_dict()})
        moments: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in tensors.items():
            if name.startswith("optimizer."):
                moments.setdefault(int(name.split(".")[1]), {})[name.split(".")[2]] = tensor
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})

    def export(self, folder: Path) -> None:  # noqa: B027
        """Writes whatever else this learner leaves in a run's folder."""
