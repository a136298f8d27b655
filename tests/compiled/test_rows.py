"""Writing part of a row at once touches nothing past that part."""

import numba
import numpy as np
import pytest

from chicken_envs.compiled import rows
from chicken_envs.compiled.rows import AT_ONCE, put_all_flags, put_flags, put_scaled

UNTOUCHED = 7
WORDS = np.dtype([("words", "i8", 3)])


def put_three(flags, floats, scaled, count, bits, source):
    put_flags(flags, 1, count, bits)
    put_flags(floats, 1, count, bits)
    put_scaled(scaled, 1, count, source, 0.5)


def put_set(flags, sets):
    put_all_flags(flags, sets[0].words)


@pytest.fixture(params=[(), ("avx2",), ("avx2", "avx512bw")], ids=str, autouse=True)
def processor(request, monkeypatch):
    """Takes the way that is meant for each kind of processor. LLVM fits any of them to this one."""
    monkeypatch.setattr(rows, "has_feature", lambda _, name: name in request.param)


def framed(items, length):
    return [UNTOUCHED, *items, *[UNTOUCHED] * (length - 1 - len(items))]


def test_flags_and_scaled_numbers_fill_exactly_their_count():
    write, luck = numba.njit(put_three), np.random.default_rng(0)
    for count in [*range(20)] * 5:
        bits, source = int(luck.integers(2**20)), luck.integers(-99, 99, AT_ONCE, np.int8)
        flags, floats, scaled = (np.full(24, UNTOUCHED, kind) for kind in ("i1", "f4", "f4"))
        write(flags, floats, scaled, count, bits, source)
        expected = [bits >> place & 1 for place in range(min(count, AT_ONCE))]
        assert flags.tolist() == floats.tolist() == framed(expected, 24)
        assert scaled.tolist() == framed(source[:count] / 2, 24)


def test_a_large_set_fills_a_row_of_any_length():
    expected = np.random.default_rng(0).integers(2, size=192, dtype=np.uint8)
    write_all, sets = numba.njit(put_set), np.packbits(expected, bitorder="little").view(WORDS)
    for length in range(1, 193):
        flags = np.full(260, UNTOUCHED, np.int8)
        write_all(flags[1 : 1 + length], sets)
        assert flags.tolist() == framed(expected[:length], 260)
