"""Many games that step together, with every seat's decisions left to the caller."""

from typing import Any

import numpy as np

from chicken_envs.arrays import refuse_too_large, whole_numbers
from chicken_envs.asking import Asker, Choices, wants_context
from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.context import Context
from chicken_envs.envs.action_log import ActionLog
from chicken_envs.envs.actions import Referee, as_actions
from chicken_envs.envs.keywords import switch
from chicken_envs.errors import BadInput, unknown
from chicken_envs.games import Spec, View, game_spec, kernels
from chicken_envs.games.history import NO_HISTORIES, blank_histories, tokens_of, track_games
from chicken_envs.games.interface import PLAYING, blank_states
from chicken_envs.options import suggest_keywords, whole_number
from chicken_envs.records import LAST_NUMBER
from chicken_envs.table import Table, global_states
from chicken_envs.threads import MOST_THREADS, QUICK_ROWS, over_rows, threads_for

MOST_GAMES = 10_000_000
_FORK_KEYWORDS = ("reward", "skip_forced", "threads", "on_illegal")


class Batch:
    """Many games that step together. Row `r` plays games `r`, `r + size`, `r + 2 * size`, ... of the seed.

    `observations`, `masks`, `to_move` and `keys` are for the seat to move in each row. They, and what `step`
    returns, are buffers that the next step overwrites.

    >>> import chicken_envs
    >>> games = Batch("dice", 8, seed=0, autoreset=False)
    >>> agent = chicken_envs.load_agent("heuristic", games)
    >>> while not games.over.all():
    ...     rewards, terminated, truncated = games.step(games.ask(agent))
    >>> int(games.winners.sum())
    8

    Args:
        game: A game's name, or a spec.
        size: The number of rows.
        seed: Picks the games. By default the system picks one.
        threads: The most threads that share the rows. Each takes at least 2,048, since fewer would not repay it.
        autoreset: Whether a game that ends gives way to its row's next within the same step.
        reward: `"win"` or `"points"`.
        on_illegal: `"raise"`, or `"substitute"` to make a random legal move in its place.
        skip_forced: Whether `step` also makes the moves that leave no choice, and adds up their rewards.
        history: Whether to keep histories from the first move. Otherwise they start when first asked for.
        options: The game's rule options.
    """

    skip_forced = False
    _least_rows = QUICK_ROWS  # for a thread
    _histories = NO_HISTORIES
    _asker: Asker | None = None
    _context: Context | None = None
    _log: ActionLog | None = None  # kept once an agent with a context plays, to take it through a game again

    def __init__(
        self,
        game: str | Spec,
        size: int,
        *,
        seed: int | None = None,
        threads: int = 1,
        autoreset: bool = True,
        reward: str = "win",
        on_illegal: str = "raise",
        skip_forced: bool = False,
        history: bool = False,
        **options: Any,
    ) -> None:
        with suggest_keywords(Batch):
            spec = game_spec(game, **options)
        autoreset, history = switch("autoreset", autoreset), switch("history", history)
        self._set_up(spec, size, seed, autoreset, history, threads, reward, on_illegal, skip_forced)
        self.restart(self._rows, numbers=self._rows)

    def _set_up(
        self,
        spec: Spec,
        size: int,
        seed: int | None,
        autoreset: bool,
        history: bool,
        threads: int = 1,
        reward: str = "win",
        on_illegal: str = "raise",
        skip_forced: bool = False,
    ) -> None:
        self.game_spec, self.skip_forced = spec, switch("skip_forced", skip_forced)
        self.size = size = whole_number("The batch's size", size, 1, MOST_GAMES)
        self.seed, self.autoreset = check_seed(seed), autoreset
        self.threads = whole_number("threads", threads, 1, MOST_THREADS)
        self.fields, self.players = spec.fields, spec.players
        self._per_point, self._referee = spec.per_point(reward), Referee(spec, on_illegal, "masks")
        self._roots = streams(self.seed)
        with refuse_too_large(spec, size, history):
            self.states = blank_states(size, spec.STATE)
            self._histories = blank_histories(spec, size) if history else NO_HISTORIES
            self._observations = np.zeros((size, spec.features), np.float32)
            self._masks = np.zeros((size, spec.actions), np.int8)
            self._rows, self._to_move, self._keys = np.arange(size), np.zeros(size, np.int64), np.zeros(size, np.int64)
            self._results = np.zeros((size, spec.players), np.float32), np.zeros(size, bool), np.zeros(size, bool)
            self.illegal_moves = np.zeros(size, bool)  # the rows whose latest action was replaced
        self._outputs = self._observations, self._masks, self._to_move, self._keys, *self._results

    def __getstate__(self) -> dict[str, Any]:
        """A copy may go another way, so agents meet its games as new ones."""
        return vars(self) | {"_asker": None, "_context": None}

    def __len__(self) -> int:
        return self.size

    @property
    def observations(self) -> Array:
        """float32, (games, `spec.features`)."""
        return self._observations

    @property
    def masks(self) -> Array:
        """bool, (games, `spec.actions`): the legal actions. A row is empty where the game is over."""
        return self._masks.view(bool)

    @property
    def to_move(self) -> Array:
        """The seat to move in each row, or -1 where the game is over."""
        return self._to_move

    @property
    def keys(self) -> Array:
        """int64, one a row: random bits for an agent's own use."""
        return self._keys

    @property
    def numbers(self) -> Array:
        """Each row's game number within the seed."""
        return self.states["number"].copy()

    @property
    def over(self) -> Array:
        """bool, one a row: whether its game has ended. With autoreset none has."""
        return self.states["status"] != PLAYING

    @property
    def scores(self) -> Array:
        """(games, players): the scores so far."""
        return self.states["scores"][:, : self.players].copy()

    @property
    def winners(self) -> Array:
        """(games, players): true for each seat that has won or shares the win."""
        return self.states["winners"][:, None] >> np.arange(self.players) & 1 == 1

    def step(self, actions: Any) -> tuple[Array, Array, Array]:
        """One move in each game; -1 leaves a game alone. Returns rewards (games, players), terminated, truncated."""
        threads = threads_for(self.size, self.threads, self._least_rows)
        chosen, self.illegal_moves = self._referee.rule(
            self.states, self._rows, as_actions(actions, self.size), kernels.LEAVE, threads
        )
        stride = self.size * self.autoreset
        arguments = self.states, self.game_spec.rulebook, chosen, self._roots, stride, self._per_point, *self._outputs
        histories = self._histories if self.skip_forced or len(self._histories) else None
        over_rows(kernels.step_games, self.size, threads, *arguments, histories, self.skip_forced)
        if self._asker or self._log:
            if self._log:
                self._log.add(chosen)
            self._retire(np.flatnonzero(self._results[1] | self._results[2]))
        return self._results

    def restart(self, where: Any = None, numbers: Any = None) -> None:
        """Starts new games in the rows that `where` marks or lists, or in all. By default each row takes its next."""
        rows = self._chosen_rows(where)
        if numbers is None:
            numbers = self.states["number"][rows] + self.size
        numbers = whole_numbers("numbers", numbers, LAST_NUMBER)
        if numbers.shape == (self.size,) and len(rows) < self.size:
            numbers = numbers[rows]
        if numbers.shape not in ((), rows.shape):
            raise BadInput(f"numbers needs one for each of the {len(rows)} restarted games, not shape {numbers.shape}.")
        rulebook = self.game_spec.rulebook
        kernels.start_games(self.states, rulebook, rows, self._roots, np.full(len(rows), numbers), True)
        if self.skip_forced or len(self._histories):
            kernels.open_games(self.states, rulebook, rows, self._histories, self.skip_forced)
        self._show(rows)
        self._retire(rows)

    def _show(self, rows: Array) -> None:
        self._to_move[rows] = seats = self.states["to_move"][rows].astype(np.int64)
        shown = self._observations, self._masks, self._keys
        kernels.show_games(self.states, self.game_spec.rulebook, rows, np.maximum(seats, 0), *shown)

    def _retire(self, rows: Array) -> None:
        """Notes that the batch has moved on, and that the games which were in `rows` are over."""
        if self._context is not None:
            self._context._expire()
            self._context = None
        if self._log:
            self._log.begin(self.states, self._histories, rows)
        if self._asker and len(rows):
            self._asker.forget(rows)

    def _chosen_rows(self, where: Any) -> Array:
        if where is None:
            return self._rows
        marks = np.asarray(where)
        if marks.dtype != bool:
            return whole_numbers("where", marks, self.size - 1).ravel()
        if marks.shape != (self.size,):
            raise BadInput(f"where must have shape ({self.size},), not {marks.shape}.")
        return self._rows[marks]

    def observe(self, seats: Any) -> Array:
        """New observations of every game, for one seat or for a seat a row."""
        chosen = whole_numbers("seats", seats, self.players - 1)
        if chosen.shape not in ((), (self.size,)):
            raise BadInput(f"seats must be one seat, or have shape ({self.size},), not {chosen.shape}.")
        shown = np.empty_like(self._observations), np.empty_like(self._masks), np.empty_like(self._keys)
        kernels.show_games(self.states, self.game_spec.rulebook, self._rows, np.full(self.size, chosen), *shown)
        return shown[0]

    def view(self, row: int, seat: int) -> View:
        """All that `seat` may know of the game in `row`, ready for JSON."""
        state = self.states[whole_number("row", row, 0, self.size - 1)]
        return self.game_spec.view(state, whole_number("seat", seat, 0, self.players - 1))

    def state(self) -> Array:
        """New global states, for a central critic: the observation of the seat to move, then every other hand."""
        return global_states(self.game_spec, self.states, self._to_move)

    def table(self, row: int) -> Table:
        """A copy of one game, with the same luck to come. It has no record."""
        row = whole_number("row", row, 0, self.size - 1)
        return Table._from_row(self.game_spec, self.seed, self.states, self._histories, row)

    def fork(self, rows: Any, seed: int | None = None, **keywords: Any) -> "Batch":
        """As `Context.fork`, for the seats to move. It keeps this batch's `reward` and `skip_forced` unless told."""
        own = {"reward": "points" if self._per_point else "win", "skip_forced": self.skip_forced}
        listed = whole_numbers("rows", rows, self.size - 1)
        return fork_games(self.game_spec, self.states, self._histories, listed, seed, **own | keywords)

    def _kept_histories(self) -> Array:
        if not len(self._histories):
            self._histories = blank_histories(self.game_spec, self.size)
            track_games(self.states, self.game_spec.rulebook, self._histories)
        return self._histories

    @property
    def histories(self) -> Array:
        """int16, (games, `spec.history_length`): a new array of each game's tokens, as the seat to move sees them."""
        return tokens_of(self.game_spec, self._kept_histories(), self._rows, self._to_move)

    def _own_asker(self) -> Asker:
        self._asker = self._asker or Asker(self.game_spec, self.size)
        return self._asker

    @property
    def context(self) -> Context:
        """The context of the seats to move. It is valid until the next `step` or `restart`."""
        if self._context is None:
            self._context = self._own_asker().context(self.states, self._kept_histories(), self._rows)
        return self._context

    def ask(self, agent: Any, where: Any = None) -> Array:
        """An agent's actions for the seats to move, ready for `step`. It is not asked about forced moves.

        With `where`, only the rows that it marks or lists get an action. The others, and finished games, get -1.
        An agent with a context is given one, and its `forget` is called as its games end.
        """
        spec, actions = self.game_spec, np.full(self.size, kernels.LEAVE)
        kernels.forced_actions(self.states, spec.rulebook, self._chosen_rows(where), actions)
        if len(rows := np.flatnonzero(actions == kernels.FREE)):
            asker = self._own_asker()
            if wants_context(agent):
                self._remind(agent, rows)
            shown = self._observations[rows], self._masks[rows], self._keys[rows]
            actions[rows] = asker.ask(agent, Choices(self.states, self._histories, rows, *shown))
        return actions

    def _remind(self, agent: Any, rows: Array) -> None:
        """Takes an agent through the earlier choices of the seats that are new to it."""
        asker = self._own_asker()
        self._log = self._log or ActionLog(self.game_spec, self.states, self._kept_histories())
        for row in rows[asker.is_new(agent, rows, self._to_move[rows])].tolist():
            asker.remind(agent, int(self._to_move[row]), self._log.positions(row, self.skip_forced), row)


def fork_games(spec: Spec, games: Array, histories: Array, rows: Array, seed: Any, **keywords: Any) -> Batch:
    """A batch of the games in `rows`, which are checked, each redrawn from the side of its seat to move."""
    if rows.ndim > 1 or not rows.size:
        raise BadInput(f"rows must be a list of at least one row, not shape {rows.shape}.")
    for name in keywords.keys() - _FORK_KEYWORDS:
        raise unknown("keyword of fork", name, _FORK_KEYWORDS)
    if isinstance(seed, int | np.integer) and -(2**63) <= seed < 0:  # an agent's key, half of which are negative
        seed = int(seed) + 2**64
    forks, rows = Batch.__new__(Batch), rows.ravel()
    forks._set_up(spec, len(rows), seed, autoreset=False, history=False, **keywords)
    kernels.fork_games(games, spec.rulebook, rows, streams(forks.seed, "forks"), forks.states)
    if len(histories):
        forks._histories = histories.take(rows, axis=0)
    forks._show(forks._rows)
    return forks
