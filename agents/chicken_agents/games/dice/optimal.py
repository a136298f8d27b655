"""`optimal`: perfect play at two-player Chicken Dice."""

from typing import Any

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.solved_values import choose
from chicken_envs import Spec


class Optimal(BuiltInAgent):
    name = "optimal"

    def __init__(self, spec: Spec, seed: int) -> None:
        super().__init__(spec, seed)
        self._table = solution(spec, show_progress=True).table

    def __reduce__(self) -> tuple[Any, ...]:
        return Optimal, (self.spec, 0)  # a copy maps the same file, rather than carrying the table

    def _kernel(self) -> tuple[Any, ...]:
        return choose, self._table
