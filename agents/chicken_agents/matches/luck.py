"""Taking the luck out of two-player dice, with the solved table.

Along a game, the chance to win under perfect play moves only by throws, which are fair on average, and by choices,
which can only give some away. So the chance at the start, less what a seat gave away, plus what its rival gave away,
has the same mean as its result, and none of the dice's noise.
"""

import numpy as np

from chicken_agents.dice.table import Table, move_worth
from chicken_agents.matches.loop import EMPTY
from chicken_envs.compiled import Array, jit, scratch
from chicken_envs.games.interface import MOST_MOVES, list_moves


@jit
def charge(games: Array, rulebook: Array, table: Table, playing: Array, actions: Array, given_away: Array) -> None:
    """Adds what each lane's legal action gives away to the account of the seat that is about to make it."""
    rules, moves = rulebook[0], scratch(MOST_MOVES, np.int16)
    for lane in range(len(games)):
        if playing[lane] != EMPTY:
            game, best, taken = games[lane], 0.0, 0.0
            for index in range(list_moves(game, rules, moves)):
                worth = move_worth(game, rules, table, moves[index])
                best, taken = max(best, worth), worth if moves[index] == actions[lane] else taken
            given_away[playing[lane], game.to_move] += best - taken
