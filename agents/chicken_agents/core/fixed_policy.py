"""Asking an agent at positions in any order, which is sound only if it chooses by its observation and history."""

from collections.abc import Callable
from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_envs import Spec
from chicken_envs.asking import Asker, Choices, blamed_on, wants_context
from chicken_envs.compiled import Array
from chicken_envs.context import Context
from chicken_envs.games.history import NO_HISTORIES, blank_histories
from chicken_envs.games.interface import blank_states

BATCH = 8192
CHECKED = 1000  # so many of the first rows are asked twice
CHECKED_LATER = 8  # and then one batch in so many, since an agent may play by chance only late in a round


class OutOfReach(Exception):
    """There is no exact answer. The message completes "Exact is out of reach, because"."""


class _WatchedContext(Context):
    asker: "_WatchingAsker"

    @property
    def ids(self) -> Array:
        self.asker.gave_ids = True
        return super().ids


class _WatchingAsker(Asker):
    gave_ids = False

    def context(self, games: Array, histories: Array, rows: Array, own_rows: Array | None = None) -> Context:
        context = _WatchedContext(self._spec, games, histories, rows, super().context(games, histories, rows).ids)
        context.asker = self
        return context


class FixedPolicy:
    """An agent's policy, asked for in batches with keys of zero.

    An agent keeps state of its own if it says `has_memory = True`, if it reads `context.ids` without saying
    `has_memory = False`, or if it answers the same rows in two ways. Then `OutOfReach` is raised.
    """

    def __init__(self, spec: Spec, agent: Any, name: str) -> None:
        self.agent, self.reads_history, self.rows_asked, self._name = agent, wants_context(agent), 0, name
        self._has_memory, self._batches = getattr(agent, "has_memory", None), 0
        if self._has_memory:
            raise OutOfReach(f"{name} keeps state of its own")
        self._asker, self._games = _WatchingAsker(spec, BATCH), blank_states(BATCH, spec.STATE)
        self._histories = blank_histories(spec, BATCH) if self.reads_history else NO_HISTORIES
        self._shown = np.zeros((BATCH, spec.features), np.float32), np.zeros((BATCH, spec.actions), np.int8)

    def __call__(self, count: int, show: Callable[[Array, Array, Array, Array], None]) -> Array:
        """(count, actions) chances. `show(games, histories, observations, masks)` writes the rows, at most BATCH."""
        chances = self._ask(count, show)
        is_due = self.rows_asked < CHECKED or self._batches % CHECKED_LATER == 0
        is_checked = is_due and not isinstance(self.agent, BuiltInAgent)
        if is_checked and not np.allclose(chances, self._ask(count, show), atol=1e-5):
            raise OutOfReach(f"{self._name} answers one position in different ways, and has no fixed probabilities")
        self.rows_asked, self._batches = self.rows_asked + count, self._batches + 1
        return chances

    def _ask(self, count: int, show: Callable[[Array, Array, Array, Array], None]) -> Array:
        observations, masks = (each[:count] for each in self._shown)
        show(self._games, self._histories, observations, masks)
        rows, keys = np.arange(count), np.zeros(count, np.int64)
        try:
            with blamed_on(self._name):
                choices = Choices(self._games, self._histories, rows, observations, masks, keys)
                chances = self._asker.probabilities(self.agent, choices)
                self._asker.forget(slice(count))
                return chances
        finally:  # an agent with memory may well fail, when it is asked out of order
            if self._asker.gave_ids and self._has_memory is None:
                raise OutOfReach(f"{self._name} reads context.ids, so it keeps state of its own")
