"""The torch twin of `core/mlp.py`, for gradients."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from chicken_agents.core.mlp import LANES, Layer
from chicken_agents.core.simd import load, multiply_add, spread, store
from chicken_envs.compiled import Array, jit, wipe


@jit
def _scatter(places: Array, values: Array, starts: Array, by_row: Array, by_input: Array) -> None:
    wipe(by_input)
    width = by_row.shape[1]
    for row in range(len(by_row)):
        for index in range(starts[row], starts[row + 1]):
            value, at = spread(values[index]), places[index] * width
            for unit in range(0, width, LANES):
                store(
                    by_input,
                    at + unit,
                    multiply_add(value, load(by_row, row * width + unit), load(by_input, at + unit)),
                )


def _weigh(weights: torch.Tensor, places: Array, values: Array, starts: Array) -> torch.Tensor:
    parts = (torch.from_numpy(part).to(weights.device) for part in (places[: starts[-1]], values[: starts[-1]], starts))
    on_places, on_values, on_starts = parts
    return functional.embedding_bag(
        on_places, weights, on_starts, mode="sum", per_sample_weights=on_values, include_last_offset=True
    )


class _WeighOnCpu(torch.autograd.Function):
    """`_weigh`, whose own gradient on a CPU takes longer than all the rest of a step."""

    @staticmethod
    def forward(context: Any, weights: torch.Tensor, places: Array, values: Array, starts: Array) -> torch.Tensor:
        context.inputs, context.shape = (places, values, starts), weights.shape
        return _weigh(weights.detach(), places, values, starts)

    @staticmethod
    def backward(context: Any, by_row: torch.Tensor) -> tuple[Any, ...]:
        by_input = torch.empty(context.shape)
        places, values, starts = context.inputs
        _scatter(places, values, starts, by_row.contiguous().numpy(), by_input.numpy())
        return by_input, None, None, None


class SparseModel(nn.Module):
    def __init__(self, sizes: Sequence[int], generator: np.random.Generator) -> None:
        super().__init__()
        scales = [0.1, *(np.sqrt(1 / size) for size in sizes[1:-1])]
        scales[-1] *= 0.1
        drawn = (generator.normal(0, scale, shape) for scale, shape in zip(scales, pairwise(sizes), strict=True))
        self.weights = nn.ParameterList(torch.from_numpy(weights).float() for weights in drawn)
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])

    def forward(self, places: Array, values: Array, starts: Array, portable: bool = False) -> torch.Tensor:
        """The outputs for inputs listed row after row. `portable` takes the path that any device has."""
        first = self.weights[0]
        weigh = _WeighOnCpu.apply if first.is_cpu and not portable else _weigh
        sums = weigh(first, places, values, starts) + self.biases[0]
        for layer in range(1, len(self.weights)):
            sums = torch.addmm(self.biases[layer], sums.relu_(), self.weights[layer])
        return sums

    def layers(self) -> list[Layer]:
        pairs = zip(self.weights, self.biases, strict=True)
        return [(weights.numpy(force=True).copy(), biases.numpy(force=True).copy()) for weights, biases in pairs]
