"""How an agent plays: what is counted at each move, and the figures that are made of it."""

from dataclasses import dataclass

from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, by_game, inner
from chicken_envs.games.chickenfoot import state as dominoes
from chicken_envs.games.dice import state as dice
from chicken_envs.games.dice.rules import may_steal
from chicken_envs.games.interface import NOBODY
from chicken_envs.games.kernels import play

COUNTS = 7  # of each seat in each game
TURNS, BANKS, BANKED, OFFERS, STEALS, STEALS_WON, BONUSES = range(COUNTS)
ROUNDS, DRAWS, PASSES, CHICKIES, OUTS, BLOCKED = range(6)


def play_counted(game: State, rules: Rules, action: int, counts: Array) -> None:
    """Makes a legal move, and adds to `counts`, which has a row for each seat."""
    raise NotImplementedError


@inner
def play_dice(game: State, rules: Rules, action: int, counts: Array) -> None:
    seat, banks = game.to_move, action == dice.BANK
    counts[seat, TURNS] += game.phase == dice.STARTING
    counts[seat, BANKS] += banks
    counts[seat, BANKED] += banks * game.turn_points
    counts[seat, OFFERS] += may_steal(game, rules)
    counts[seat, STEALS] += action == dice.STEAL
    counts[seat, STEALS_WON] += banks & game.stolen
    counts[seat, BONUSES] += rules.keep_dice[action] == game.dice_left
    play(game, rules, action)


@inner
def play_dominoes(game: State, rules: Rules, action: int, counts: Array) -> None:
    seat, rounds_done = game.to_move, game.rounds_done
    if not game.hunting:
        counts[seat, DRAWS] += action == dominoes.DRAW
        counts[seat, PASSES] += action == dominoes.PASS
        counts[seat, CHICKIES] += (action >= dominoes.FIRST_PLAY) & (rules.touching[action] == rules.left_open[action])
    play(game, rules, action)
    if game.rounds_done > rounds_done:
        for other in range(rules.players):
            counts[other, ROUNDS] += 1
            counts[other, OUTS] += game.last_out == other
            counts[other, BLOCKED] += game.last_out == NOBODY


by_game(play_counted, dice.STATE, play_dice)
by_game(play_counted, dominoes.STATE, play_dominoes)


@dataclass(frozen=True)
class Habit:
    key: str
    label: str
    form: str  # for `format`
    count: int
    per: int
    missing: bool = False  # it is the part of `per` that `count` leaves


HABITS = {
    "dice": (
        Habit("bust_rate", "turns that bust", ".1%", BANKS, TURNS, missing=True),
        Habit("mean_bank", "mean bank", ",.0f", BANKED, BANKS),
        Habit("steal_rate", "offers stolen", ".1%", STEALS, OFFERS),
        Habit("steals_won_rate", "steals won", ".1%", STEALS_WON, STEALS),
        Habit("bonuses_per_turn", "bonuses a turn", ".2f", BONUSES, TURNS),
    ),
    "chickenfoot": (
        Habit("draws_per_round", "draws a round", ".2f", DRAWS, ROUNDS),
        Habit("passes_per_round", "passes a round", ".2f", PASSES, ROUNDS),
        Habit("chickies_per_round", "chickies a round", ".2f", CHICKIES, ROUNDS),
        Habit("out_rate", "rounds gone out", ".1%", OUTS, ROUNDS),
        Habit("blocked_rate", "rounds blocked", ".1%", BLOCKED, ROUNDS),
    ),
}
_TOTALS = {
    "dice": ("turns", "banks", "points_banked", "offers", "steals_tried", "steals_won", "bonuses"),
    "chickenfoot": ("rounds", "draws", "passes", "chickies", "rounds_out", "rounds_blocked"),
}


def habits_of(spec: Spec, counts: Array) -> dict[str, float | None]:
    """One agent's figures, which are None where it never had the occasion, and then the totals behind them."""
    totals = [int(count) for count in counts]
    figures: dict[str, float | None] = {}
    for habit in HABITS[spec.game]:
        count, per = totals[habit.count], totals[habit.per]
        figures[habit.key] = (per - count if habit.missing else count) / per if per else None
    busts = {"busts": totals[TURNS] - totals[BANKS]} if spec.game == "dice" else {}
    return figures | dict(zip(_TOTALS[spec.game], totals, strict=False)) | busts
