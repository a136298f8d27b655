import numba
import numpy as np
import pytest

from chicken_agents.core.simd import BYTES, larger, load, multiply_add, positive_lanes, spread, store


@numba.njit
def _mixed(values, results, count):
    one, other, factor = load(values, 1), load(values, 1 + count), spread(values[0])
    store(results, 0, larger(one, other))
    store(results, count, multiply_add(one, factor, other))
    store(results, 2 * count, (one + other) * one - other)
    return positive_lanes(one)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_lanes_compute_as_numpy_does_at_any_offset(kind):
    count = BYTES // np.dtype(kind).itemsize
    values, results = np.random.default_rng(0).integers(-9, 9, 1 + 2 * count).astype(kind), np.zeros((3, count), kind)
    bits, (one, other) = _mixed(values, results, count), values[1:].reshape(2, count)
    assert np.array_equal(results, [np.maximum(one, other), one * values[0] + other, (one + other) * one - other])
    assert bits == sum(1 << int(lane) for lane in np.flatnonzero(one > 0))
