"""Which seed each row of a vector plays, and which of that seed's games comes next."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.errors import BadInput


def is_list(seed: Any) -> bool:
    """Whether `seed` gives each row its own."""
    return seed.ndim > 0 if isinstance(seed, np.ndarray) else isinstance(seed, Sequence) and not isinstance(seed, str)


class Seeds:
    """Rows that share a seed take turns: row `r` plays games `r`, `r + size`, ... With its own, a row plays all."""

    def __init__(self, size: int) -> None:
        self.size, self.is_set = size, False
        self.seeds, self.roots = np.full(size, None, object), np.zeros((size, 2), np.int64)
        self.next_numbers, self.strides = np.arange(size), np.full(size, size)

    def copy(self) -> "Seeds":
        """A copy to change, which can be dropped if a reset is refused."""
        twin = copy.copy(self)
        twin.seeds, twin.roots = self.seeds.copy(), self.roots.copy()
        twin.next_numbers, twin.strides = self.next_numbers.copy(), self.strides.copy()
        return twin

    def set(self, seed: Any, rows: Array) -> Array:
        """Gives `rows` one seed, or each its own from a list. None keeps a row's. Returns the rows that got one."""
        if not is_list(seed):
            if seed is None and self.is_set:
                return rows[:0]
            self.seeds[rows] = known = check_seed(seed)
            self.roots[rows], self.next_numbers[rows], self.strides[rows] = streams(known), rows, self.size
            self.is_set = True
            return rows[:0] if seed is None else rows
        if len(seed) != self.size:
            raise BadInput(f"A list of seeds needs {self.size} of them, not {len(seed)}.")
        own = {row: check_seed(seed[row]) for row in rows.tolist() if seed[row] is not None or not self.is_set}
        for row, known in own.items():
            self.seeds[row], self.roots[row], self.next_numbers[row], self.strides[row] = known, streams(known), 0, 1
        self.is_set = True
        return np.array([row for row in own if seed[row] is not None], np.int64)

    def offsets(self, rows: Array) -> Array:
        """What each row adds to a game number that is given to all, so that rows which share a seed differ."""
        return rows * (self.strides[rows] > 1)

    def skip_past(self, rows: Array, numbers: Array) -> None:
        """Notes that `rows` play these games out of turn. Rows that share a seed take turns again after them."""
        strides, next_numbers = self.strides[rows], self.next_numbers[rows]
        turns = np.maximum((numbers.max(initial=0) - next_numbers) // strides + 1, 0)
        self.next_numbers[rows] = np.where(strides > 1, next_numbers + turns * strides, numbers + 1)


def own_seed(env: Any) -> int:
    """The seed of a Gymnasium environment or vector that `reset` has given none: that of its `np_random`."""
    seed = env.np_random_seed
    return seed if seed >= 0 else int(env.np_random.integers(2**63))  # -1 stands for a generator that the user set
