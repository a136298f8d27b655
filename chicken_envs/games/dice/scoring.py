"""What a keep is worth (rulings 3 and 4), and the tables of keeps and throws that follow from it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from chicken_envs.compiled import Array, inner, jit
from chicken_envs.games.dice.state import CHICKEN, FACES, FIRST_KEEP, MOST_ACTIONS, MOST_DICE, MOST_KEEPS, THROWS, UP

ILLEGAL = -1
LONE_CHICKEN = 100


@inner
def face_points(face: int, count: int, triples: bool) -> int:
    """What `count` dice of one face score together, or ILLEGAL if any of them scores nothing."""
    three_alike = 1000 if face == 1 else 100 * face
    single = 100 if face == 1 else 50 if face == 5 else 0
    if count >= 3 and not triples:
        return three_alike << (count - 3)
    if count % 3 and not single:
        return ILLEGAL
    return count // 3 * three_alike + count % 3 * single


@inner
def plain_points(counts: int, triples: bool) -> int:
    total = 0
    for face in range(1, 7):
        points = face_points(face, counts >> 4 * (face - 1) & 7, triples)
        if points == ILLEGAL:
            return ILLEGAL
        total += points
    return total


@jit
def keep_points(counts: int, triples: bool) -> int:
    """A keep at its best reading: the chicken scores alone, or joins two or more dice of one face."""
    best = plain_points(counts, triples)
    if counts & CHICKEN:
        if best != ILLEGAL:
            best += LONE_CHICKEN
        for shift in range(0, 24, 4):
            if counts >> shift & 7 >= 2:
                best = max(best, plain_points(counts + (1 << shift), triples))
    return best


def counts_of(faces: tuple[int, ...], chicken: bool = False) -> int:
    return sum(1 << 4 * (face - 1) for face in faces) + chicken * CHICKEN


class Keep(NamedTuple):
    faces: tuple[int, ...]
    chicken: bool
    points: int

    @property
    def name(self) -> str:
        return " ".join(["keep", *map(str, self.faces), *["C"] * self.chicken])


@cache
def all_keeps(dice: int, with_chicken: bool, triples: bool) -> tuple[Keep, ...]:
    """Every legal keep, in the order of their actions: fewer dice first, then by faces, then the chicken."""
    keeps = (
        Keep(faces, chicken, keep_points(counts_of(faces, chicken), triples))
        for faces in FACES
        if len(faces) <= dice
        for chicken in (False, True)[: 1 + with_chicken]
    )
    return tuple(keep for keep in keeps if keep.points > 0)


@cache
def throw_counts() -> Array:
    return np.array([counts_of(faces, chicken == UP) for faces in FACES for chicken in range(3)])


def _held(keeps: tuple[Keep, ...]) -> Array:
    """[throw, keep]: whether the throw holds the keep."""
    wanted = np.array([counts_of(keep.faces, keep.chicken) for keep in keeps])
    spare = 0x8888888  # one bit above each count, which a subtraction clears where too many are wanted
    return ((throw_counts()[:, None] | spare) - wanted) & spare == spare


@cache
def keeps_by_throw(keeps: tuple[Keep, ...]) -> tuple[Array, Array]:
    """For each throw, how many of `keeps` it holds, and their places in `keeps`."""
    held = _held(keeps)
    return held.sum(axis=1), np.argsort(~held, axis=1, kind="stable")[:, :MOST_KEEPS].copy()


@cache
def keep_sets(keeps: tuple[Keep, ...]) -> Array:
    """For each throw, the actions of the keeps that it holds, one bit each."""
    flags = np.zeros((THROWS, MOST_ACTIONS), bool)
    flags[:, FIRST_KEEP : FIRST_KEEP + len(keeps)] = _held(keeps)
    return np.packbits(flags, axis=1, bitorder="little").view("<i8")


@cache
def faces_of_sequences() -> Array:
    """For every ordered way that 0 to 6 dice can fall, the number of its faces in FACES."""
    known = throw_counts()[::3]
    order = np.argsort(known)
    sequences = [np.zeros(1, np.int64)]
    for _ in range(MOST_DICE):
        sequences.append((sequences[-1][:, None] + (1 << 4 * np.arange(6))).ravel())
    return order[np.searchsorted(known[order], np.concatenate(sequences))]
