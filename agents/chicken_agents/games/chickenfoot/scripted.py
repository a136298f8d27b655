"""Scripted play at Chickenfoot: each play gets a weight, and the heaviest is made."""

from chicken_agents.core.scripted import Scripted, scripted_move
from chicken_envs.compiled import Array, Rules, State, by_game, count_bits, inner, no_unroll, select
from chicken_envs.games.chickenfoot.state import STATE, ends_of, tile_of
from chicken_envs.games.interface import mover

DOUBLE_WEIGHT, FOLLOW_WEIGHT = 6, 3


@inner
def play_weight(game: State, rules: Rules, action: int, double_weight: int, follow_weight: int) -> int:
    """The tile's points, more for a double, and more for each other tile in hand that could follow it."""
    touching, left_open = ends_of(rules, action)
    followers = count_bits(game.suits[mover(game), left_open]) - 1
    points = rules.points[tile_of(touching, left_open)]
    return points + double_weight * (touching == left_open) + follow_weight * followers


@inner
def weighted_move(game: State, rules: Rules, moves: Array, count: int, double_weight: int, follow_weight: int) -> int:
    """The first of the heaviest among `count` moves."""
    chosen, best = 0, -1
    for index in range(count if count > 1 else 0):
        no_unroll()
        weight = play_weight(game, rules, moves[index], double_weight, follow_weight)
        chosen, best = select(weight > best, index, chosen), max(weight, best)
    return moves[chosen] + 0


@inner
def heaviest_move(rules: Rules, moves: Array) -> int:
    """Of equals the last, which leaves the lower end open."""
    chosen, best = 0, -1
    for index in range(len(moves)):
        no_unroll()
        touching, left_open = ends_of(rules, moves[index])
        points = rules.points[tile_of(touching, left_open)]
        chosen, best = select(points >= best, index, chosen), max(points, best)
    return moves[chosen] + 0


@inner
def move_by_script(game: State, rules: Rules, weighs: bool, moves: Array) -> int:
    """`heuristic` is the one that weighs."""
    if weighs:
        return weighted_move(game, rules, moves, len(moves), DOUBLE_WEIGHT, FOLLOW_WEIGHT)
    return heaviest_move(rules, moves)


by_game(scripted_move, STATE, move_by_script)


class Novice(Scripted):
    """Plays the tile that would cost the most."""

    name = "novice"
    script = False


class Heuristic(Scripted):
    """Weighs pips, doubles, and the ends that it can follow."""

    name = "heuristic"
    script = True
