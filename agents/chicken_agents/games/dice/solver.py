"""Solves two-player Chicken Dice for the chance to win.

The table holds one number for each position in which a seat is about to throw: [own score, rival's score, turn, hand],
in the units and hands of `odds.py`. A bank raises the sum of the scores, so sums are solved from the highest down.
Within one pair of scores, turn points only rise, so one backward sweep values them all once the worth of a bust is
known. A bust hands the dice to the mirrored pair, so the two are solved together, by secant steps on one number.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chicken_agents.core.simd import larger, load, multiply_add, spread, store
from chicken_agents.games.dice.odds import (
    HANDS,
    MOST_BRANCHES,
    MOST_GAINS,
    chase,
    chase_chances,
    odds_of,
    units_to_pass,
)
from chicken_agents.games.dice.solved_values import Solution, ValueTable, before_throw
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array, Rules, inner, jit, scratch
from chicken_envs.games.dice.state import POINT
from chicken_envs.threads import cores, over_rows

MEMORY_LIMIT = 2 << 30
NEGLIGIBLE = 1e-7  # the most that a value may still change beyond its cap
PRECISION = 1e-10
PAIRS = 8  # swept at once, one a lane
MOST_GAINS_IN_LANES = MOST_GAINS * PAIRS
CLOSED = -1.0  # the worth of a bank that is not allowed
OVERSHOT = -2.0  # under `exact`, marks turns past the target


def turn_caps(spec: Spec) -> Array:
    """[own score, rival's score]: the turn beyond which more points change nothing.

    With a last turn, that is where the rival would rather steal than start afresh whatever dice it is left, so that it
    inherits every further point; or else where its chance to catch up is NEGLIGIBLE.
    """
    rules = spec.rules
    own, rival = np.ogrid[: rules["target"] // POINT, : rules["target"] // POINT]
    room = rules["target"] // POINT - own + 0 * rival
    if rules["exact"]:
        return room + 1
    room = np.maximum(room, rules["least_bank"] // POINT)
    if not rules["final_round"]:
        return room
    odds, chances = odds_of(spec)[0], chase_chances(spec)
    stealing = chances[:, odds["gains"] > 0].min(axis=1)[np.maximum(own - rival + 1, 0)]
    enough = np.maximum(stealing * (rules["steal"] & (rival * POINT >= rules["opening"])), NEGLIGIBLE)
    need = np.searchsorted(-np.minimum.accumulate(chances[:, odds["fresh"]]), -enough)
    return np.maximum(room, need - (own - rival + 1))


def table_bytes(spec: Spec, caps: Array) -> int:
    return int((caps + 1).sum()) * int(odds_of(spec)["hands"][0]) * 4


def check_solvable(spec: Spec, cap_scale: int = 1) -> Array:
    """The caps of a game that can be solved. Any other is refused with the reason."""
    if spec.game != "dice" or spec.players != 2:
        game = f"Chicken Dice for {spec.players} players" if spec.game == "dice" else spec.title
        raise BadInput(f"Perfect play is known only for two-player Chicken Dice. For {game}, use the agent best.")
    caps = turn_caps(spec) * cap_scale
    if (size := table_bytes(spec, caps)) > MEMORY_LIMIT:
        raise BadInput(
            f"Solving these rules would take about {size / 2**30:,.1f} GiB, and the limit is {MEMORY_LIMIT >> 30} GiB. "
            "Lower target, or use the agent best."
        )
    return caps


@inner
def bank_worth(rules: Rules, odds: Rules, table: ValueTable, own: int, rival: int, turn: int, hand: int) -> float:
    total, may_steal = own + turn, rules.steal and rival * POINT >= rules.opening
    if rules.exact and total * POINT > rules.target:
        return OVERSHOT
    lands_on_target = rules.exact and total * POINT == rules.target
    if turn == 0 or max(own, turn) * POINT < rules.opening or (turn * POINT < rules.least_bank and not lands_on_target):
        return CLOSED
    if total * POINT < rules.target:
        reply = before_throw(table, rival, total, 0, odds.fresh)
        return 1 - (max(reply, before_throw(table, rival, total, turn, hand)) if may_steal else reply)
    if rules.exact or not rules.final_round:
        return 1.0
    reply = chase(table.chances, units_to_pass(rules, total - rival), odds.fresh)
    return 1 - (max(reply, chase(table.chances, own - rival + 1, hand)) if may_steal else reply)


@inner
def expect_pairs(odds: Rules, hand: int, worth: Array, turn: int, top: int, bust: Array, best: Array) -> Array:
    """`odds.expect`, for PAIRS pairs of scores at once."""
    gains = scratch(MOST_GAINS_IN_LANES, np.float64)
    for gain in range(odds.gains[hand]):
        row = min(turn + odds.units[hand, gain], top) * HANDS + odds.leaves[hand, gain]
        store(gains, gain * PAIRS, load(worth, row * PAIRS))
    total = spread(odds.bust[hand]) * load(bust, 0)
    parents, own, chances = odds.parent[hand], odds.gain[hand], odds.chance[hand]
    for branch in range(1, odds.branches[hand]):
        index = np.uint64(branch)
        value = larger(load(best, parents[index] * PAIRS), load(gains, own[index] * PAIRS))
        store(best, branch * PAIRS, value)
        total = multiply_add(spread(chances[index]), value, total)
    return total


class Sweep(NamedTuple):
    """Working space for PAIRS pairs of scores. The first three are [turn, hand, pair]."""

    banking: Array
    rolling: Array
    worth: Array  # the better of the two
    best: Array

    @classmethod
    def blank(cls, cap: int) -> "Sweep":
        banking, rolling, worth = np.zeros((3, cap + 1, HANDS, PAIRS))
        return cls(banking, rolling, worth, np.zeros(MOST_BRANCHES * PAIRS))


@jit
def sweep(book: Array, space: Sweep, top: int, bust: Array) -> None:
    """Values every turn, from `top` down, given the worth of a bust."""
    odds = book[0]
    banking, rolling, worth, best = space
    for hand in range(odds.hands):
        for pair in range(PAIRS):
            worth[top, hand, pair] = max(banking[top, hand, pair], bust[pair])
    turn = top
    while turn >= 0:
        moved = 0.0
        for hand in range(odds.hands):
            store(rolling, (turn * HANDS + hand) * PAIRS, expect_pairs(odds, hand, worth, turn, top, bust, best))
            for pair in range(PAIRS):
                bank = banking[turn, hand, pair]
                value = bust[pair] if bank == OVERSHOT else max(bank, rolling[turn, hand, pair])
                moved = max(moved, abs(value - worth[turn, hand, pair]))
                worth[turn, hand, pair] = value
        turn -= turn < top or moved < PRECISION  # the top row leads to itself, so it is repeated until it settles


@jit
def fill_banks(rulebook: Array, book: Array, table: ValueTable, own: Array, rival: Array, banking: Array) -> int:
    """Writes what each bank is worth. Returns the top turn."""
    rules, odds, top = rulebook[0], book[0], 0
    for pair in range(PAIRS):
        top = max(top, table.caps[own[pair], rival[pair]])
    for pair in range(PAIRS):
        for turn in range(top + 1):
            for hand in range(odds.hands):
                capped = min(turn, table.caps[own[pair], rival[pair]])
                banking[turn, hand, pair] = bank_worth(rules, odds, table, own[pair], rival[pair], capped, hand)
    return top


def _solve_pairs(spec: Spec, table: ValueTable, low: Array, high: Array, spaces: list[Sweep]) -> None:
    """Solves the scores (low, high) and their mirrors. `guess` is the low seat's chance as its turn starts."""
    book, sides = odds_of(spec), ((low, high), (high, low))
    fresh, last = int(book["fresh"][0]), len(table.caps) - 1
    tops = [fill_banks(spec.rulebook, book, table, *sides[side], spaces[side].banking) for side in (0, 1)]
    nearby = table.starts[low, np.minimum(high + 1, last)] + fresh
    guess = np.where(high < last, table.values[nearby], 0.5).astype(np.float64)
    floor, ceiling, slope = np.zeros(PAIRS), np.ones(PAIRS), np.full(PAIRS, -0.9)
    before = gap_before = None
    for _ in range(200):
        sweep(book, spaces[1], tops[1], 1 - guess)
        sweep(book, spaces[0], tops[0], 1 - spaces[1].rolling[0, fresh])
        gap = spaces[0].rolling[0, fresh] - guess
        if before is not None:
            usable = (guess != before) & ((gap - gap_before) * (guess - before) < 0)
            np.divide(gap - gap_before, guess - before, out=slope, where=usable)
        unsettled = (np.abs(gap) > -slope * PRECISION * 10) & (ceiling - floor > PRECISION)
        if not unsettled.any():
            break
        floor, ceiling = np.where(gap > 0, guess, floor), np.where(gap < 0, guess, ceiling)
        step = guess - gap / slope
        step = np.where((floor <= step) & (step <= ceiling), step, (floor + ceiling) / 2)
        before, gap_before, guess = guess, gap, np.where(unsettled, step, guess)
    for (own, rival), space in zip(sides, spaces, strict=True):
        for pair in range(PAIRS):
            start, rows = table.starts[own[pair], rival[pair]], table.caps[own[pair], rival[pair]] + 1
            table.values[start : start + rows * table.hands] = space.rolling[:rows, : table.hands, pair].ravel()


def solve(spec: Spec, cap_scale: int = 1, progress: Callable[[float], None] | None = None) -> Solution:
    """Solves a game in memory, on every core. `progress` is told the share that is done."""
    caps = check_solvable(spec, cap_scale)
    solution = Solution(spec, caps, np.zeros(table_bytes(spec, caps) // 4, np.float32))
    scores, threads = len(caps), cores()
    spaces = [[Sweep.blank(int(caps.max())) for _ in range(2)] for _ in range(threads)]
    work = np.bincount(np.add.outer(range(scores), range(scores)).ravel(), caps.ravel())

    def solve_share(thread: int, _: int, total: int) -> None:
        for first in range(max(0, total - scores + 1) + thread * PAIRS, total // 2 + 1, threads * PAIRS):
            low = np.minimum(first + np.arange(PAIRS), total // 2)
            _solve_pairs(spec, solution.table, low, total - low, spaces[thread])

    for total in range(2 * scores - 2, -1, -1):
        over_rows(solve_share, threads, threads, total)
        if progress:
            progress(work[total:].sum() / work.sum())
    return solution
