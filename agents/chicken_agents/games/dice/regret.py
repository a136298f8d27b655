"""Taking the luck out of two-player dice, with the solved table.

Along a game, the chance to win under perfect play moves only by throws, which are fair on average, and by choices,
which can only give some away. So the chance at the start, less what a seat gave away, plus what its rival gave away,
has the same mean as its result, and none of the dice's noise.
"""

import numpy as np

from chicken_agents.games.dice.solved_values import Solution, ValueTable, move_worth
from chicken_envs.compiled import Array, jit, scratch
from chicken_envs.games.interface import MOST_MOVES, list_moves


@jit
def _fill_regrets(games: Array, rulebook: Array, table: ValueTable, rows: Array, actions: Array, lost: Array) -> None:
    rules, moves = rulebook[0], scratch(MOST_MOVES, np.int16)
    for index in range(len(rows)):
        game, best, taken = games[rows[index]], 0.0, 0.0
        for place in range(list_moves(game, rules, moves)):
            worth = move_worth(game, rules, table, moves[place])
            best, taken = max(best, worth), worth if moves[place] == actions[index] else taken
        lost[index] = best - taken


def regrets(solution: Solution, games: Array, rows: Array, actions: Array) -> Array:
    """The chance to win that each legal action, in its row of `games`, gives away."""
    _fill_regrets(games, solution.spec.rulebook, solution.table, rows, actions, lost := np.empty(len(rows)))
    return lost
