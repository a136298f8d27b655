"""The inputs of the dice network that plays under any rules.

It is run once for each seat, and a softmax over those outputs gives the chances, so one network serves any number of
seats. It is not told what scores. It is told what follows from that for one player, in the tables of `odds.py`, and
amounts are counted in mean turns.
"""

import math
from typing import NamedTuple

import numpy as np

from chicken_agents.core.mlp import Inputs, put, put_between
from chicken_agents.games.dice.odds import chase, hand_of
from chicken_envs.compiled import Array, Rules, State, inner, struct
from chicken_envs.games.dice.rules import is_on_board
from chicken_envs.games.dice.state import MOST_DICE, POINT
from chicken_envs.games.interface import MOST_SEATS, seat_after

KNOTS = 17
ROOMS = 24  # under `exact`, the last few units to the target each have their own odds
SHARED_INPUTS = 4 * KNOTS + 2 * MOST_SEATS + 8
INPUTS = SHARED_INPUTS + 15 * KNOTS + 3 * MOST_SEATS + 2 * ROOMS + 2 * MOST_DICE + 8

# How the race stands, in units of 50 points. Arrays go by place, counted from the thrower.
RACE = struct(
    *((name, "f8") for name in ("mean_turn", "throw_worth", "turns_left", "field", "best", "second")),
    ("expected", "f8", MOST_SEATS),  # the score, with credit for the part of the next turn that is due
    ("reaches", "f8", MOST_SEATS),  # the chance to take the lead at or past the target, in the next turn
    ("holds", "f8", MOST_SEATS),  # the chance that the last turns then leave that lead standing
)


class Tables(NamedTuple):
    """What one player can expect under these rules, as in `heuristic_tables`."""

    points: Array
    chances: Array
    fresh: int
    race: Array  # one blank RACE record, to copy


@inner
def is_contender(game: State, rules: Rules, place: int) -> bool:
    """Whether the seat in this place exists, and can still win."""
    if place >= rules.players:
        return False
    return game.last_turns == 0 or place < game.last_turns or seat_after(rules, game.to_move, place) == game.leader


@inner
def _throw_worth(game: State, rules: Rules, tables: Tables, seat: int, turn: int, hand: int) -> float:
    return tables.points[np.int64(is_on_board(game, rules, seat)), min(turn, tables.points.shape[1] - 1), hand]


@inner
def _least_turn(game: State, rules: Rules, seat: int, total: int) -> int:
    """The least turn, in units, that a seat can bank and that brings it to `total` points."""
    opening = 0 if is_on_board(game, rules, seat) else rules.opening
    return max(total - game.scores[seat], rules.least_bank, opening) // POINT


@inner
def size_up(game: State, rules: Rules, tables: Tables, turn: int, race: State) -> None:
    """Fills in `race` for the seat to move, about to throw with `turn` points at stake."""
    thrower, hand, units, target = game.to_move, hand_of(game), turn // POINT, rules.target / POINT
    bar = max(rules.target, game.scores[game.leader] + POINT)
    mark = max(bar, game.scores[thrower] + turn)  # what the thrower would have to defend
    race.mean_turn = max(tables.points[1, 0, tables.fresh], 0.5)
    race.throw_worth = _throw_worth(game, rules, tables, thrower, units, hand)
    race.best = race.second = race.field = 0.0
    has_last_turns, all_miss, mark_stands = rules.final_round and not rules.exact, 1.0, 1.0
    for place in range(rules.players):
        seat = seat_after(rules, thrower, place)
        credit = _throw_worth(game, rules, tables, seat, 0, tables.fresh) * (1 - place / rules.players)
        expected = game.scores[seat] / POINT + (credit if place else race.throw_worth)
        race.expected[place] = expected = expected if has_last_turns else min(expected, target)
        race.best, race.second = max(race.best, expected), max(race.second, min(race.best, expected))
        race.field += expected / rules.players
        need = _least_turn(game, rules, seat, bar)
        reaches = chase(tables.chances, need, tables.fresh) if place else chase(tables.chances, need - units, hand)
        moves_again = game.last_turns == 0 or place < game.last_turns
        race.reaches[place] = reaches = min(reaches, 0.999) * moves_again
        all_miss *= 1 - reaches
        if place and moves_again:
            mark_stands *= 1 - chase(tables.chances, _least_turn(game, rules, seat, mark + POINT), tables.fresh)
    for place in range(rules.players):
        holds = all_miss / (1 - race.reaches[place]) if place else mark_stands
        race.holds[place] = holds if has_last_turns else 1.0
    race.turns_left = max(target - race.best, 0.0) / race.mean_turn


@inner
def _put_odds(inputs: Inputs, count: int, at: int, chance: float) -> int:
    return put_between(inputs, count, at, KNOTS, 9 + 1.2 * math.log((chance + 5e-4) / (1.003 - chance)))


@inner
def _put_amount(inputs: Inputs, count: int, at: int, amount: float) -> int:
    """An amount of 0 or more mean turns, on knots that are close together at first."""
    return put_between(inputs, count, at, KNOTS, 3.8 * math.log(1 + max(amount, 0.0)))


@inner
def _put_lead(inputs: Inputs, count: int, at: int, lead: float) -> int:
    return put_between(inputs, count, at, KNOTS, 8 + 3.2 * math.asinh(lead))


@inner
def describe_race(game: State, rules: Rules, tables: Tables, turn: int, race: State, inputs: Inputs, count: int) -> int:
    """Adds the inputs that are the same for every seat to a list of `count`, and returns the new count."""
    per_turn = 1 / (POINT * race.mean_turn)
    count = _put_amount(inputs, count, 0, race.turns_left)
    count = _put_amount(inputs, count, KNOTS, turn * per_turn)
    count = _put_odds(inputs, count, 2 * KNOTS, chase(tables.chances, int(3 * race.mean_turn), tables.fresh))
    count = _put_amount(inputs, count, 3 * KNOTS, (race.best - race.field) / race.mean_turn)
    at = 4 * KNOTS
    count = put(inputs, count, at + rules.players - 1, 1.0)
    count = put(inputs, count, at + MOST_SEATS + game.last_turns, 1.0)
    at += 2 * MOST_SEATS
    count = put(inputs, count, at + (0 if rules.exact else 1 + rules.final_round), 1.0)
    count = put(inputs, count, at + 3, 1.0 * rules.steal)
    count = put(inputs, count, at + 4, rules.steal * min(rules.bonus * per_turn, 3.0))
    count = put(inputs, count, at + 5, rules.steal * chase(tables.chances, 1, hand_of(game)))
    count = put(inputs, count, at + 6, min(rules.least_bank * per_turn, 3.0))
    return put(inputs, count, at + 7, rules.steal * chase(tables.chances, 1, 1 * (rules.chicken_faces > 0)))


@inner
def describe_seat(game: State, rules: Rules, tables: Tables, turn: int, race: State, place: int, inputs: Inputs) -> int:
    """Lists one seat's inputs, and returns their count.

    The first is a guess at the seat's logit, to which the network's output is added. By itself it plays much as
    `heuristic` does, so training starts from there.
    """
    seat, expected, at = seat_after(rules, game.to_move, place), race.expected[place], SHARED_INPUTS
    room = (rules.target - game.scores[seat]) // POINT
    noise = race.mean_turn * math.sqrt(race.turns_left + 3)  # how far luck will yet move a score, last turns too
    rival = race.second if expected == race.best else race.best
    is_leading = game.last_turns > 0 and seat == game.leader
    wins_now = max(race.reaches[place], is_leading) * race.holds[place]
    guess = math.log(wins_now + 1e-4) if game.last_turns else min(max((expected - race.field) / noise, -20.0), 20.0)
    inputs.places[0], inputs.values[0] = at, guess
    count = _put_lead(inputs, np.int64(1), at + 1, (expected - rival) / noise)  # type: ignore[arg-type]
    count = _put_amount(inputs, count, at + 1 + KNOTS, (rules.target / POINT - expected) / race.mean_turn)
    at += 1 + 2 * KNOTS
    ending = at + 3 * KNOTS * (place == 0)
    count = _put_odds(inputs, count, ending, race.reaches[place])
    count = _put_odds(inputs, count, ending + KNOTS, race.holds[place])
    count = _put_odds(inputs, count, ending + 2 * KNOTS, wins_now)
    at += 6 * KNOTS
    count = put(inputs, count, at + place, 1.0)
    count = put(inputs, count, at + MOST_SEATS + rules.players - 1 - place, 1.0)
    count = put(inputs, count, at + 2 * MOST_SEATS + place, 1.0 * (game.last_turns > 0))
    at += 3 * MOST_SEATS
    is_off_board = not is_on_board(game, rules, seat)
    count = put(inputs, count, at, 1.0 * is_leading)
    count = put(inputs, count, at + 1 + rules.steal, 1.0 * is_off_board)
    count = put(inputs, count, at + 3, is_off_board * min(rules.opening / (POINT * race.mean_turn), 4.0))
    count = put(inputs, count, at + 4 + min(room // ROOMS, 2) if rules.exact else at + 4, 1.0 * rules.exact)
    count = put(inputs, count, at + 7 + min(max(room, 0), ROOMS - 1), 1.0 * rules.exact)
    at += 7 + ROOMS
    if place:
        return count
    units, hand = turn // POINT, hand_of(game)
    count = put(inputs, count, at + min(max(room - units, 0), ROOMS - 1), 1.0 * rules.exact)
    count = put(inputs, count, at + ROOMS + hand, 1.0)
    at += ROOMS + 2 * MOST_DICE
    count = _put_odds(inputs, count, at, chase(tables.chances, 1, hand))
    count = _put_amount(inputs, count, at + KNOTS, units / race.mean_turn)
    count = _put_lead(inputs, count, at + 2 * KNOTS, (race.throw_worth - units) / race.mean_turn)
    count = _put_amount(inputs, count, at + 3 * KNOTS, room / race.mean_turn)
    count = _put_lead(inputs, count, at + 4 * KNOTS, (room - units) / race.mean_turn)
    count = _put_lead(inputs, count, at + 5 * KNOTS, (game.scores[seat] / POINT + units - rival) / race.mean_turn)
    return _put_lead(inputs, count, at + 6 * KNOTS, (game.scores[seat] / POINT - rival) / noise)
