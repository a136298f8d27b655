"""The yardstick for learned and searching Chickenfoot players: flat Monte Carlo rollouts.

Each play is tried in the same 200 sampled worlds, `heuristic` finishes the round, and the best mean pip margin wins.
From the repository's root it is the agent `benchmarks.flat_rollouts:agent`.
"""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent, read_choices
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, weighted_move
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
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


@jit
def choose(
    first: int, last: int, blank: Array, rulebook: Array, observations: Array, masks: Array, keys: Array, actions: Array
) -> None:
    world, game, rules = copy_of(blank[0]), copy_of(blank[0]), rulebook[0]
    moves, margins = scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.int64)
    for row in range(first, last):
        count, best = read_choices(world, rules, observations[row], masks[row], moves), 0
        for index in range(count):
            margins[index] = 0
        for number in range(WORLDS if count > 1 else 0):
            redraw_unseen(world, rules, world.to_move, fold_in(keys[row], number))
            for index in range(count):
                copy_into(game, world)
                margins[index] += pip_margin(game, rules, moves[index])
        for index in range(count):
            best = index if margins[index] > margins[best] else best
        actions[row] = moves[best]


class FlatRollouts(BuiltInAgent):
    name = "flat rollouts"

    def _kernel(self) -> tuple[Any, ...]:
        return (choose,)


def agent(spec: Spec, seed: int) -> FlatRollouts:
    return FlatRollouts(spec, seed)
