"""What all compiled code is built from. A file that imports this package counts as a kernel source."""

from chicken_envs.compiled.intrinsics import copy_into, copy_of, count_bits, lowest_bit, scratch, wipe
from chicken_envs.compiled.jit import Array, Rules, State, by_game, inner, jit, struct

__all__ = [
    "Array",
    "Rules",
    "State",
    "by_game",
    "copy_into",
    "copy_of",
    "count_bits",
    "inner",
    "jit",
    "lowest_bit",
    "scratch",
    "struct",
    "wipe",
]
