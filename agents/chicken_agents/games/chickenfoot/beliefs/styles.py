"""How rivals choose. Each is taken to keep to one of a few styles, and its plays show which.

In each style, a play's chance is a softmax over the legal plays, mixed with a little uniform chance. One style is all
uniform, so that no play, however odd, can mislead a belief for long.
"""

import math
from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.rough_rival import rough_endgame_move
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, play_weight
from chicken_agents.games.chickenfoot.value_network import Valuer, value_plays
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, scratch
from chicken_envs.games.chickenfoot.rules import empty_hand, give, list_moves
from chicken_envs.games.chickenfoot.state import UNSEEN, ends_of, tile_of
from chicken_envs.games.interface import MOST_MOVES

# A play's logit adds up these, each times its column: its worth to the network, `heuristic`'s weight for it, 1 for a
# double, its points, and its worth to a rough rival. The first two rows and the last are fitted to agents' plays.
BY_WORTH, BY_WEIGHT, BY_DOUBLE, BY_POINTS, BY_ROUGH_WORTH, AT_RANDOM = range(6)
CAREFUL, LOOSE, BY_RULE, HEAVIEST, RANDOM, ROUGH = range(6)
STYLES = np.array(
    [
        [16.0, 0.0, 0.0, 0.0, 0.0, 0.05],
        [7.0, 0.0, 1.0, 0.0, 0.0, 0.05],
        [1.5, 0.7, 0.0, 0.0, 0.0, 0.1],
        [0.0, 0.0, 0.0, 2.0, 0.0, 0.05],
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0, 0.0, 8.5, 0.02],
    ]
)
PRIOR = np.array([0.39, 0.09, 0.1, 0.06, 0.07, 0.29])
PRIOR_WITHOUT_ROUGH = np.array([0.3, 0.32, 0.18, 0.1, 0.1, 0.0])


class Models(NamedTuple):
    """The networks behind the styles. Where the rules have none for a rough rival, `rough` only fills its place."""

    careful: Valuer
    rough: Valuer
    has_rough: bool


@inner
def _rough_play(game: State, rules: Rules, moves: Array, count: int) -> int:
    """`game` has the mover's hand alone. With the boneyard empty, the other seat holds the rest."""
    world, other = copy_of(game), 1 - game.to_move
    empty_hand(world, other)
    for tile in range(rules.tiles):
        if world.place[tile] == UNSEEN:
            give(world, rules, other, tile)
    return rough_endgame_move(world, rules, moves, count)


@inner
def chances_of_play(game: State, rules: Rules, models: Models, action: int, chances: Array) -> None:
    """Writes, for each style, the chance that the seat to move picks `action`."""
    moves, logits = scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    worths, rough_worths = scratch(MOST_MOVES, np.float64), scratch(MOST_MOVES, np.float64)
    count = list_moves(game, rules, moves)
    if count == 1:
        for number in range(len(STYLES)):
            chances[number] = 1.0
        return
    value_plays(game, rules, models.careful, moves[:count], worths)
    if models.has_rough and game.boneyard:
        value_plays(game, rules, models.rough, moves[:count], rough_worths)
    else:
        certain = _rough_play(game, rules, moves, count) if models.has_rough else action
        for index in range(count):
            rough_worths[index] = moves[index] == certain
    for number in range(len(STYLES)):
        style, top, made, total = STYLES[number], -math.inf, 0.0, 0.0
        for index in range(count):
            touching, left_open = ends_of(rules, moves[index])
            weight = play_weight(game, rules, moves[index], DOUBLE_WEIGHT, FOLLOW_WEIGHT)
            by_rule = style[BY_WEIGHT] * weight + style[BY_DOUBLE] * (touching == left_open)
            by_rule += style[BY_POINTS] * rules.points[tile_of(touching, left_open)]
            logits[index] = style[BY_WORTH] * worths[index] + by_rule + style[BY_ROUGH_WORTH] * rough_worths[index]
            top = max(top, logits[index])
        for index in range(count):
            odds = math.exp(logits[index] - top)
            made, total = made + odds * (moves[index] == action), total + odds
        chances[number] = (1 - style[AT_RANDOM]) * made / total + style[AT_RANDOM] / count
