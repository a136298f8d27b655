"""Many games that step together, with every seat's decisions left to the caller."""

from typing import Any

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.envs.actions import Referee, as_actions
from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import View, game_spec, kernels
from chicken_envs.games.interface import PLAYING, blank_states
from chicken_envs.options import whole_number
from chicken_envs.records import LAST_NUMBER
from chicken_envs.threads import MOST_THREADS, over_rows

MOST_GAMES = 10_000_000


class Batch:
    """Row `r` plays games `r`, `r + size`, `r + 2 * size`, ... of the seed.

    `observations`, `masks`, `to_move` and `keys` are for the seat to move in each row. They, and what `step`
    returns, are buffers that the next step overwrites.
    """

    def __init__(
        self,
        game: str,
        size: int,
        *,
        seed: int | None = None,
        threads: int = 1,
        autoreset: bool = True,
        reward: str = "win",
        on_illegal: str = "raise",
        **options: Any,
    ) -> None:
        self.game_spec = spec = game_spec(game, **options)
        self.size = size = whole_number("The batch's size", size, 1, MOST_GAMES)
        self.seed, self.autoreset = check_seed(seed), bool(autoreset)
        self.threads = whole_number("threads", threads, 1, MOST_THREADS)
        self.fields, self.players = spec.fields, spec.players
        self._per_point, self._referee = spec.per_point(reward), Referee(spec, on_illegal, "masks")
        self._roots, self._rows = streams(self.seed), np.arange(size, dtype=np.int64)
        self.states = blank_states(size, spec.STATE)
        self._observations = np.zeros((size, spec.features), np.float32)
        self._masks = np.zeros((size, spec.actions), np.int8)
        self._to_move, self._keys = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._results = np.zeros((size, spec.players), np.float32), np.zeros(size, bool), np.zeros(size, bool)
        self._outputs = self._observations, self._masks, self._to_move, self._keys, *self._results
        self.illegal_moves = np.zeros(size, bool)  # the rows whose latest action was replaced
        self.restart(self._rows, numbers=self._rows)

    def __len__(self) -> int:
        return self.size

    @property
    def observations(self) -> Array:
        return self._observations

    @property
    def masks(self) -> Array:
        return self._masks.view(bool)

    @property
    def to_move(self) -> Array:
        """The seat to move in each row, or -1 where the game is over."""
        return self._to_move

    @property
    def keys(self) -> Array:
        return self._keys

    @property
    def numbers(self) -> Array:
        return self.states["number"].copy()

    @property
    def over(self) -> Array:
        return self.states["status"] != PLAYING

    @property
    def scores(self) -> Array:
        return self.states["scores"][:, : self.players].copy()

    @property
    def winners(self) -> Array:
        """(games, players): true for each seat that has won or shares the win."""
        return self.states["winners"][:, None] >> np.arange(self.players) & 1 == 1

    def step(self, actions: Any) -> tuple[Array, Array, Array]:
        """One move in each game; -1 leaves a game alone. Returns rewards (games, players), terminated, truncated."""
        chosen, self.illegal_moves = self._referee.rule(
            self.states, self._rows, as_actions(actions, self.size), kernels.LEAVE, self.threads
        )
        stride = self.size * self.autoreset
        arguments = self.states, self.game_spec.rulebook, chosen, self._roots, stride, self._per_point, *self._outputs
        over_rows(kernels.step_games, self.size, self.threads, *arguments)
        return self._results

    def restart(self, where: Any = None, numbers: Any = None) -> None:
        """Starts new games in the rows that `where` marks or lists, or in all. By default each row takes its next."""
        rows = self._chosen_rows(where)
        if numbers is None:
            numbers = self.states["number"][rows] + self.size
        numbers = _whole_numbers("numbers", numbers, LAST_NUMBER)
        if numbers.shape == (self.size,) and len(rows) < self.size:
            numbers = numbers[rows]
        if numbers.shape not in ((), rows.shape):
            raise BadInput(f"numbers needs one for each of the {len(rows)} restarted games, not shape {numbers.shape}.")
        rulebook = self.game_spec.rulebook
        kernels.start_games(self.states, rulebook, rows, self._roots, np.full(len(rows), numbers), True)
        self._to_move[rows] = seats = self.states["to_move"][rows].astype(np.int64)
        kernels.show_games(self.states, rulebook, rows, seats, self._observations, self._masks, self._keys)

    def _chosen_rows(self, where: Any) -> Array:
        if where is None:
            return self._rows
        marks = np.asarray(where)
        if marks.dtype != bool:
            return _whole_numbers("where", marks, self.size - 1).ravel()
        if marks.shape != (self.size,):
            raise BadInput(f"where must have shape ({self.size},), not {marks.shape}.")
        return self._rows[marks]

    def observe(self, seats: Any) -> Array:
        """New observations of every game, for one seat or for a seat a row."""
        chosen = _whole_numbers("seats", seats, self.players - 1)
        if chosen.shape not in ((), (self.size,)):
            raise BadInput(f"seats must be one seat, or have shape ({self.size},), not {chosen.shape}.")
        shown = np.empty_like(self._observations), np.empty_like(self._masks), np.empty_like(self._keys)
        kernels.show_games(self.states, self.game_spec.rulebook, self._rows, np.full(self.size, chosen), *shown)
        return shown[0]

    def view(self, row: int, seat: int) -> View:
        state = self.states[whole_number("row", row, 0, self.size - 1)]
        return self.game_spec.view(state, whole_number("seat", seat, 0, self.players - 1))


def _whole_numbers(name: str, values: Any, most: int) -> Array:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > most):
        raise BadInput(f"{name} must be whole numbers from 0 to {most}, not {quoted(values)}.")
    return array.astype(np.int64)
