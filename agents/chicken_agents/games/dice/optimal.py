"""`optimal`: perfect play at two-player Chicken Dice."""

from typing import Any

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.row_loop import row_loop
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.solved_values import ValueTable, move_worth
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, table: ValueTable) -> int:
    """The move with the best chance to win. Of equals the last, to bank or keep more, which ends a won game."""
    chosen, best = 0, -1.0
    for index in range(len(moves)):
        worth = move_worth(game, rules, table, moves[index])
        if worth >= best:
            chosen, best = index, worth
    return moves[chosen]


class Optimal(BuiltInAgent):
    """Plays perfectly, by the solved table."""

    name = "optimal"
    is_safe_unchecked = True

    def __init__(self, spec: Spec, seed: int) -> None:
        super().__init__(spec, seed)
        self._table = solution(spec, show_progress=True).table

    def __reduce__(self) -> tuple[Any, ...]:
        return Optimal, (self.spec, 0)  # a copy maps the same file, rather than carrying the table

    def _kernel(self) -> tuple[Any, ...]:
        return choose, self._table
