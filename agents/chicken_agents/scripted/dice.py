"""Scripted play at Chicken Dice."""

from functools import lru_cache
from typing import Any

import numpy as np

from chicken_agents.base import BuiltInAgent, read_choices
from chicken_agents.dice.odds import chase, chase_chances, expected_points, hand_of, odds_of
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import is_on_board
from chicken_envs.games.dice.state import BANK, CHICKEN, FIRST_KEEP, POINT, ROLL, STARTING, STEAL
from chicken_envs.games.interface import MOST_MOVES

NOVICE_BANKS_AT = 350
EXACT_ROOM = 300  # under `exact`, a throw with less room than this is too likely to go past the target
SURE, LOST = 1e9, -1.0


@inner
def turn_after(game: State, rules: Rules, keep: int) -> int:
    return game.turn_points + rules.keep_points[keep] + rules.bonus * (rules.keep_dice[keep] == game.dice_left)


@inner
def overshoots(game: State, rules: Rules, turn: int) -> bool:
    return rules.exact & (game.scores[game.to_move] + turn > rules.target)


@inner
def novice_worth(game: State, rules: Rules, action: int) -> float:
    if action >= FIRST_KEEP:
        turn = turn_after(game, rules, action)
        return LOST if overshoots(game, rules, turn) else float(turn)
    if action == BANK:
        wins = rules.exact and game.scores[game.to_move] + game.turn_points == rules.target
        return SURE if game.turn_points >= NOVICE_BANKS_AT or wins else LOST
    return 0.0 if action == ROLL else LOST


@jit
def novice(
    first: int, last: int, blank: Array, rulebook: Array, observations: Array, masks: Array, keys: Array, actions: Array
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(first, last):
        count = read_choices(game, rules, observations[row], masks[row], moves)
        actions[row], best = moves[0], -SURE
        for index in range(count):
            worth = novice_worth(game, rules, moves[index])
            if worth > best:
                actions[row], best = moves[index], worth


@inner
def bank_worth(game: State, rules: Rules, turn: int) -> float:
    seat = game.to_move
    total = game.scores[seat] + turn
    if game.last_turns:
        return SURE + turn if total > game.scores[game.leader] else LOST
    if not is_on_board(game, rules, seat) and turn < rules.opening:
        return LOST
    wins_at_once = total >= rules.target and (rules.exact or not rules.final_round)
    return SURE if wins_at_once else turn / POINT


@inner
def throw_worth(game: State, rules: Rules, points: Array, chances: Array, turn: int, hand: int) -> float:
    """In the last turn, the chance to pass the leader. Before it, the turn's expected units."""
    score = game.scores[game.to_move]
    if game.last_turns:
        return chase(chances, (game.scores[game.leader] - score - turn) // POINT + 1, hand)
    if rules.exact and turn and rules.target - score - turn < EXACT_ROOM:
        return 0.0
    return points[np.int64(is_on_board(game, rules, game.to_move)), min(turn // POINT, points.shape[1] - 1), hand]


@inner
def heuristic_worth(game: State, rules: Rules, points: Array, chances: Array, fresh: int, action: int) -> float:
    turn, hand = game.turn_points + 0, hand_of(game)
    if action == BANK:
        return bank_worth(game, rules, turn)
    if action == STEAL:
        turn = game.offer + 0
    elif action == ROLL:
        hand = fresh if game.phase == STARTING else hand
    else:
        turn, left = turn_after(game, rules, action), game.dice_left - rules.keep_dice[action]
        hand = 2 * (left - 1) + (game.chicken_left & (rules.keep_counts[action] < CHICKEN)) if left else fresh
    if overshoots(game, rules, turn):
        return LOST
    throwing = throw_worth(game, rules, points, chances, turn, hand)
    return max(throwing, bank_worth(game, rules, turn)) if action >= FIRST_KEEP else throwing


@inner
def heuristic_move(game: State, rules: Rules, points: Array, chances: Array, fresh: int, moves: Array) -> int:
    chosen, best = 0, -SURE
    for index in range(len(moves)):
        worth = heuristic_worth(game, rules, points, chances, fresh, moves[index])
        chosen, best = index if worth > best else chosen, max(worth, best)
    return moves[chosen] + 0


@jit
def heuristic(
    first: int,
    last: int,
    blank: Array,
    rulebook: Array,
    observations: Array,
    masks: Array,
    keys: Array,
    actions: Array,
    points: Array,
    chances: Array,
    fresh: int,
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(first, last):
        count = read_choices(game, rules, observations[row], masks[row], moves)
        actions[row] = heuristic_move(game, rules, points, chances, fresh, moves[:count]) if count > 1 else moves[0]


@lru_cache(maxsize=16)
def heuristic_tables(spec: Spec) -> tuple[Array, Array, int]:
    """Expected units before and after opening, the last turn's chances, and the fresh hand."""
    points = np.stack([expected_points(spec, least) for least in (spec.rules["opening"] // POINT, 0)])
    return points, chase_chances(spec), int(odds_of(spec)["fresh"][0])


class Novice(BuiltInAgent):
    """Keeps the most points, banks at 350, and never steals."""

    name = "novice"

    def _kernel(self) -> tuple[Any, ...]:
        return (novice,)


class Heuristic(BuiltInAgent):
    """Plays for the turn's most expected points, steals when that pays, and plays the last turn to win."""

    name = "heuristic"

    def __init__(self, spec: Spec, seed: int) -> None:
        super().__init__(spec, seed)
        self._tables = heuristic_tables(spec)

    def _kernel(self) -> tuple[Any, ...]:
        return heuristic, *self._tables
