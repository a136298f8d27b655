"""The compiled loop that agents share: it rebuilds the game of each row, and has a function choose its move."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.games.interface import MOST_MOVES, list_moves, restore

NO_MOVE = -1  # for an empty mask; a batch takes it as "leave this game alone"


@inner
def read_choices(game: State, rules: Rules, observation: Array, mask: Array, moves: Array) -> int:
    """Rebuilds a game from a row, and lists the moves that both it and the mask allow.

    `moves[0]` is the answer where there are fewer than two: the only move, else any in the mask, else NO_MOVE.
    """
    restore(game, rules, observation)
    count = 0
    for index in range(list_moves(game, rules, moves)):
        moves[count] = moves[index]
        count += mask[moves[index]] != 0
    if not count:
        moves[0] = NO_MOVE
        for action in range(len(mask) - 1, -1, -1):
            moves[0] = action if mask[action] else moves[0]
    return count


@jit
def _read_row(position: Array, rulebook: Array, observation: Array, mask: Array, moves: Array) -> int:
    return read_choices(position[0], rulebook[0], observation, mask, moves)


def read_row(spec: Spec, observation: Array, mask: Array) -> tuple[Array, Array]:
    """`read_choices` for Python: one checked row's game, as an array of one state, and its moves."""
    position, moves = np.zeros(1, spec.STATE), np.empty(MOST_MOVES, np.int16)
    return position, moves[: _read_row(position, spec.rulebook, observation, mask, moves)]


def _choose(game: State, rules: Rules, moves: Array, key: int, settings: Any) -> int:
    raise NotImplementedError  # each copy of `_loop` has another function under this name


def _loop(
    first: int,
    last: int,
    blank: Array,
    rulebook: Array,
    observations: Array,
    masks: Array,
    keys: Array,
    actions: Array,
    settings: Any,
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(first, last):
        count = read_choices(game, rules, observations[row], masks[row], moves)
        actions[row] = _choose(game, rules, moves[:count], keys[row], settings) if count > 1 else moves[0]


def row_loop(choose: Callable[[State, Rules, Array, int, Any], int]) -> Any:
    """Compiles `choose(game, rules, moves, key, settings)` into the kernel of a `BuiltInAgent`.

    `choose` returns one of two or more `moves`. `game` is a copy that it may change, which holds only what the
    mover's observation does. `key` is the row's 64 random bits, and `settings` is what `_kernel` gives with the kernel.
    """
    # A copy of the loop with its own globals, since numba caches neither a function passed in nor a closure well.
    loop = FunctionType(_loop.__code__, globals() | {"_choose": inner(choose)})
    loop.__module__, loop.__doc__ = choose.__module__, choose.__doc__
    loop.__name__ = loop.__qualname__ = f"{choose.__module__.replace('.', '_')}_{choose.__name__}"
    return jit(loop)
