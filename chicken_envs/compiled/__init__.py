"""What all compiled code is built from."""

from chicken_envs.compiled.bits import has_bit
from chicken_envs.compiled.intrinsics import (
    copy_into,
    copy_of,
    count_bits,
    lowest_bit,
    no_unroll,
    scratch,
    select,
    wipe,
)
from chicken_envs.compiled.jit import Array, Rules, State, by_default, by_game, inner, jit, struct

__all__ = [
    "Array",
    "Rules",
    "State",
    "by_default",
    "by_game",
    "copy_into",
    "copy_of",
    "count_bits",
    "has_bit",
    "inner",
    "jit",
    "lowest_bit",
    "no_unroll",
    "scratch",
    "select",
    "struct",
    "wipe",
]
