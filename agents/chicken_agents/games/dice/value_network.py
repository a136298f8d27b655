"""Chicken Dice by a value network, which gives every seat's chance to win just before a throw.

A move is worth what the rules say follows it: the throw that it leads to, or the bank and the next seat's best start.
"""

import math
from typing import NamedTuple

import numpy as np

from chicken_agents.core.mlp import LANES, WIDEST, Inputs, Net, first_sums, forward, put, put_between
from chicken_agents.core.row_loop import row_loop
from chicken_agents.core.weights import ANY_RULES, Weights
from chicken_agents.games.dice.any_rules import RACE, Tables, describe_race, describe_seat, is_contender, size_up
from chicken_agents.games.dice.odds import chase, hand_of, odds_of, units_to_pass
from chicken_agents.games.dice.scripted import heuristic_tables
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import bank, is_on_board, may_bank, may_steal, move, take_all_dice
from chicken_envs.games.dice.state import DECIDING, POINT
from chicken_envs.games.interface import FINISHED, MOST_SEATS, PLAYING, seat_after

KNOTS, WIDE_KNOTS = 16, 33


class Valuer(NamedTuple):
    """A value network, ready for one set of rules."""

    net: Net
    any_rules: bool
    tables: Tables  # empty unless `any_rules`
    odds: Array  # one ODDS record
    trust: float  # how much of the network's output is added to the guess of `describe_seat`


def valuer_of(weights: Weights, spec: Spec) -> Valuer:
    """The weights as the kernels here take them."""
    any_rules = weights.kind == ANY_RULES
    points, chances, fresh = heuristic_tables(spec) if any_rules else (np.empty((0, 0, 0)), np.empty((0, 0)), 0)
    return Valuer(weights.net(), any_rules, Tables(points, chances, fresh, np.zeros(1, RACE)), odds_of(spec), 1.0)


@inner
def knot(points: int, fine: float) -> float:
    """Where an amount lies among knots that are `fine` apart at first, and ever wider after."""
    return 2 * (math.sqrt(abs(points) / fine + 1) - 1) * (1 if points > 0 else -1)


@inner
def describe(game: State, rules: Rules, turn: int, inputs: Inputs) -> tuple[int, int]:
    """Lists the inputs for the seat to move, about to throw with `turn` at stake. Returns their count and range."""
    seat, hand, hands = game.to_move, hand_of(game), 2 * rules.dice
    own, middle, count, at = game.scores[seat], WIDE_KNOTS // 2, 0, 0
    fine, chasing = rules.target / 80, game.last_turns > 0
    if chasing:
        need = max(game.scores[game.leader] - own, rules.least_bank - POINT) - turn
        count = put_between(inputs, count, hand * 2 * KNOTS, 2 * KNOTS, knot(need + 50, 40.0))
        count = put_between(inputs, count, hands * 2 * KNOTS, WIDE_KNOTS, middle + knot(need, fine))
        count = put(inputs, count, hands * 2 * KNOTS + WIDE_KNOTS + game.last_turns, 1.0)
    at += hands * 2 * KNOTS + WIDE_KNOTS + rules.players
    if game.last_turns == 1:  # only the chase matters
        count = put(inputs, count, at + seat_after(rules, game.leader, rules.players - seat), 1.0)
    else:
        count = put(inputs, count, at + seat_after(rules, game.leader, rules.players - seat), 1.0 * chasing)
        at += rules.players
        count = put_between(inputs, count, at + hand * KNOTS, KNOTS, knot(turn, 100.0))
        at += hands * KNOTS
        short = rules.opening - turn
        if not is_on_board(game, rules, seat):
            count = put_between(inputs, count, at + hand * KNOTS, KNOTS, 1 + knot(short, 40.0) if short > 0 else 0.0)
        at += hands * KNOTS
        count = put_between(inputs, count, at, WIDE_KNOTS, middle + knot(rules.target - own - turn, fine))
        count = put_between(inputs, count, at + WIDE_KNOTS, KNOTS + 1, knot(rules.target - own, fine))
        count = put(inputs, count, at + WIDE_KNOTS + KNOTS + 1, 1.0 * (own + turn >= rules.target))
        at += WIDE_KNOTS + KNOTS + 2
        for place in range(1, rules.players):
            rival = seat_after(rules, seat, place)
            score = game.scores[rival]
            count = put_between(inputs, count, at, KNOTS + 1, knot(rules.target - score, fine))
            count = put(inputs, count, at + KNOTS + 1, 1.0 - is_on_board(game, rules, rival))
            at += KNOTS + 2
            count = put_between(inputs, count, at, WIDE_KNOTS, middle + knot(own + turn - score, fine))
            count = put_between(inputs, count, at + WIDE_KNOTS, WIDE_KNOTS, middle + knot(own - score, fine))
            at += 2 * WIDE_KNOTS
    return count, at


@jit
def input_range(games: Array, rulebook: Array) -> int:
    """How many inputs the network has under these rules."""
    return describe(games[0], rulebook[0], 0, Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32)))[1]


@jit
def seat_by_seat(game: State, rules: Rules, valuer: Valuer, turn: int, chances: Array) -> None:
    """`before_throw`, for the network that plays under any rules."""
    net, tables, seat = valuer.net, valuer.tables, game.to_move + 0
    for each in range(rules.players):
        chances[each] = 0
    if game.last_turns == 1:  # a plain chase, which needs no network
        need = units_to_pass(rules, (game.scores[game.leader] - game.scores[seat]) // POINT) - turn // POINT
        chances[seat] = chase(tables.chances, need, hand_of(game))
        chances[game.leader] += 1 - chances[seat]
        return
    inputs, race = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32)), copy_of(tables.race[0])
    shared, logit, total = scratch(WIDEST, np.float32), scratch(LANES, np.float32), 0.0
    size_up(game, rules, tables, turn, race)
    first_sums(net, inputs, describe_race(game, rules, tables, turn, race, inputs, 0), shared)
    for place in range(rules.players):
        if is_contender(game, rules, place):
            count, guess = describe_seat(game, rules, tables, turn, race, place, inputs), inputs.values[0]
            forward(net, inputs, count, shared, logit)
            odds = math.exp(min(max(guess + valuer.trust * logit[0], -300.0), 300.0))
            chances[seat_after(rules, seat, place)] = odds
            total += odds
    for each in range(rules.players):
        chances[each] /= total


@jit
def before_throw(game: State, rules: Rules, valuer: Valuer, turn: int, chances: Array) -> None:
    """Writes every seat's chance, if the seat to move throws the dice in hand with `turn` at stake."""
    if valuer.any_rules:
        seat_by_seat(game, rules, valuer, turn, chances)
        return
    inputs, logits = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32)), scratch(LANES, np.float32)
    forward(valuer.net, inputs, describe(game, rules, turn, inputs)[0], valuer.net.weights, logits)
    chances[game.to_move] = total = 1.0
    for place in range(1, rules.players):
        odds = np.exp(min(logits[place] - logits[0], np.float32(60)))
        chances[seat_after(rules, game.to_move, place)] = odds
        total += odds
    for seat in range(rules.players):
        chances[seat] /= total


@inner
def prefer(rules: Rules, seat: int, chances: Array, other: Array) -> None:
    """Takes `other` for `chances` if `seat` likes it no less."""
    if other[seat] >= chances[seat]:
        for each in range(rules.players):
            chances[each] = other[each]


@jit
def after_turn(game: State, rules: Rules, valuer: Valuer, chances: Array) -> None:
    """Writes every seat's chance once a turn has ended. Uses up `game`."""
    if game.status != PLAYING:
        for seat in range(rules.players):
            chances[seat] = (game.winners >> seat) & 1 if game.status == FINISHED else 1 / rules.players
        return
    stealing, steals = scratch(MOST_SEATS, np.float64), may_steal(game, rules)
    if steals:
        before_throw(game, rules, valuer, game.offer + 0, stealing)
    take_all_dice(game, rules)
    before_throw(game, rules, valuer, game.turn_points + 0, chances)
    if steals:
        prefer(rules, game.to_move, chances, stealing)


@jit
def after_move(position: State, rules: Rules, valuer: Valuer, action: int, chances: Array) -> None:
    """Writes every seat's chance after a move. After a keep, the mover banks or throws as it likes best."""
    game, banking = copy_of(position), scratch(MOST_SEATS, np.float64)
    move(game, rules, action)
    if not game.chance_due and game.phase != DECIDING:
        after_turn(game, rules, valuer, chances)
        return
    before_throw(game, rules, valuer, game.turn_points + 0, chances)
    if not game.chance_due and may_bank(game, rules):
        bank(game, rules)
        after_turn(game, rules, valuer, banking)
        prefer(rules, position.to_move, chances, banking)


@inner
def best_move(game: State, rules: Rules, valuer: Valuer, moves: Array, count: int) -> int:
    """The last of the first `count` moves that give the mover its best chance."""
    chosen, best, chances = 0, -1.0, scratch(MOST_SEATS, np.float64)
    for index in range(count if count > 1 else 0):
        after_move(game, rules, valuer, moves[index] + 0, chances)
        if chances[game.to_move] >= best:
            chosen, best = index, chances[game.to_move]
    return moves[chosen] + 0


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, valuer: Valuer) -> int:
    """The move that the network values most."""
    return best_move(game, rules, valuer, moves, len(moves))
