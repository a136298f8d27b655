"""Scripted play at Chicken Dice."""

from functools import lru_cache

import numpy as np

from chicken_agents.core.scripted import Scripted, scripted_move
from chicken_agents.games.dice.odds import chase, chase_chances, expected_points, hand_of, odds_of, units_to_pass
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, by_game, inner, select
from chicken_envs.games.dice.rules import is_on_board
from chicken_envs.games.dice.state import BANK, CHICKEN, FIRST_KEEP, POINT, ROLL, STARTING, STATE, STEAL

NOVICE_BANKS_AT = 350
EXACT_ROOM = 300  # under `exact`, a throw with less room than this is too likely to go past the target
SURE, LOST = 1e9, -1.0


@inner
def turn_after(game: State, rules: Rules, keep: int) -> int:
    """The turn's points after a keep, with the bonus if it takes the last die."""
    return game.turn_points + rules.keep_points[keep] + rules.bonus * (rules.keep_dice[keep] == game.dice_left)


@inner
def overshoots(game: State, rules: Rules, turn: int) -> bool:
    """Whether a turn of so many points is past an exact target."""
    return rules.exact & (game.scores[game.to_move] + turn > rules.target)


@inner
def novice_worth(game: State, rules: Rules, action: int) -> float:
    """A keep is worth its points, and a bank is taken from NOVICE_BANKS_AT."""
    if action >= FIRST_KEEP:
        turn = turn_after(game, rules, action)
        return LOST if overshoots(game, rules, turn) else float(turn)
    if action == BANK:
        wins = rules.exact and game.scores[game.to_move] + game.turn_points == rules.target
        return SURE if game.turn_points >= NOVICE_BANKS_AT or wins else LOST
    return 0.0 if action == ROLL else LOST


@inner
def novice_move(game: State, rules: Rules, moves: Array) -> int:
    """The first of the moves that `novice` likes best."""
    chosen, best = 0, -SURE
    for index in range(len(moves)):
        worth = novice_worth(game, rules, moves[index])
        chosen, best = select(worth > best, index, chosen), max(worth, best)
    return moves[chosen] + 0


@inner
def bank_worth(game: State, rules: Rules, turn: int) -> float:
    """The units that a bank of `turn` gains, or SURE if it wins, or LOST if it loses or is not allowed."""
    seat = game.to_move
    total = game.scores[seat] + turn
    if turn < rules.least_bank and not (rules.exact and total == rules.target):
        return LOST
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
        return chase(chances, units_to_pass(rules, (game.scores[game.leader] - score) // POINT) - turn // POINT, hand)
    if rules.exact and turn and rules.target - score - turn < EXACT_ROOM:
        return 0.0
    return points[np.int64(is_on_board(game, rules, game.to_move)), min(turn // POINT, points.shape[1] - 1), hand]


@inner
def heuristic_worth(game: State, rules: Rules, points: Array, chances: Array, fresh: int, action: int) -> float:
    """What a move leads to: its bank, its throw, or after a keep the better of the two."""
    turn, hand = game.turn_points + 0, hand_of(game)
    if action == BANK:
        return bank_worth(game, rules, turn)
    if action == STEAL:
        turn = game.offer + 0
    elif action == ROLL:
        hand = select(game.phase == STARTING, fresh, hand)
    else:
        turn, left = turn_after(game, rules, action), game.dice_left - rules.keep_dice[action]
        has_chicken = game.chicken_left & (rules.keep_counts[action] < CHICKEN)
        hand = select(left > 0, 2 * (left - 1) + has_chicken, fresh)  # numbered as by `hand_of`
    if overshoots(game, rules, turn):
        return LOST
    throwing = throw_worth(game, rules, points, chances, turn, hand)
    return max(throwing, bank_worth(game, rules, turn)) if action >= FIRST_KEEP else throwing


@inner
def heuristic_move(game: State, rules: Rules, points: Array, chances: Array, fresh: int, moves: Array) -> int:
    """The first of the moves that `heuristic` likes best."""
    chosen, best = 0, -SURE
    for index in range(len(moves)):
        worth = heuristic_worth(game, rules, points, chances, fresh, moves[index])
        chosen, best = select(worth > best, index, chosen), max(worth, best)
    return moves[chosen] + 0


@inner
def move_by_script(game: State, rules: Rules, tables: tuple[Array, Array, int], moves: Array) -> int:
    """`novice` is the one with empty tables."""
    points, chances, fresh = tables
    return (
        heuristic_move(game, rules, points, chances, fresh, moves) if len(points) else novice_move(game, rules, moves)
    )


by_game(scripted_move, STATE, move_by_script)


@lru_cache(maxsize=16)
def heuristic_tables(spec: Spec) -> tuple[Array, Array, int]:
    """Expected units before and after opening, the last turn's chances, and the fresh hand."""
    least_banks = max(spec.rules["opening"], spec.rules["least_bank"]), spec.rules["least_bank"]
    points = np.stack([expected_points(spec, least // POINT) for least in least_banks])
    return points, chase_chances(spec), int(odds_of(spec)["fresh"][0])


class Novice(Scripted):
    """Keeps the most points, banks at 350, and never steals."""

    name = "novice"
    script = np.empty((0, 0, 0)), np.empty((0, 0)), 0


class Heuristic(Scripted):
    """Plays for the turn's most expected points, steals when that pays, and plays the last turn to win."""

    name = "heuristic"

    def __init__(self, spec: Spec, seed: int) -> None:
        super().__init__(spec, seed)
        self.script = heuristic_tables(spec)
