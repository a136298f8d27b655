"""Scripted play at Chickenfoot: each play gets a weight, and the first of the heaviest is made."""

from typing import Any

import numpy as np

from chicken_agents.base import BuiltInAgent, read_choices
from chicken_envs.compiled import Array, Rules, State, copy_of, count_bits, inner, jit, scratch
from chicken_envs.games.chickenfoot.state import tile_of
from chicken_envs.games.interface import MOST_MOVES

DOUBLE_WEIGHT, FOLLOW_WEIGHT = 6, 3


@inner
def play_weight(game: State, rules: Rules, action: int, double_weight: int, follow_weight: int) -> int:
    """The tile's points, more for a double, and more for each other tile in hand that could follow it."""
    touching, left_open = rules.touching[action], rules.left_open[action]
    followers = count_bits(game.suits[game.to_move, left_open]) - 1
    points = rules.points[tile_of(touching, left_open)]
    return points + double_weight * (touching == left_open) + follow_weight * followers


@inner
def weighted_move(game: State, rules: Rules, moves: Array, count: int, double_weight: int, follow_weight: int) -> int:
    chosen, best = 0, -1
    for index in range(count if count > 1 else 0):
        weight = play_weight(game, rules, moves[index], double_weight, follow_weight)
        chosen, best = index if weight > best else chosen, max(weight, best)
    return moves[chosen] + 0


@jit
def choose(
    first: int,
    last: int,
    blank: Array,
    rulebook: Array,
    observations: Array,
    masks: Array,
    keys: Array,
    actions: Array,
    double_weight: int,
    follow_weight: int,
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(first, last):
        count = read_choices(game, rules, observations[row], masks[row], moves)
        actions[row] = weighted_move(game, rules, moves, count, double_weight, follow_weight)


class Novice(BuiltInAgent):
    """Plays the tile that would cost the most."""

    name = "novice"

    def _kernel(self) -> tuple[Any, ...]:
        return choose, 0, 0


class Heuristic(BuiltInAgent):
    """Weighs pips, doubles, and the ends that it can follow."""

    name = "heuristic"

    def _kernel(self) -> tuple[Any, ...]:
        return choose, DOUBLE_WEIGHT, FOLLOW_WEIGHT
