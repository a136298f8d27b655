"""`rollouts`, the yardstick for Chickenfoot players: flat Monte Carlo rollouts.

Each play is tried in the same 200 sampled worlds, `heuristic` finishes the round, and the best mean pip margin wins.
Benchmark scores are measured against it, so its moves never change.
"""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.row_loop import row_loop
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, weighted_move
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, scratch, wipe
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.chickenfoot.rules import list_moves, move
from chicken_envs.games.chickenfoot.worlds import redraw_unseen
from chicken_envs.games.interface import MOST_MOVES

WORLDS = 200


@inner
def pip_margin(game: State, rules: Rules, action: int) -> int:
    """Plays the round out from `action`, and returns how many more pips the rivals are left with than the mover."""
    seat, rounds_done, moves = game.to_move + 0, game.rounds_done + 0, scratch(MOST_MOVES, np.int16)
    move(game, rules, action)
    while game.rounds_done == rounds_done:
        count = list_moves(game, rules, moves)
        move(game, rules, weighted_move(game, rules, moves, count, DOUBLE_WEIGHT, FOLLOW_WEIGHT))
    margin = 0
    for other in range(rules.players):
        margin += game.last_points[other] - game.last_points[seat]
    return margin


@row_loop
def choose(world: State, rules: Rules, moves: Array, key: int, worlds: int) -> int:
    """The play with the best total margin over `worlds` deals of the unseen tiles."""
    game, margins, best = copy_of(world), scratch(MOST_MOVES, np.int64), 0
    wipe(margins)
    for number in range(worlds):
        redraw_unseen(world, rules, world.to_move, fold_in(key, number))
        for index in range(len(moves)):
            copy_into(game, world)
            margins[index] += pip_margin(game, rules, moves[index])
    for index in range(len(moves)):
        best = index if margins[index] > margins[best] else best
    return moves[best]


class FlatRollouts(BuiltInAgent):
    """Makes the play that does best when `heuristic` finishes the round, over the same sampled deals."""

    name = "rollouts"

    def _kernel(self) -> tuple[Any, ...]:
        return choose, WORLDS
