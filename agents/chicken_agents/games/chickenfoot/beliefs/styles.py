"""How rivals choose. Each is taken to keep one of a few styles through a round, and its plays show which.

In each style, a play's chance is a softmax over the legal plays, mixed with a little uniform chance. One style is all
uniform, so that no play, however odd, can mislead a belief for long.
"""

import math

import numpy as np

from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, play_weight
from chicken_agents.games.chickenfoot.value_network import Valuer, value_plays
from chicken_envs.compiled import Array, Rules, State, inner, scratch
from chicken_envs.games.chickenfoot.rules import list_moves
from chicken_envs.games.chickenfoot.state import ends_of
from chicken_envs.games.interface import MOST_MOVES

# A play's logit is its worth to the network, `heuristic`'s weight for it, and 1 for a double, each times a column.
# The first two rows are fitted to the plays of `search` and of `rollouts`. The third is a loose `heuristic`.
BY_WORTH, BY_WEIGHT, BY_DOUBLE, AT_RANDOM = range(4)
STYLES = np.array([[16.0, 0.0, 0.0, 0.05], [7.0, 0.0, 1.0, 0.05], [1.5, 0.7, 0.0, 0.1], [0.0, 0.0, 0.0, 1.0]])
PRIOR = np.array([0.3, 0.35, 0.25, 0.1])


@inner
def chances_of_play(game: State, rules: Rules, valuer: Valuer, action: int, chances: Array) -> None:
    """Writes, for each style, the chance that the seat to move picks `action`."""
    moves, worths = scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    count, logits = list_moves(game, rules, moves), scratch(MOST_MOVES, np.float64)
    worths[0] = 0
    if count > 1:
        value_plays(game, rules, valuer, moves[:count], worths)
    for number in range(len(STYLES)):
        style, top, made, total = STYLES[number], -math.inf, 0.0, 0.0
        for index in range(count):
            touching, left_open = ends_of(rules, moves[index])
            weight = play_weight(game, rules, moves[index], DOUBLE_WEIGHT, FOLLOW_WEIGHT)
            by_rule = style[BY_WEIGHT] * weight + style[BY_DOUBLE] * (touching == left_open)
            logits[index] = style[BY_WORTH] * worths[index] + by_rule
            top = max(top, logits[index])
        for index in range(count):
            odds = math.exp(logits[index] - top)
            made, total = made + odds * (moves[index] == action), total + odds
        chances[number] = (1 - style[AT_RANDOM]) * made / total + style[AT_RANDOM] / count
