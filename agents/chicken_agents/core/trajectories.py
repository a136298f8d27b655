"""The games' half of the value learner: the positions that it records while it plays, and their targets."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from chicken_envs import Spec
from chicken_envs.compiled import Array, State, inner
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.kernels import LEAVE, key_of

MEMORY = 200 << 20


class Trajectories(NamedTuple):
    """The first three are by game, and the rest by game and position. The three of values also have an output axis."""

    counts: Array
    choices: Array  # how many the learner has made
    strayed: Array  # a move since the game's latest position was not the network's favourite
    positions: Array
    follows: Array  # the network's favourite moves led here; where not, Watkins's trace cutting applies
    valued: Array  # the network's value
    backed_up: Array  # the value after looking one step further
    targets: Array


def blank_trajectories(spec: Spec, games: int, length: int, outputs: int) -> Trajectories:
    """Room for `games` of `length` positions, or for as many games as fit in MEMORY."""
    games = max(1, min(games, MEMORY // (length * spec.STATE.itemsize)))
    by_game = np.zeros(games, np.int64), np.zeros(games, np.int64), np.zeros(games, bool)
    by_position = np.zeros((games, length), spec.STATE), np.zeros((games, length), bool)
    values = np.zeros((3, games, length, outputs), np.float32)
    return Trajectories(*by_game, *by_position, *values)


@inner
def learner_move(game: State, given: int, favourite: int, moves: Array, epsilon: float) -> int:
    """An opponent's move stands. The learner's is its favourite, or now and then a random one."""
    if given != LEAVE:
        return given
    if randint(key_of(game), 1 << 16) < epsilon * (1 << 16):
        return moves[randint(fold_in(key_of(game), 0), len(moves))] + 0
    return favourite


class Targets(ABC):
    """How one game's value network is taught. A `valuer` is that network, from `Support.valuer`."""

    optimizer: ClassVar[str] = "adam"  # or "muon"
    are_chances: ClassVar[bool]  # the outputs are logits of each seat's chance to win, and not plain values
    may_shuffle: ClassVar[bool]  # positions may go to any minibatch, apart from their neighbours
    steps_per_test_game: ClassVar[int]  # see `Learner`
    rows_for_any_rules: ClassVar[int] = 1  # how often the network for any rules is run on one position, at most
    length: int  # the most positions that one game records
    spread = 1.0  # stored with the weights

    def __init__(self, spec: Spec, lambda_: float, foresight: float, epsilon: float) -> None:
        self.spec, self.lambda_, self.foresight, self.epsilon = spec, lambda_, foresight, epsilon

    def vary_starts(self, games: Array, generator: np.random.Generator) -> None:  # noqa: B027
        """May change new games of self-play, so that rare positions are met more often."""

    @abstractmethod
    def move(
        self, first: int, last: int, games: Array, valuer: Any, is_self_play: bool, played: Trajectories, actions: Array
    ) -> None:
        """In the rows from `first` to `last`, fills in the actions that are LEAVE, and records the positions."""

    @abstractmethod
    def write_targets(self, games: Array, valuer: Any, played: Trajectories) -> None:
        """Works out `played.targets`, once the games are over."""

    @abstractmethod
    def list_inputs(self, positions: Array, valuer: Any, chosen: Array, *inputs: Array) -> None:
        """Writes the network's inputs for the `chosen` positions, as places, values and each position's start."""
