"""`random`: each legal move is as likely as any other."""

from typing import Any

import numpy as np

from chicken_agents.base import NO_MOVE, BuiltInAgent
from chicken_envs.compiled import Array, count_bits, inner, jit, lowest_bit, scratch
from chicken_envs.compiled.intrinsics import nonzero_of_16
from chicken_envs.compiled.luck import below, branch

_MOST_WORDS = 16


@inner
def word_of(mask: Array, start: int) -> int:
    """64 places of a mask of at least 16, one bit each."""
    bits = 0
    for part in range(0, 64, 16):
        if start + part < len(mask):
            place = min(start + part, len(mask) - 16)  # the last read overlaps the one before
            bits |= nonzero_of_16(mask, place) >> (start + part - place) << part
    return bits


@inner
def pick(mask: Array, key: int) -> int:
    words, total = scratch(_MOST_WORDS, np.int64), 0
    words[0] = 0
    if len(mask) < 16:
        for action in range(len(mask)):
            words[0] |= (mask[action] != 0) << action
        total = count_bits(words[0])
    else:
        for word in range(len(mask) + 63 >> 6):
            words[word] = word_of(mask, word << 6)
            total += count_bits(words[word])
    if not total:
        return NO_MOVE
    skip, word = below(branch(key, 0), total), 0
    for earlier in range(len(mask) - 1 >> 6):
        held = count_bits(words[earlier])
        passed = (word == earlier) & (skip >= held)
        skip -= held * passed
        word += passed
    bits = words[word]
    for step in range(3):  # most masks allow few moves, and this way those cost no branch
        bits &= bits - (skip > step)
    for _ in range(3, skip):
        bits &= bits - 1
    return (word << 6) + lowest_bit(bits)


@jit
def choose(
    first: int, last: int, blank: Array, rulebook: Array, observations: Array, masks: Array, keys: Array, actions: Array
) -> None:
    for row in range(first, last):
        actions[row] = pick(masks[row], keys[row])


class Random(BuiltInAgent):
    name = "random"

    def _kernel(self) -> tuple[Any, ...]:
        return (choose,)
