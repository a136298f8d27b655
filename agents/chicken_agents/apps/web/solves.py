"""A bound on the games that browsers can make the server solve: each costs time, memory and disk."""

import asyncio
import logging

from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.games import support
from chicken_envs import Spec

MOST_SOLVES = 8

log = logging.getLogger(__name__)


class Solves:
    def __init__(self, most: int = MOST_SOLVES) -> None:
        self._most, self._executor = most, Executor(1)
        self._begun: dict[Spec, asyncio.Task[object]] = {}

    def allows(self, spec: Spec) -> bool:
        """Whether `ensure` would not refuse these rules."""
        has_room = len(self._begun) < self._most and support(spec).is_quick_to_solve(spec)
        return spec in self._begun or has_room or not _needs_solving(spec)

    async def ensure(self, spec: Spec) -> None:
        """Returns once exact play under these rules, if there is such a thing, needs no more solving."""
        if not _needs_solving(spec):
            return
        if not self.allows(spec):
            log.warning("%r is past the limit on solves. Run `evaluate.py solve %s` with its rules.", spec, spec.game)
            raise Refusal(
                429,
                "Perfect play under these rules is not worked out yet, and is more than this server takes on unasked. "
                "Whoever runs the server can see how to add it.",
            )
        if spec not in self._begun:
            self._begun[spec] = asyncio.create_task(self._executor.run(support(spec).regret_meter, spec))
        await asyncio.shield(self._begun[spec])


def _needs_solving(spec: Spec) -> bool:
    return support(spec).can_solve(spec) and not support(spec).is_solved(spec)
