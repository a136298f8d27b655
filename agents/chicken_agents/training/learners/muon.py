"""Muon (Jordan and others, 2024): momentum, with each matrix's step made orthogonal.

torch's own works in bfloat16, which is slow on most CPUs. These matrices are narrow, so an exact root is cheap.
"""

from collections.abc import Iterable
from typing import Any

import torch

MOMENTUM, DECAY = 0.9, 0.02
MATRIX_STEP, OTHER_STEP = 0.2, 0.3  # the size of an entry's step, over the learning rate


class Muon(torch.optim.Optimizer):
    """Biases and the last layer take Adam's step."""

    def __init__(self, parameters: Iterable[torch.Tensor]) -> None:
        super().__init__(parameters, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        rate = self.param_groups[0]["lr"]
        for parameter in self.param_groups[0]["params"]:
            state, gradient = self.state[parameter], parameter.grad
            is_matrix = parameter.ndim == 2 and parameter.shape[1] > 1
            if not state:
                state["mean"] = gradient.clone()
                state |= {} if is_matrix else {"square": gradient.square()}
            state["mean"].lerp_(gradient, 1 - MOMENTUM)
            if is_matrix:
                ahead = gradient.lerp_(state["mean"], MOMENTUM)
                size = rate * MATRIX_STEP * len(parameter) ** 0.5
                parameter.addmm_(ahead, _inverse_root(ahead.T @ ahead), beta=1 - rate * DECAY, alpha=-size)
            else:
                state["square"].lerp_(gradient.square(), 0.01)
                parameter.addcdiv_(state["mean"], state["square"].sqrt() + 1e-8, value=-rate * OTHER_STEP)


def _inverse_root(gram: torch.Tensor) -> torch.Tensor:
    """Worked out on the CPU, since Apple's GPUs have neither float64 nor `eigh`."""
    sizes, axes = torch.linalg.eigh(gram.cpu().double().nan_to_num_(0, 0, 0))
    return (axes * (sizes.clamp_min(0) + 1e-6 * sizes[-1] + 1e-30).rsqrt() @ axes.T).float().to(gram.device)
