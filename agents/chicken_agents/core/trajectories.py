"""What the value learner writes down while it plays: for each game, its positions in order."""

from typing import NamedTuple

import numpy as np

from chicken_envs import Spec
from chicken_envs.compiled import Array, State, inner
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.kernels import LEAVE, key_of

MEMORY = 200 << 20


class Notes(NamedTuple):
    """All but `counts` and `strayed` are [game, position]. The three of values have one more axis, for outputs."""

    counts: Array
    strayed: Array  # a move since the game's latest note was not the network's favourite
    positions: Array
    follows: Array  # the network's favourite moves led here from the note before
    valued: Array  # the network's value
    backed_up: Array  # the value after looking one step further
    targets: Array


def blank_notes(spec: Spec, games: int, length: int, outputs: int) -> Notes:
    """Room for `games` of `length` positions, or for as many games as fit in MEMORY."""
    games = max(1, min(games, MEMORY // (length * spec.STATE.itemsize)))
    places = np.zeros((games, length), spec.STATE), np.zeros((games, length), bool)
    values = np.zeros((3, games, length, outputs), np.float32)
    return Notes(np.zeros(games, np.int64), np.zeros(games, bool), *places, *values)


@inner
def learner_move(game: State, given: int, favourite: int, moves: Array, exploring: float) -> int:
    """An opponent's move stands. The learner's is its favourite, or now and then a random one."""
    if given != LEAVE:
        return given
    if randint(key_of(game), 1 << 16) < exploring * (1 << 16):
        return moves[randint(fold_in(key_of(game), 0), len(moves))] + 0
    return favourite
