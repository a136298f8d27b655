"""A multilayer perceptron over sparse inputs, one position at a time.

Zero inputs and inactive units cost nothing, and a row's result never depends on the rest of its batch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chicken_agents.core.simd import BYTES, load, multiply_add, positive_lanes, spread, store
from chicken_envs.compiled import Array, inner, jit, lowest_bit, scratch

LANES = 16
WIDEST = 2048  # units in a layer, and inputs that are not zero
RELU, TANH = 0, 1

Layer = tuple[Array, Array]  # weights (inputs, outputs), and biases


class Net(NamedTuple):
    """A network's layers, packed into one array for the kernels."""

    weights: Array  # layer after layer: the biases, then a row for each input, padded to whole lanes
    starts: Array
    widths: Array
    activation: int


class Inputs(NamedTuple):
    """The inputs that are not zero."""

    places: Array
    values: Array


def pack(layers: Sequence[Layer], activation: int = RELU) -> Net:
    """Lays out layers as `forward` reads them, starting on a cache line."""
    blocks = [np.pad(np.vstack([biases, weights]), ((0, 0), (0, -len(biases) % LANES))) for weights, biases in layers]
    sizes = np.array([block.size for block in blocks], np.int64)
    space = np.empty(sizes.sum() + LANES, np.float32)
    aligned = space[-space.ctypes.data % BYTES // 4 :][: sizes.sum()]
    np.concatenate([block.ravel() for block in blocks], out=aligned)
    return Net(aligned, np.cumsum(sizes) - sizes, np.array([block.shape[1] for block in blocks], np.int64), activation)


@inner
def put(inputs: Inputs, count: int, place: int, value: float) -> int:
    """Adds an input to a list of `count`, and returns the new count."""
    inputs.places[np.uint64(count)], inputs.values[np.uint64(count)] = place, value
    return count + (value != 0)


@inner
def put_between(inputs: Inputs, count: int, first: int, knots: int, position: float) -> int:
    """Shares one input between the two of `knots` places that `position`, clipped to them, lies between."""
    position = min(max(position, 0.0), knots - 1.0)
    below = min(int(position), knots - 2)
    count = put(inputs, count, first + below, below + 1 - position)
    return put(inputs, count, first + below + 1, position - below)


@inner
def weigh(net: Net, layer: int, inputs: Inputs, count: int, base: Array, sums: Array) -> None:
    """sums = base + inputs @ the layer's weights."""
    weights, width, unit = net.weights, net.widths[layer], 0
    first = net.starts[layer] + width
    while unit + 4 * LANES <= width:  # four at a time keeps the multipliers busy
        one, two = load(base, unit), load(base, unit + LANES)
        three, four = load(base, unit + 2 * LANES), load(base, unit + 3 * LANES)
        for index in range(count):
            value, row = spread(inputs.values[index]), first + inputs.places[index] * width + unit
            one = multiply_add(value, load(weights, row), one)
            two = multiply_add(value, load(weights, row + LANES), two)
            three = multiply_add(value, load(weights, row + 2 * LANES), three)
            four = multiply_add(value, load(weights, row + 3 * LANES), four)
        store(sums, unit, one)
        store(sums, unit + LANES, two)
        store(sums, unit + 2 * LANES, three)
        store(sums, unit + 3 * LANES, four)
        unit += 4 * LANES
    while unit < width:
        one = load(base, unit)
        for index in range(count):
            row = first + inputs.places[index] * width + unit
            one = multiply_add(spread(inputs.values[index]), load(weights, row), one)
        store(sums, unit, one)
        unit += LANES


@inner
def activate(net: Net, layer: int, sums: Array, units: Inputs) -> int:
    """Lists a hidden layer's active units as the next layer's inputs."""
    width, count = net.widths[layer], 0
    if net.activation == TANH:
        for unit in range(width):
            count = put(units, count, unit, np.tanh(sums[unit]))
        return count
    for block in range(0, width, 4 * LANES):
        active = 0
        for part in range(0, min(4 * LANES, width - block), LANES):
            active |= positive_lanes(load(sums, block + part)) << part
        while active:
            place = np.uint64(block + lowest_bit(active))
            units.places[np.uint64(count)], units.values[np.uint64(count)] = place, sums[place]
            active &= active - 1
            count += 1
    return count


@jit
def first_sums(net: Net, inputs: Inputs, count: int, sums: Array) -> None:
    """The first layer's sums over some inputs, which positions that share them can start from."""
    weigh(net, 0, inputs, count, net.weights, sums)


@jit
def forward(net: Net, inputs: Inputs, count: int, base: Array, outputs: Array) -> None:
    """Runs the network, and uses up `inputs`. `base` is from `first_sums`, or is `net.weights` to start afresh."""
    sums, last = scratch(WIDEST, np.float32), len(net.widths) - 1
    for layer in range(last + 1):
        start = net.weights[net.starts[layer] :] if layer else base
        weigh(net, layer, inputs, count, start, sums if layer < last else outputs)
        if layer < last:
            count = activate(net, layer, sums, inputs)
