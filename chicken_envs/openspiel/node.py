"""A node of a game's tree: our compiled state, stopped wherever OpenSpiel wants chance to act."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Self

import numpy as np

from chicken_envs.compiled import Array, State
from chicken_envs.compiled.rng import streams
from chicken_envs.games import Spec, kernels
from chicken_envs.games.history import blank_histories, track_games
from chicken_envs.games.interface import PLAYING
from chicken_envs.table import Table, show

_FIRST_ROW = np.zeros(1, np.int64)


class Node(ABC):
    """One point of a game. A node never changes, so OpenSpiel's many clones share it."""

    HAS_HIDDEN_PARTS: ClassVar[bool]

    def __init__(self, spec: Spec, games: Array, histories: Array) -> None:
        self.spec, self.games, self.histories = spec, games, histories

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @classmethod
    def root(cls, spec: Spec) -> Self:
        """A new game, before any chance."""
        games = np.zeros(1, spec.STATE)
        kernels.start_games(games, spec.rulebook, _FIRST_ROW, streams(0), _FIRST_ROW, False)
        return cls(spec, games, blank_histories(spec, 1))

    @classmethod
    def at(cls, table: Table) -> Self:
        """The node where a table stands. It recalls as much of the past as the table's state holds."""
        node = cls(table.game_spec, table.games.copy(), table.histories.copy())
        node.recall()
        return node

    @property
    def state(self) -> State:
        return self.games[0]

    @property
    def is_over(self) -> bool:
        return bool(self.state["status"] != PLAYING)

    @property
    def is_chance(self) -> bool:
        return bool(self.state["chance_due"])

    def table(self) -> Table:
        return Table._from_row(self.spec, 0, self.games, self.histories, 0)

    def legal_actions(self) -> list[int]:
        return show(self.spec, self.games, int(self.state["to_move"]))[1].nonzero()[0].tolist()

    def returns(self) -> list[float]:
        """The environments' `win` reward."""
        players, winners = self.spec.players, int(self.state["winners"])
        if not winners:
            return [0.0] * players
        return [(players * (winners >> seat & 1) / winners.bit_count() - 1) / (players - 1) for seat in range(players)]

    def resampled(self, seat: int, seed: int) -> Self:
        """This node with all that `seat` cannot know drawn anew."""
        node = self._copy()
        kernels.fork_game(node.games, self.spec.rulebook, seat, streams(seed, "forks"))
        return node

    def observation(self, seat: int) -> Array:
        return show(self.spec, self.games, seat)[0]

    def observation_text(self, seat: int) -> str:
        return self.table().information_state(seat)

    def recall_tensors(self, seat: int) -> dict[str, Array]:
        """What the information state's tensor has beside the observation."""
        return {"seat": np.eye(self.spec.players, dtype=np.float32)[seat]}

    def _copy(self) -> Self:
        node = copy.copy(self)
        node.games, node.histories = self.games.copy(), self.histories.copy()
        return node

    def _move(self, action: int) -> None:
        kernels.play_one(self.games, self.spec.rulebook, action, False)
        track_games(self.games, self.spec.rulebook, self.histories)

    def _settle(self) -> None:
        kernels.settle_only(self.games, self.spec.rulebook)
        track_games(self.games, self.spec.rulebook, self.histories)

    @classmethod
    @abstractmethod
    def outcome_count(cls, spec: Spec) -> int:
        """Chance outcomes are numbered from 0 to one less than this."""

    @classmethod
    @abstractmethod
    def longest_game(cls, spec: Spec) -> tuple[int, int]:
        """The most moves in a game, and the most chance nodes."""

    @abstractmethod
    def recall(self) -> None:
        """Fills in what a new node can tell of the past from its state and history."""

    @abstractmethod
    def outcomes(self) -> Mapping[int, float]:
        """The outcomes of a chance node, ascending, with their probabilities."""

    @abstractmethod
    def outcome_name(self, outcome: int) -> str: ...

    @abstractmethod
    def after_move(self, action: int) -> Self: ...

    @abstractmethod
    def after_chance(self, outcome: int) -> Self: ...

    @abstractmethod
    def recall_text(self, seat: int) -> str:
        """All that `seat` has seen and done."""

    @abstractmethod
    def __str__(self) -> str:
        """The position, with nothing hidden."""
