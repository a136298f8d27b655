"""What the learners that get their gradients from torch share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from chicken_agents.training.learners.learner import Learner, Opponent
from chicken_agents.training.settings import Settings
from chicken_envs import BadInput, Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import quoted


def pick_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.ones(1, device=name).cpu().new_empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError, ValueError):
        raise BadInput(f"torch has no device {quoted(name)} on this machine. Use --device cpu or auto.") from None


@contextmanager
def keeping_torch_threads() -> Iterator[None]:
    """Learners set torch's thread count, which the calling program shares."""
    before = torch.get_num_threads()
    try:
        yield
    finally:
        torch.set_num_threads(before)


class TorchLearner(Learner):
    model: torch.nn.Module
    optimizer: torch.optim.Optimizer

    def __init__(self, spec: Spec, settings: Settings) -> None:
        super().__init__(spec, settings)
        self.device = pick_device(settings.device)
        torch.set_num_threads(self.threads)

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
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
