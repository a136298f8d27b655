"""What an agent may know beyond its observations."""

from typing import TYPE_CHECKING, Any

import numpy as np

from chicken_envs.arrays import whole_numbers
from chicken_envs.compiled import Array
from chicken_envs.errors import BadInput
from chicken_envs.games import Spec, View
from chicken_envs.games.history import tokens_of
from chicken_envs.options import whole_number

if TYPE_CHECKING:
    from chicken_envs.envs.batch import Batch


class Context:
    """Given to an agent whose `act` has a parameter named `context`. Its rows are those of `observations`.

    It is valid until `act` returns. The arrays and batches taken from it are the agent's to keep.

    >>> import chicken_envs
    >>> games = chicken_envs.batch("chickenfoot", 2, seed=0)
    >>> [games.game_spec.token_name(token) for token in games.context.histories[0, :2]]
    ['me: start the 6-6 round', 'padding']
    >>> len(games.context.fork([0] * 100, seed=1))
    100
    """

    def __init__(self, spec: Spec, games: Array, histories: Array, rows: Array, ids: Array) -> None:
        self._spec, self._games, self._histories, self._rows, self._ids = spec, games, histories, rows, ids
        self._seats, self._has_expired = np.maximum(games["to_move"][rows], 0).astype(np.int64), False

    def __len__(self) -> int:
        return len(self._rows)

    def _expire(self) -> None:
        self._has_expired = True

    def _check(self) -> None:
        if self._has_expired:
            raise BadInput("This context has expired: it is valid only until act returns, or the batch moves on.")

    @property
    def ids(self) -> Array:
        """Each row's id, as int64. A seat keeps its id until its game ends, and no later game gets it."""
        self._check()
        return self._ids.copy()

    @property
    def histories(self) -> Array:
        """int16, (rows, `spec.history_length`): a token for each public event, oldest first, padded with zeros."""
        self._check()
        return tokens_of(self._spec, self._histories, self._rows, self._seats)

    def view(self, row: int) -> View:
        """All that the seat in `row` may know, ready for JSON."""
        self._check()
        row = whole_number("row", row, 0, len(self) - 1)
        return self._spec.view(self._games[self._rows[row]], int(self._seats[row]))

    def fork(self, rows: Any, seed: int | None = None, **keywords: Any) -> "Batch":
        """Copies the games of `rows` into a new batch, with fresh guesses at whatever is hidden from the mover.

        Args:
            rows: Rows of this context. Repeat one to get several worlds of it.
            seed: Picks the worlds and their luck. One of `act`'s keys will do.
            keywords: The new batch's `reward`, `skip_forced`, `threads` or `on_illegal`. It has no autoreset.
        """
        from chicken_envs.envs.batch import fork_games  # a batch hands out contexts, so it imports this module

        self._check()
        listed = self._rows[whole_numbers("rows", rows, len(self) - 1)]
        return fork_games(self._spec, self._games, self._histories, listed, seed, **keywords)
