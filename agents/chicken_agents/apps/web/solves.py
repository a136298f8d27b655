"""A bound on the dice tables that browsers can make the server solve: each costs time, memory and disk."""

import asyncio

from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.games.dice.solution import can_solve, is_solved, solution
from chicken_envs import Spec

MOST_SOLVES = 8
LARGEST_TARGET = 10_000


class Solves:
    def __init__(self, most: int = MOST_SOLVES) -> None:
        self._most, self._lane = most, Executor(1)
        self._begun: dict[tuple[object, ...], asyncio.Task[object]] = {}

    async def ensure(self, spec: Spec) -> None:
        """Returns once exact play under these rules, if there is such a thing, needs no more solving."""
        if not can_solve(spec) or is_solved(spec):
            return
        rules = tuple(spec.rules.values())
        if rules not in self._begun:
            if len(self._begun) >= self._most or spec.rules["target"] > LARGEST_TARGET:
                raise Refusal(
                    429,
                    "Perfect play under these rules is not worked out yet, and is past this server's limit of "
                    f"{self._most} new sets of rules with a target up to {LARGEST_TARGET:,}. "
                    "Its owner can run `evaluate.py solve dice` with these rules.",
                )
            self._begun[rules] = asyncio.create_task(self._lane.run(solution, spec))
        await asyncio.shield(self._begun[rules])
