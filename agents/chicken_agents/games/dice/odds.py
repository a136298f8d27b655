"""What a throw can lead to, and the two one-player problems that follow: most points, and reaching a number.

Amounts here are in units of 50 points. A hand is the dice about to be thrown: `2 * (regular dice - 1) + chicken`.
A gain is what one keep does: the units that it adds, bonus included, and the hand that it leaves. Throws that offer
the same gains are one class, and classes share their common gains in a tree, so that the best gain of every throw
costs one comparison a branch.
"""

from collections import Counter
from functools import lru_cache

import numpy as np

from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, inner, jit, scratch, struct
from chicken_envs.games.dice.scoring import throw_ways
from chicken_envs.games.dice.state import CHICKEN, MOST_DICE, POINT

HANDS = 2 * MOST_DICE
MOST_GAINS, MOST_BRANCHES = 256, 4096  # of one hand
LONGEST_CHASE = 8192

ODDS = struct(
    ("fresh", "i8"),  # the hand of all the dice
    ("hands", "i8"),  # those in use are under this
    ("longest_gain", "i8"),
    ("bust", "f8", HANDS),
    ("gains", "i8", HANDS),
    ("branches", "i8", HANDS),
    ("units", "u2", (HANDS, MOST_GAINS)),
    ("leaves", "u2", (HANDS, MOST_GAINS)),
    ("keep", "u2", (HANDS, MOST_GAINS)),  # an action that makes this gain
    ("parent", "u2", (HANDS, MOST_BRANCHES)),  # branch 0 is the root, and holds no gain
    ("gain", "u2", (HANDS, MOST_BRANCHES)),
    ("chance", "f8", (HANDS, MOST_BRANCHES)),  # of a throw that offers just the gains from the root to here
)


@inner
def hand_of(game: State) -> int:
    return 2 * (game.dice_left - 1) + game.chicken_left


def _fill_hand(odds: Rules, rules: Rules, hand: int) -> None:
    dice, chicken = hand // 2 + 1, bool(hand % 2)
    keeps: dict[tuple[int, int], int] = {}
    classes: Counter[frozenset[tuple[int, int]]] = Counter()
    for throw, ways in throw_ways(dice, int(rules["chicken_faces"]) * chicken).items():
        gains = set()
        for action in rules["keeps"][throw, : rules["keeps_in"][throw]].tolist():
            left, points = dice - int(rules["keep_dice"][action]), int(rules["keep_points"][action])
            leaves = 2 * (left - 1) + int(chicken and rules["keep_counts"][action] < CHICKEN)
            gain = (points // POINT, leaves) if left else (int(points + rules["bonus"]) // POINT, int(odds["fresh"]))
            keeps.setdefault(gain, action)
            gains.add(gain)
        classes[frozenset(gains)] += ways
    odds["bust"][hand] = classes.pop(frozenset(), 0) / 6 ** (dice + 1)
    uses = Counter(gain for gains in classes for gain in gains)
    order = {gain: place for place, gain in enumerate(sorted(uses, key=lambda gain: (-uses[gain], gain)))}
    branches: dict[tuple[int, int], int] = {}
    for offered, ways in classes.items():
        branch = 0
        for place in sorted(order[gain] for gain in offered):
            branch = branches.setdefault((branch, place), len(branches) + 1)
        odds["chance"][hand, branch] = ways / 6 ** (dice + 1)
    odds["gains"][hand], odds["branches"][hand] = len(order), len(branches) + 1
    odds["units"][hand, : len(order)], odds["leaves"][hand, : len(order)] = zip(*order, strict=True)
    odds["keep"][hand, : len(order)] = [keeps[gain] for gain in order]
    odds["parent"][hand, 1 : len(branches) + 1], odds["gain"][hand, 1 : len(branches) + 1] = zip(*branches, strict=True)


@lru_cache(maxsize=16)
def odds_of(spec: Spec) -> Array:
    """An array of one ODDS record, read from the game's own scoring tables."""
    book, has_chicken = np.zeros(1, ODDS), spec.rules["chicken_faces"] > 0
    book["fresh"] = 2 * (spec.rules["dice"] - 1) + has_chicken
    book["hands"] = book["fresh"] + 1
    for hand in range(0, book["hands"][0], 1 if has_chicken else 2):
        _fill_hand(book[0], spec.rulebook[0], hand)
    book["longest_gain"] = book["units"].max()
    return book


@inner
def expect(odds: Rules, hand: int, worth: Array, turn: int, top: int, bust: float) -> float:
    """The mean worth of throwing `hand` and making the best keep. `worth[turn, hand]` is clipped at row `top`."""
    gains, best = scratch(MOST_GAINS, np.float64), scratch(MOST_BRANCHES, np.float64)
    for gain in range(odds.gains[hand]):
        gains[gain] = worth[np.uint64(min(turn + odds.units[hand, gain], top)), odds.leaves[hand, gain]]
    best[0], total = 0.0, odds.bust[hand] * bust
    for branch in range(1, odds.branches[hand]):
        index = np.uint64(branch)
        inherited, own = best[odds.parent[hand, index]], gains[odds.gain[hand, index]]
        best[index] = value = inherited if inherited > own else own
        total += odds.chance[hand, index] * value
    return total


@jit
def _fill_points(book: Array, least: int, worth: Array, rolling: Array) -> None:
    odds, top = book[0], len(worth) - 1
    for turn in range(top, -1, -1):
        for hand in range(odds.hands):
            rolling[turn, hand] = expect(odds, hand, worth, turn, top, 0.0)
            worth[turn, hand] = max(rolling[turn, hand], turn if turn >= least else 0)


def expected_points(spec: Spec, least: int = 0, cap: int | None = None) -> Array:
    """[turn, hand]: the most units that a throw brings home on average, where a bank needs `least`, up to `cap`."""
    book = odds_of(spec)
    cap = spec.rules["target"] // POINT + 1000 if cap is None else cap
    rows = cap + int(book["longest_gain"][0]) + 1
    worth = np.repeat(np.arange(rows, dtype=np.float64)[:, None], HANDS, axis=1)
    rolling = np.zeros((rows, HANDS))
    _fill_points(book, least, worth, rolling)
    return rolling[: cap + 1]


@jit
def _fill_chase(book: Array, worth: Array, rolling: Array) -> None:
    odds, top = book[0], len(worth) - 1
    for need in range(top + 1):
        for hand in range(odds.hands):
            rolling[need, hand] = expect(odds, hand, worth, top - need, top, 0.0)
        for hand in range(odds.hands if need else 0):
            worth[top - need, hand] = rolling[need, hand]


@lru_cache(maxsize=16)
def chase_chances(spec: Spec) -> Array:
    """[need, hand]: the best chance to throw without a bust until `need` more units are in hand."""
    worth, rolling = np.ones((LONGEST_CHASE + 1, HANDS)), np.zeros((LONGEST_CHASE + 1, HANDS))
    _fill_chase(odds_of(spec), worth, rolling)
    return rolling


@inner
def chase(chances: Array, need: int, hand: int) -> float:
    return chances[min(max(need, 0), LONGEST_CHASE), hand]


@inner
def units_to_pass(rules: Rules, lead: int) -> int:
    """The least last turn that can be banked and that passes a leader who is `lead` units ahead."""
    return max(lead + 1, rules.least_bank // POINT)
