"""A ReLU network that is trained without torch, a block of rows at a time so that its units stay in the nearest cache.

Its outputs are worked out one by one, since a choice seldom has more than a few legal actions among hundreds.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.mlp import LANES, Layer
from chicken_agents.core.simd import (
    BYTES,
    has_wide_registers,
    larger,
    load,
    multiply_add,
    spread,
    store,
    total,
    where_positive,
)
from chicken_envs.compiled import Array, inner, jit, no_unroll, wipe

BLOCK = 64  # rows
ZERO, NO_FLOOR = np.float32(0), np.float32(-np.inf)


class Network(NamedTuple):
    """Each layer is its biases, padded to whole lanes, and then its weights. The last layer's are transposed."""

    parameters: Array
    sizes: Array  # of the inputs, each hidden layer and the outputs
    biases: Array  # where each layer's start
    weights: Array


class Workspace(NamedTuple):
    """What one thread needs to run a network forward and backward."""

    units: Array  # (hidden layers, room for a block)
    deltas: Array  # the loss's gradient by each unit
    transposed: Array  # the hidden layers' weights, at their places among the parameters
    gradients: Array


def aligned_zeros(*shape: int) -> Array:
    """Zeros that start on a cache line."""
    space = np.zeros(np.prod(shape) + LANES, np.float32)
    return space[-space.ctypes.data % BYTES // 4 :][: np.prod(shape)].reshape(shape)


def new_network(sizes: Sequence[int], last_gain: float, generator: np.random.Generator) -> Network:
    """A network with orthogonal weights, as is usual for PPO."""
    lengths = [length for inputs, width in pairwise(sizes) for length in (width + -width % LANES, inputs * width)]
    starts = np.cumsum([0, *lengths])
    network = Network(aligned_zeros(starts[-1]), np.array(sizes, np.int64), starts[:-1:2].copy(), starts[1::2].copy())
    for (weights, _), gain in zip(layers_of(network), [*[2**0.5] * (len(sizes) - 2), last_gain], strict=True):
        left, _, right = np.linalg.svd(generator.normal(size=weights.shape), full_matrices=False)
        weights[:] = gain * left @ right
    return network


def layers_of(network: Network) -> list[Layer]:
    """Views of each layer's weights, as (inputs, outputs), and of its biases."""
    layers = []
    for layer, (inputs, width) in enumerate(pairwise(network.sizes)):
        weights = network.parameters[network.weights[layer] :][: inputs * width]
        weights = weights.reshape(width, inputs).T if layer == len(network.biases) - 1 else weights.reshape(inputs, -1)
        layers.append((weights, network.parameters[network.biases[layer] :][:width]))
    return layers


def new_workspaces(network: Network, count: int) -> Workspace:
    """`count` workspaces, stacked."""
    hidden = network.sizes[1:-1]
    shapes = [(len(hidden), BLOCK * hidden.max())] * 2 + [network.parameters.shape] * 2
    return Workspace(*(aligned_zeros(count, *shape) for shape in shapes))


@inner
def workspace_of(stack: Workspace, shard: int) -> Workspace:
    return Workspace(stack.units[shard], stack.deltas[shard], stack.transposed[shard], stack.gradients[shard])


@inner
def _load_four(array: Array, at: int) -> Any:
    return load(array, at), load(array, at + LANES), load(array, at + 2 * LANES), load(array, at + 3 * LANES)


@inner
def _store_four(array: Array, at: int, four: Any, floor: Any) -> None:
    store(array, at, larger(floor, four[0]))
    store(array, at + LANES, larger(floor, four[1]))
    store(array, at + 2 * LANES, larger(floor, four[2]))
    store(array, at + 3 * LANES, larger(floor, four[3]))


@inner
def _add_four(sums: Any, factor: float, four: Any) -> Any:
    each = spread(factor)
    first, second = multiply_add(each, four[0], sums[0]), multiply_add(each, four[1], sums[1])
    return first, second, multiply_add(each, four[2], sums[2]), multiply_add(each, four[3], sums[3])


@jit
def _multiply(
    sums: Array,
    rows: int,
    width: int,
    left: Array,
    down: int,
    across: int,
    right: Array,
    depth: int,
    base: Array,
    base_down: int,
    least: np.float32,
) -> None:
    """sums = max(base + left @ right, least). See `add_product`. With a `base_down` of 0, all rows share one base.

    Four rows are summed at once, as far across as the registers hold, which keeps the multipliers busy. Where fewer
    rows are left, the last is summed more than once, and stored alike each time.
    """
    floor, whole = spread(least), width - width % (4 * LANES) if has_wide_registers() else 0
    for at in range(0, whole, 4 * LANES):
        for a in range(0, rows, 4):
            b, c, d = min(a + 1, rows - 1), min(a + 2, rows - 1), min(a + 3, rows - 1)
            of_a, of_b = _load_four(base, a * base_down + at), _load_four(base, b * base_down + at)
            of_c, of_d = _load_four(base, c * base_down + at), _load_four(base, d * base_down + at)
            for k in range(depth):
                four = _load_four(right, k * width + at)
                of_a = _add_four(of_a, left[np.uint64(a * down + k * across)], four)
                of_b = _add_four(of_b, left[np.uint64(b * down + k * across)], four)
                of_c = _add_four(of_c, left[np.uint64(c * down + k * across)], four)
                of_d = _add_four(of_d, left[np.uint64(d * down + k * across)], four)
            _store_four(sums, a * width + at, of_a, floor)
            _store_four(sums, b * width + at, of_b, floor)
            _store_four(sums, c * width + at, of_c, floor)
            _store_four(sums, d * width + at, of_d, floor)
    for at in range(whole, width, LANES):
        for a in range(0, rows, 4):
            b, c, d = min(a + 1, rows - 1), min(a + 2, rows - 1), min(a + 3, rows - 1)
            in_a, in_b = load(base, a * base_down + at), load(base, b * base_down + at)
            in_c, in_d = load(base, c * base_down + at), load(base, d * base_down + at)
            for k in range(depth):
                lanes = load(right, k * width + at)
                in_a = multiply_add(spread(left[np.uint64(a * down + k * across)]), lanes, in_a)
                in_b = multiply_add(spread(left[np.uint64(b * down + k * across)]), lanes, in_b)
                in_c = multiply_add(spread(left[np.uint64(c * down + k * across)]), lanes, in_c)
                in_d = multiply_add(spread(left[np.uint64(d * down + k * across)]), lanes, in_d)
            store(sums, a * width + at, larger(floor, in_a))
            store(sums, b * width + at, larger(floor, in_b))
            store(sums, c * width + at, larger(floor, in_c))
            store(sums, d * width + at, larger(floor, in_d))


@inner
def add_product(
    sums: Array, rows: int, width: int, left: Array, down: int, across: int, right: Array, depth: int
) -> None:
    """sums (rows, width) += left (rows, depth) @ right (depth, width). `down` and `across` are `left`'s strides."""
    _multiply(sums, rows, width, left, down, across, right, depth, sums, width, NO_FLOOR)


@jit
def transpose(into: Array, into_stride: int, matrix: Array, rows: int, stride: int, columns: int) -> None:
    """Writes the transpose of `matrix` (rows, columns). The strides are from one row to the next."""
    for column in range(columns):
        for row in range(rows):
            into[np.uint64(column * into_stride + row)] = matrix[np.uint64(row * stride + column)]


@jit
def forward(network: Network, space: Workspace, inputs: Array, stride: int, rows: int) -> None:
    """Works out the hidden units of a block. Its rows lie `stride` apart in `inputs`."""
    for layer in range(len(space.units)):
        units, width = space.units[layer], network.sizes[layer + 1]
        biases, weights = network.parameters[network.biases[layer] :], network.parameters[network.weights[layer] :]
        _multiply(units, rows, width, inputs, stride, 1, weights, network.sizes[layer], biases, 0, ZERO)
        inputs, stride = units, width


@inner
def output(network: Network, space: Workspace, row: int, index: int) -> float:
    """One output of one row, after `forward`."""
    units, width, sums = space.units[-1], network.sizes[-2], spread(ZERO)
    weights = network.weights[-1] + index * width
    for at in range(0, width, LANES):
        no_unroll()
        sums = multiply_add(load(units, row * width + at), load(network.parameters, weights + at), sums)
    return total(sums) + network.parameters[np.uint64(network.biases[-1] + index)]


@jit
def clear_gradients(network: Network, space: Workspace) -> None:
    """Gets ready for `add_output_gradient` and `backward`, for as long as the parameters stay as they are."""
    wipe(space.gradients)
    wipe(space.deltas[-1])
    for layer in range(1, len(space.units)):
        start, inputs, width = network.weights[layer], network.sizes[layer], network.sizes[layer + 1]
        transpose(space.transposed[start:], inputs, network.parameters[start:], inputs, width, width)


@inner
def add_output_gradient(network: Network, space: Workspace, row: int, index: int, gradient: float) -> None:
    """Takes the loss's gradient by one output back through the last layer."""
    units, deltas, width, each = space.units[-1], space.deltas[-1], network.sizes[-2], spread(np.float32(gradient))
    space.gradients[np.uint64(network.biases[-1] + index)] += np.float32(gradient)
    first = network.weights[-1] + index * width
    for at in range(0, width, LANES):
        no_unroll()
        unit, weight = row * width + at, first + at
        store(space.gradients, weight, multiply_add(each, load(units, unit), load(space.gradients, weight)))
        store(deltas, unit, multiply_add(each, load(network.parameters, weight), load(deltas, unit)))


@jit
def backward(network: Network, space: Workspace, inputs: Array, stride: int, rows: int) -> None:
    """Takes the outputs' gradients on through the hidden layers, and adds to the parameters' gradients."""
    for layer in range(len(space.units) - 1, -1, -1):
        units, deltas, by_biases = space.units[layer], space.deltas[layer], space.gradients[network.biases[layer] :]
        below, width, weights = network.sizes[layer], network.sizes[layer + 1], network.weights[layer]
        for row in range(rows):
            for at in range(0, width, LANES):
                no_unroll()
                active = where_positive(load(units, row * width + at), load(deltas, row * width + at))
                store(deltas, row * width + at, active)
                store(by_biases, at, load(by_biases, at) + active)
        if layer:
            add_product(space.gradients[weights:], below, width, space.units[layer - 1], 1, below, deltas, rows)
            wipe(space.deltas[layer - 1][: rows * below])
            add_product(space.deltas[layer - 1], rows, below, deltas, width, 1, space.transposed[weights:], width)
        else:
            add_product(space.gradients[weights:], below, width, inputs, 1, stride, deltas, rows)
    wipe(space.deltas[-1])
