"""A solved game: reading the value of any move from its table."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.checks import check_positions, checked_batch
from chicken_agents.core.row_loop import read_choices
from chicken_agents.games.dice.odds import chase, chase_chances, hand_of, odds_of, units_to_pass
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import bank, may_bank, may_steal, move
from chicken_envs.games.dice.state import DECIDING, POINT
from chicken_envs.games.interface import MOST_MOVES, PLAYING


class ValueTable(NamedTuple):
    values: Array  # each pair of scores has a block [turn, hand]
    starts: Array  # [own score, rival's score]: where its block starts
    caps: Array  # and its last turn
    chances: Array  # the last turn, which is a one-player chase
    hands: int
    fresh: int


@inner
def before_throw(table: ValueTable, own: int, rival: int, turn: int, hand: int) -> float:
    last = len(table.caps) - 1
    own, rival = min(own, last), min(rival, last)
    return float(table.values[table.starts[own, rival] + min(turn, table.caps[own, rival]) * table.hands + hand])


@inner
def throwing(game: State, rules: Rules, table: ValueTable, points: int, hand: int) -> float:
    """The chance of the seat to move, if it throws `hand` with `points` at stake."""
    own, rival, turn = game.scores[game.to_move] // POINT, game.scores[1 - game.to_move] // POINT, points // POINT
    if game.last_turns:
        return chase(table.chances, units_to_pass(rules, rival - own) - turn, hand)
    return before_throw(table, own, rival, turn, hand)


@inner
def after_turn(game: State, rules: Rules, table: ValueTable, seat: int) -> float:
    """The chance of `seat`, whose turn has just ended."""
    if game.status != PLAYING:
        return float(game.winners >> seat & 1)
    reply = throwing(game, rules, table, 0, table.fresh)
    return 1 - (
        max(reply, throwing(game, rules, table, game.offer, hand_of(game))) if may_steal(game, rules) else reply
    )


@inner
def move_worth(position: State, rules: Rules, table: ValueTable, action: int) -> float:
    game, seat = copy_of(position), position.to_move + 0
    move(game, rules, action)
    worth = 0.0
    if game.chance_due or game.phase == DECIDING:
        worth = throwing(game, rules, table, game.turn_points, hand_of(game))
        if game.chance_due or not may_bank(game, rules):
            return worth
        bank(game, rules)
    return max(worth, after_turn(game, rules, table, seat))


@jit
def fill_values(
    blank: Array, rulebook: Array, table: ValueTable, observations: Array, masks: Array, values: Array
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(len(masks)):
        for index in range(read_choices(game, rules, observations[row], masks[row], moves)):
            values[row, moves[index]] = move_worth(game, rules, table, moves[index])


class Solution:
    """Perfect play for one set of two-player rules."""

    def __init__(self, spec: Spec, caps: Array, values: Array, path: Path | None = None) -> None:
        self.spec, self.path, odds = spec, path, odds_of(spec)[0]
        sizes = (caps + 1) * odds["hands"]
        starts = np.cumsum(sizes).reshape(caps.shape) - sizes
        self.table = ValueTable(values, starts, caps, chase_chances(spec), int(odds["hands"]), int(odds["fresh"]))

    @property
    def first_player_wins(self) -> float:
        return float(self.table.values[self.table.fresh])

    @property
    def cap(self) -> int:
        """The largest cap on turn points. Each pair of scores has its own."""
        return int(self.table.caps.max()) * POINT

    def values(self, observations: Any, masks: Any) -> Array:
        """(n, actions): the mover's chance to win after each legal action, and NaN elsewhere."""
        observations, masks = checked_batch(self.spec, observations, masks)
        values, masks = np.full(masks.shape, np.nan), masks * check_positions(self.spec, observations, masks)[:, None]
        fill_values(np.zeros(1, self.spec.STATE), self.spec.rulebook, self.table, observations, masks, values)
        return values
