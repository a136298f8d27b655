"""What a keep is worth (rulings 3, 4 and 12), and the tables of keeps and throws that follow from it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.games.dice.state import (
    ASIDE,
    BLANK,
    CHICKEN,
    FACES,
    FIRST_KEEP,
    MOST_ACTIONS,
    MOST_DICE,
    MOST_KEEPS,
    TURN_MENUS,
    UP,
)

Faces = tuple[int, ...]

SIDES = range(1, 7)
SINGLES = {1: 100, 5: 50}
LONE_CHICKEN = 100
SETS = {  # by the option `sets`: what four or more alike score, given what three do
    "double": lambda three, alike: three * 2 ** (alike - 3),
    "triples": lambda three, alike: 0,
    "add": lambda three, alike: three * (alike - 2),
    "fixed": lambda three, alike: 1000 * (alike - 3),
}


class Combination(NamedTuple):
    """Dice of several faces that score together under a house rule."""

    name: str
    ways: list[Faces]


COMBINATIONS = {  # by the option that gives the points
    "straight": Combination("straight", [(1, 2, 3, 4, 5, 6)]),
    "low_straight": Combination("low straight", [(1, 2, 3, 4, 5)]),
    "high_straight": Combination("high straight", [(2, 3, 4, 5, 6)]),
    "three_pairs": Combination("three pairs", [(a, a, b, b, c, c) for a, b, c in combinations(SIDES, 3)]),
    "four_and_pair": Combination("four alike and a pair", [(a, a, a, a, b, b) for a, b in permutations(SIDES, 2)]),
    "two_triples": Combination("two triples", [(a, a, a, b, b, b) for a, b in combinations(SIDES, 2)]),
}
SCORING_OPTIONS = ("dice", "chicken_faces", "sets", "three_ones", *COMBINATIONS)
_NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven"}


class Group(NamedTuple):
    """Dice that score together, such as `three 4s`."""

    name: str
    faces: Faces
    chicken: bool
    points: int


class Keep(NamedTuple):
    """Dice that may be kept, with the groups of their best split."""

    faces: Faces
    chicken: bool
    points: int
    groups: tuple[Group, ...] = ()

    @property
    def name(self) -> str:
        """The keep in notation."""
        return " ".join(["keep", *map(str, self.faces), *["C"] * self.chicken])


def scoring_groups(rules: Mapping[str, Any]) -> Iterator[Group]:
    """Every group that these rules know. One of no points does not score."""
    for option, (name, ways) in COMBINATIONS.items():
        yield from (Group(name, faces, False, rules[option]) for faces in ways)
    for face in SIDES:
        three = rules["three_ones"] if face == 1 else 100 * face
        for alike, number in _NUMBERS.items():
            points = three if alike == 3 else SETS[rules["sets"]](three, alike)
            yield Group(f"{number} {face}s", (face,) * alike, False, points)
            yield Group(f"{number} {face}s with the chicken", (face,) * (alike - 1), True, points)
    yield from (Group(f"a {face}", (face,), False, points) for face, points in SINGLES.items())
    yield Group("the chicken", (), True, LONE_CHICKEN)


def all_keeps(rules: Mapping[str, Any]) -> tuple[Keep, ...]:
    """Every legal keep, in the order of their actions: fewer dice first, then by faces, then the chicken."""
    return _all_keeps(*(rules[name] for name in SCORING_OPTIONS))


@lru_cache(maxsize=32)
def _all_keeps(*values: Any) -> tuple[Keep, ...]:
    rules = dict(zip(SCORING_OPTIONS, values, strict=True))
    most_dice, most_chickens = rules["dice"], min(rules["chicken_faces"], 1)
    best: dict[tuple[Faces, bool], Keep] = {((), False): Keep((), False, 0)}
    for group in filter(lambda group: group.points, scoring_groups(rules)):
        for keep in (waiting := list(best.values())):  # which grows, since a keep may hold a group twice
            faces, chickens = tuple(sorted(keep.faces + group.faces)), keep.chicken + group.chicken
            larger = Keep(faces, bool(chickens), keep.points + group.points, (*keep.groups, group))
            is_best = larger[:2] not in best or larger.points > best[larger[:2]].points
            if is_best and len(faces) <= most_dice and chickens <= most_chickens:
                best[larger[:2]] = larger
                waiting.append(larger)
    return tuple(sorted(best.values(), key=lambda keep: (len(keep.faces), keep)))[1:]


def counts_of(faces: Faces, chicken: bool = False) -> int:
    return sum(1 << 4 * (face - 1) for face in faces) + chicken * CHICKEN


@cache
def throw_counts() -> Array:
    return np.array([counts_of(faces, chicken == UP) for faces in FACES for chicken in range(3)])


def _held(keeps: tuple[Keep, ...]) -> Array:
    """[throw, keep]: whether the throw holds the keep."""
    wanted = np.array([counts_of(keep.faces, keep.chicken) for keep in keeps])
    spare = 0x8888888  # one bit above each count, which a subtraction clears where too many are wanted
    return ((throw_counts()[:, None] | spare) - wanted) & spare == spare


@lru_cache(maxsize=32)
def keeps_by_throw(keeps: tuple[Keep, ...]) -> tuple[Array, Array]:
    """For each throw, how many of `keeps` it holds, and their places in `keeps`."""
    held = _held(keeps)
    return held.sum(axis=1), np.argsort(~held, axis=1, kind="stable")[:, :MOST_KEEPS].copy()


@lru_cache(maxsize=32)
def menus(keeps: tuple[Keep, ...]) -> tuple[Array, Array]:
    """The sets of actions that can be legal, as rows of flags, and the row of each throw.

    The first rows are the sets of roll, bank and steal. Most throws share their keeps with others, so the rows are few.
    """
    held = _held(keeps)
    packed = np.ascontiguousarray(np.packbits(held, axis=1))
    _, firsts, of_throw = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)
    flags = np.zeros((TURN_MENUS + len(firsts), MOST_ACTIONS), bool)
    flags[:TURN_MENUS, :FIRST_KEEP] = (np.arange(TURN_MENUS)[:, None] >> np.arange(FIRST_KEEP)) & 1
    flags[TURN_MENUS:, FIRST_KEEP : FIRST_KEEP + len(keeps)] = held[firsts]
    return flags, TURN_MENUS + of_throw


@cache
def faces_of_sequences() -> Array:
    """For every ordered way that 0 to 6 dice can fall, the number of its faces in FACES."""
    known = throw_counts()[::3]
    order = np.argsort(known)
    sequences = [np.zeros(1, np.int64)]
    for _ in range(MOST_DICE):
        sequences.append((sequences[-1][:, None] + (1 << 4 * np.arange(6))).ravel())
    return order[np.searchsorted(known[order], np.concatenate(sequences))]


@cache
def throw_ways(dice: int, chicken_faces: int) -> dict[int, int]:
    """How many of `6 ** (dice + 1)` equally likely falls give each throw. No chicken faces: that die is aside."""
    sides = {UP: chicken_faces, BLANK: 6 - chicken_faces} if chicken_faces else {ASIDE: 6}
    first = (6**dice - 1) // 5  # the sequences of fewer dice come before
    falls = Counter(faces_of_sequences()[first : first + 6**dice].tolist())
    return {3 * faces + side: ways * count for faces, ways in falls.items() for side, count in sides.items()}
