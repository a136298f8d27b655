"""Randomness as a pure function of where it is needed, so that nothing depends on order, threads or batch width."""

import hashlib
import secrets

import numpy as np

from chicken_envs.compiled.intrinsics import shift_right
from chicken_envs.compiled.jit import Array, inner
from chicken_envs.options import whole_number

# SplitMix64's constants (Steele, Lea and Flood, 2014), as signed numbers.
_GAMMA = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND = 0x94D049BB133111EB - (1 << 64)

LUCK, KEYS = 0, 1


def check_seed(seed: object) -> int:
    """The seed as an int. None asks the system for one."""
    return secrets.randbits(63) if seed is None else whole_number("seed", seed, 0, 2**128 - 1)


def streams(seed: int, purpose: str = "games") -> Array:
    """The roots of a seed's luck and of its agents' keys. The hash is one-way, so a key tells nothing of the luck."""
    digest = hashlib.blake2b(f"{purpose}:{seed}".encode(), digest_size=16).digest()
    return np.frombuffer(digest, "<i8").astype(np.int64)


@inner
def fold_in(key: int, index: int) -> int:
    """The `index`th 64 random bits under `key`, which serve as a key in turn."""
    bits = key + (index + 1) * _GAMMA
    bits = (bits ^ shift_right(bits, 30)) * _FIRST
    bits = (bits ^ shift_right(bits, 27)) * _SECOND
    return bits ^ shift_right(bits, 31)


@inner
def randint(bits: int, count: int) -> int:
    """A number under `count` (at most 2**19), from the top 44 bits."""
    return (shift_right(bits, 20) * count) >> 44


@inner
def shuffle(items: Array, first: int, last: int, key: int) -> None:
    """Fisher-Yates on `items[first:last]`."""
    for place in range(first, last - 1):
        other = place + randint(fold_in(key, place), last - place)
        items[place], items[other] = items[other], items[place]
