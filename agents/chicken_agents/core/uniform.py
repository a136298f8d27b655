"""`random`: each legal move is as likely as any other."""

from typing import Any

import numpy as np

from chicken_agents.core.checks import checked_batch
from chicken_agents.core.row_loop import NO_MOVE
from chicken_agents.core.scripted import Scripted
from chicken_envs.compiled import Array, count_bits, inner, jit, scratch, select
from chicken_envs.compiled.intrinsics import flattened, nth_bit, shift_right
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.compiled.rows import where_not_of_64

_ALL_ONES = -1
_MOST_WORDS = 8
_MOST_PLACES = 64 * _MOST_WORDS


@inner
def pick(flat: Array, first: int, words: int, within: Array, key: int) -> int:
    """One of the actions marked in the `words` times 64 places from `flat[first]`, of those that `within` has."""
    marked, total = scratch(_MOST_WORDS, np.int64), 0
    for word in range(words):
        marked[word] = where_not_of_64(flat, first + 64 * word, 0) & within[word]
        total += count_bits(marked[word])
    skip, bits, start = randint(fold_in(key, 0), total), marked[0], 0
    for word in range(1, words):
        is_later = skip >= count_bits(bits)
        skip -= select(is_later, count_bits(bits), 0)
        bits, start = select(is_later, marked[word], bits), select(is_later, 64 * word, start)
    return select(total > 0, start + nth_bit(bits, skip), NO_MOVE)


@inner
def pick_slowly(mask: Array, key: int) -> int:
    """The same choice as `pick`, from a mask of any width."""
    total = 0
    for allowed in mask:
        total += allowed != 0
    skip = randint(fold_in(key, 0), total)
    for action in range(len(mask)):
        skip -= mask[action] != 0
        if skip < 0:
            return action
    return NO_MOVE


@jit
def choose(
    first: int, last: int, blank: Array, rulebook: Array, observations: Array, masks: Array, keys: Array, actions: Array
) -> None:
    """Reads the masks 64 places at a time, except in the last rows, where that would read past the end."""
    width, flat, within = masks.shape[1], flattened(masks), scratch(_MOST_WORDS, np.int64)
    for word in range(_MOST_WORDS):
        past_the_row = max(64 * (word + 1) - width, 0)  # of this word's places
        within[word] = shift_right(_ALL_ONES, past_the_row) if past_the_row < 64 else 0
    inside = max(first, min(last, (len(flat) - _MOST_PLACES) // width)) if width <= _MOST_PLACES else first
    for row in range(np.uint64(first), np.uint64(inside)):
        start = np.int64(row) * width
        if width <= 64:  # a constant number of words keeps them all in registers
            actions[row] = pick(flat, start, 1, within, keys[row])
        elif width <= 192:
            actions[row] = pick(flat, start, 3, within, keys[row])
        else:
            actions[row] = pick(flat, start, _MOST_WORDS, within, keys[row])
    for late in range(inside, last):
        actions[late] = pick_slowly(masks[late], keys[late])


class Random(Scripted):
    """Makes any move in the mask, each as likely as the others."""

    name = "random"

    def probabilities(self, observations: Any, masks: Any, keys: Any = None) -> Array:
        """(rows, actions): the chance that `act` takes each action. A row with an empty mask is all zeros.

        >>> import chicken_envs
        >>> games = chicken_envs.batch("dice", 1, seed=0)
        >>> chicken_envs.load_agent("random", games).probabilities(games.observations, games.masks)[0, :3]
        array([1., 0., 0.])
        """
        allowed = checked_batch(self.spec, observations, masks)[1] != 0
        return np.asarray(allowed / np.maximum(allowed.sum(axis=1, keepdims=True), 1))

    def _kernel(self) -> tuple[Any, ...]:
        return (choose,)
