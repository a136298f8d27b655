"""The base class of the built-in agents."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from chicken_agents.core.checks import check_positions, checked_batch, checked_keys
from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.threads import over_rows, threads_for

_SIGN_BIT = np.uint64(1 << 63)

_BYTE, _WHOLE = np.dtype(np.int8), np.dtype(np.int64)  # numpy takes these faster than types


class BuiltInAgent(ABC):
    """An agent whose moves come from a compiled kernel. Without keys it draws its own from its seed.

    Attributes:
        name: As reports show it, with a version where the agent may improve.
        threads: How many threads share a batch.
        rows_per_thread: The fewest rows that are worth handing to another thread.
        needs_positions: Whether `act` refuses rows that are no position of the rules. Only an agent that never looks
            ahead is safe without that. It answers any row with a move in its mask.
        is_safe_unchecked: Whether such an agent's kernel still ends, and stays within its arrays, on any row.
    """

    name: str
    threads = 1
    rows_per_thread = 1
    needs_positions = True
    is_safe_unchecked = False

    def __init__(self, spec: Spec, seed: int) -> None:
        self.spec, self._generator = spec, np.random.default_rng(seed)
        self._blank = np.zeros(1, spec.STATE)  # tells a kernel which game it is compiled for

    def __repr__(self) -> str:
        return f"<{self.name} for {self.spec}>"

    def use_threads(self, threads: int) -> None:
        """Shares each later batch among this many threads. That changes no move."""
        self.threads = threads

    def act(self, observations: Any, masks: Any, keys: Any = None) -> Array:
        """One action for each row, or -1 where its mask is empty.

        Raises:
            BadInput: An array has the wrong shape, or the agent `needs_positions` and a row is none.
        """
        return self._choose_all(*self._checked(observations, masks, keys))

    def _checked(self, observations: Any, masks: Any, keys: Any) -> tuple[Array, Array, Array]:
        observations, masks = checked_batch(self.spec, observations, masks)
        count = len(masks)
        keys = self._new_keys(count) if keys is None else checked_keys(keys, count)
        if self.needs_positions:
            check_positions(self.spec, observations, masks, self.threads)
        return observations, masks, keys

    def _new_keys(self, count: int) -> Array:
        """What the generator's `integers(-(2**63), 2**63, count)` gives, in a third of the time."""
        return (self._generator.bit_generator.random_raw(count) ^ _SIGN_BIT).view(np.int64)

    def act_unchecked(self, spec: Spec, observations: Array, masks: Array, keys: Array) -> Array:
        """A shortcut to the moves of `act`, for arrays that the library has just filled from games of `spec`."""
        if (self.needs_positions and not self.is_safe_unchecked) or not self._may_take_shortcut(spec):
            return self.act(observations, masks, keys)
        return self._choose_all(observations, masks.view(_BYTE), keys)

    def _may_take_shortcut(self, spec: Spec) -> bool:
        """The games have this agent's rules, and nobody has replaced its `act`."""
        return (spec is self.spec or spec == self.spec) and getattr(self.act, "__func__", None) is BuiltInAgent.act

    def _choose_all(self, observations: Array, masks: Array, keys: Array, *more: Any) -> Array:
        actions, (kernel, *settings) = np.empty(len(masks), _WHOLE), self._kernel()
        rows = observations, masks, keys, actions
        threads = threads_for(len(masks), self.threads, self.rows_per_thread)
        over_rows(kernel, len(masks), threads, self._blank, self.spec.rulebook, *rows, *settings, *more)
        return actions

    @abstractmethod
    def _kernel(self) -> tuple[Any, ...]:
        """A kernel made by `row_loop`, and its settings. A loop of one's own takes the same arguments."""
