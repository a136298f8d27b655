"""What the network for any rules is told of the rules, the rivals and the totals, in places that no option moves."""

import math

import numpy as np

from chicken_agents.core.mlp import Inputs, put, put_between
from chicken_envs.compiled import Rules, State, inner
from chicken_envs.games.interface import MOST_SEATS, seat_after

KNOTS = 13
ANY_RULES_INPUTS = 13 * KNOTS + 3 * MOST_SEATS + 9


@inner
def _put_count(inputs: Inputs, count: int, at: int, tiles: float) -> int:
    """A number of tiles, on knots that are one apart at first."""
    return put_between(inputs, count, at, KNOTS, 3.5 * math.asinh(tiles / 3.5))


@inner
def describe_for_any_rules(game: State, rules: Rules, seat: int, spread: float, unseen: State, inputs: Inputs) -> int:
    """Lists the inputs that the seat's play cannot change, and returns their count."""
    rounds_left, fewest, lowest, mean = rules.rounds - game.rounds_done, rules.tiles, rules.score_cap, 0.0
    for place in range(1, rules.players):
        rival = seat_after(rules, seat, place)
        fewest, lowest = min(fewest, game.hand_sizes[rival]), min(lowest, game.scores[rival])
        mean += game.scores[rival] / (rules.players - 1)
    following, per_lead = seat_after(rules, seat, 1), 2 / (spread * math.sqrt(rounds_left))
    count = _put_count(inputs, np.int64(0), 0, game.hand_sizes[following])  # type: ignore[arg-type]
    count = _put_count(inputs, count, KNOTS, fewest)
    count = _put_count(inputs, count, 2 * KNOTS, game.hand_sizes[seat])
    count = _put_count(inputs, count, 3 * KNOTS, game.boneyard)
    count = _put_count(inputs, count, 4 * KNOTS, game.boneyard / rules.players)
    count = _put_count(inputs, count, 5 * KNOTS, rounds_left - 1)
    count = put_between(inputs, count, 6 * KNOTS, KNOTS, rules.max_pip - 3.0)
    count = put_between(inputs, count, 7 * KNOTS, KNOTS, 3 * math.log(spread / rules.max_pip + 1))
    stage = (8 + min(rounds_left - 1, 2)) * KNOTS
    count = put_between(inputs, count, stage, KNOTS, 6 + (lowest - game.scores[seat]) * per_lead)
    count = put_between(inputs, count, 11 * KNOTS, KNOTS, 6 + (mean - game.scores[seat]) * per_lead)
    count = put_between(inputs, count, 12 * KNOTS, KNOTS, (game.scores[following] - lowest) * per_lead)
    at = 13 * KNOTS
    count = put(inputs, count, at + rules.players - 1, 1.0)
    count = put(inputs, count, at + MOST_SEATS + game.boneyard % rules.players, 1.0 - rules.until_fit)
    count = put(inputs, count, at + 2 * MOST_SEATS + rules.players - 1, 1.0 * rules.until_fit)
    at += 3 * MOST_SEATS
    count = put(inputs, count, at + 2 * (rules.toes - 1) + rules.until_fit, 1.0)
    count = put(inputs, count, at + 6, unseen.next_pips * unseen.per_pip)
    count = put(inputs, count, at + 7, unseen.rival_pips * unseen.per_pip)
    return put(inputs, count, at + 8, unseen.boneyard_pips * unseen.per_pip / rules.players)
