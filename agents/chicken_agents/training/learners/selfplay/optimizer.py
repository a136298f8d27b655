"""Adam, and SOAP (Vyas and others, 2024), which is Adam in the axes along which each layer's gradients vary.

Good play turns on small differences between large inputs, such as two scores. Adam scales each weight's step by itself,
so it is slow to learn those. SOAP gives such a difference an axis of its own.
"""

from typing import NamedTuple

import numpy as np

from chicken_agents.core.mlp import LANES
from chicken_agents.core.simd import load, multiply_add, spread, store, total
from chicken_agents.training.learners.selfplay.network import ZERO, Network, add_product, aligned_zeros, transpose
from chicken_envs.compiled import Array, inner, jit, wipe

BETA_1, BETA_2, EPSILON = np.float32(0.9), np.float32(0.99), np.float32(1e-8)
TINY = np.float32(1e-20)  # keeps the running means away from denormal numbers, on which processors are slow
REFRESH = 10  # steps between updates of the axes
DAMPING = 1e-5  # of the mean variance; it keeps an axis for each direction in which no gradient has been seen
LONGEST_SIDE = 513  # of a matrix, that gets axes; their cost grows with its cube
NO_AXES = -1
COVARIANCE, AXES, TRANSPOSED = range(3)  # the square matrices of one side


class Optimizer(NamedTuple):
    """One network's. Its parameters are cut into matrices, each of which may have axes for its rows and its columns."""

    matrices: Array  # a row each: its start, rows and width, and the places in `sides` for its rows and its columns
    sides: Array  # (3, room for all their squares)
    moments: Array  # Adam's two, along the axes
    room: Array  # for any one matrix or square


def new_optimizer(network: Network, has_axes: bool) -> Optimizer:
    """SOAP if it `has_axes`, and else Adam."""
    identities: list[Array] = []

    def side(length: int) -> int:
        if not has_axes or length > LONGEST_SIDE:
            return NO_AXES
        identities.append(np.eye(length, length + -length % LANES).ravel())
        return sum(map(len, identities[:-1]))

    *sizes, outputs = network.sizes.tolist()
    hidden = zip(network.biases, sizes, sizes[1:], strict=False)  # the biases are the matrix's first row
    matrices = [(start, 1 + inputs, width, side(1 + inputs), side(width)) for start, inputs, width in hidden]
    matrices.append((network.biases[-1], 1, outputs + -outputs % LANES, NO_AXES, NO_AXES))
    matrices.append((network.weights[-1], outputs, sizes[-1], NO_AXES, side(sizes[-1])))  # most actions are rare
    sides = aligned_zeros(3, sum(map(len, identities)))
    sides[[AXES, TRANSPOSED]] = np.concatenate([[], *identities])
    room = max([(rows + LANES) * width for _, rows, width, *_ in matrices] + [*map(len, identities)])
    return Optimizer(
        np.array(matrices, np.int64), sides, aligned_zeros(2, len(network.parameters)), aligned_zeros(room)
    )


@jit
def _product(into: Array, rows: int, width: int, left: Array, stride: int, right: Array, depth: int) -> None:
    wipe(into[: rows * width])
    add_product(into, rows, width, left, stride, 1, right, depth)


@inner
def _dot(array: Array, one: int, other: int, width: int) -> float:
    sums = spread(ZERO)
    for at in range(0, width, LANES):
        sums = multiply_add(load(array, one + at), load(array, other + at), sums)
    return total(sums)


@jit
def _refresh_axes(sides: Array, start: int, length: int, room: Array) -> None:
    """One step of orthogonal iteration toward the covariance's eigenvectors. Then old gradients count for less."""
    width, trace = length + -length % LANES, 0.0
    covariance, axes = sides[COVARIANCE][start:][: length * width], sides[AXES][start:][: length * width]
    for row in range(length):
        trace += covariance[row * width + row]
    _product(room, length, width, axes, width, covariance, length)
    scale, decay = np.float32(length / (trace + 1e-30)), np.float32(BETA_2**REFRESH)
    for at in range(len(axes)):
        axes[at] = scale * room[at] + np.float32(DAMPING) * axes[at]
        covariance[at] = decay * covariance[at] + TINY
    for row in range(0, len(axes), width):
        for _ in range(2):  # Gram-Schmidt, twice for the sake of rounding
            for earlier in range(0, row, width):
                overlap = spread(-_dot(axes, row, earlier, width))
                for at in range(0, width, LANES):
                    store(axes, row + at, multiply_add(overlap, load(axes, earlier + at), load(axes, row + at)))
            shrink = spread(np.float32(1) / np.sqrt(_dot(axes, row, row, width) + TINY))
            for at in range(row, row + width, LANES):
                store(axes, at, shrink * load(axes, at))
    transpose(sides[TRANSPOSED][start:], width, axes, length, width, length)


@jit
def _rotate(
    matrix: Array, rows: int, width: int, lefts: Array, left: int, rights: Array, right: int, room: Array
) -> None:
    """Multiplies `matrix` by the squares at `lefts[left]` and `rights[right]`, on those sides that have axes."""
    if left != NO_AXES:
        _product(room, rows, width, lefts[left:], rows + -rows % LANES, matrix, rows)
    else:
        for at in range(rows * width):
            room[at] = matrix[at]
    if right != NO_AXES:
        _product(matrix, rows, width, room, width, rights[right:], width)
    else:
        for at in range(rows * width):
            matrix[at] = room[at]


@inner
def _mean_gradient(gradients: Array, count: int, max_grad_norm: float) -> None:
    """Turns the first shard's sums into the mean over all shards' `count` choices, scaled down if it is too long."""
    summed, squares = gradients[0], spread(ZERO)
    for at in range(0, len(summed), LANES):
        sums = load(summed, at)
        for shard in range(1, len(gradients)):
            sums = sums + load(gradients[shard], at)
        store(summed, at, sums)
        squares = multiply_add(sums, sums, squares)
    scale = spread(np.float32(min(1 / count, max_grad_norm / (np.sqrt(total(squares)) + 1e-6))))
    for at in range(0, len(summed), LANES):
        store(summed, at, scale * load(summed, at))


@jit
def _adam(gradient: Array, means: Array, squares: Array, rate: float, number: int) -> None:
    """Turns a gradient into Adam's step."""
    one, size, unbias = np.float32(1), np.float32(rate / (1 - BETA_1**number)), np.float32(1 / (1 - BETA_2**number))
    for at in range(len(gradient)):
        means[at] = mean = BETA_1 * means[at] + (one - BETA_1) * gradient[at] + TINY
        squares[at] = square = BETA_2 * squares[at] + (one - BETA_2) * gradient[at] * gradient[at] + TINY
        gradient[at] = size * mean / (np.sqrt(unbias * square) + EPSILON)


@jit
def step(
    optimizer: Optimizer,
    parameters: Array,
    gradients: Array,
    count: int,
    max_grad_norm: float,
    rate: float,
    weight_decay: float,
    number: int,
) -> None:
    """Takes step `number`, counted from 1. Uses up the shards' `gradients` of `count` choices."""
    (matrices, sides, moments, room), summed = optimizer, gradients[0]
    _mean_gradient(gradients, count, max_grad_norm)
    for matrix in matrices:
        start, rows, width, left, right = matrix[0], matrix[1], matrix[2], matrix[3], matrix[4]
        gradient, padded = summed[start : start + rows * width], rows + -rows % LANES
        if left != NO_AXES:
            wipe(room[: width * padded])
            transpose(room, padded, gradient, rows, width, width)
            add_product(sides[COVARIANCE][left:], rows, padded, gradient, width, 1, room, width)
        if right != NO_AXES:
            add_product(sides[COVARIANCE][right:], width, width, gradient, 1, width, gradient, rows)
        for side, length in ((left, rows), (right, width)):
            if side != NO_AXES and (number < REFRESH or number % REFRESH == 0):
                _refresh_axes(sides, side, length, room)
        _rotate(gradient, rows, width, sides[AXES], left, sides[TRANSPOSED], right, room)
        _adam(gradient, moments[0][start:], moments[1][start:], rate, number)
        _rotate(gradient, rows, width, sides[TRANSPOSED], left, sides[AXES], right, room)
    kept = np.float32(max(1 - rate * weight_decay, 0))
    for at in range(len(parameters)):
        parameters[at] = kept * parameters[at] - summed[at]
