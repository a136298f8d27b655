"""What all compiled code is built from. `cache.py` says which files count as kernel sources."""

from chicken_envs.compiled.intrinsics import (
    copy_into,
    copy_of,
    count_bits,
    either,
    few_turns,
    lowest_bit,
    scratch,
    wipe,
)
from chicken_envs.compiled.jit import Array, Rules, State, by_game, inner, jit, struct

__all__ = [
    "Array",
    "Rules",
    "State",
    "by_game",
    "copy_into",
    "copy_of",
    "count_bits",
    "either",
    "few_turns",
    "inner",
    "jit",
    "lowest_bit",
    "scratch",
    "struct",
    "wipe",
]
