"""Games seen from one learner's seat, with the other seats played by agents.

The Gymnasium environment, the vector environment and the SB3 VecEnv are thin shells around this.
"""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from chicken_envs.agents import Agent
from chicken_envs.arrays import refuse_too_large
from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import streams
from chicken_envs.envs.actions import Referee, as_actions
from chicken_envs.envs.batch import MOST_GAMES
from chicken_envs.envs.keywords import step_limit, switch
from chicken_envs.envs.rivals import Rivals
from chicken_envs.envs.seat_kernels import (
    DRAWN,
    deal_in,
    pay_learners,
    seat_for,
    show_learners,
    show_tokens,
    take_actions,
)
from chicken_envs.envs.seeds import Seeds
from chicken_envs.envs.starts import Start, plan_starts
from chicken_envs.games import Spec, View, game_spec
from chicken_envs.games.history import blank_histories, track_games
from chicken_envs.games.interface import blank_states
from chicken_envs.games.kernels import LEAVE, fork_game
from chicken_envs.options import whole_number
from chicken_envs.table import Table, global_states, illegal_move

Observations = Any  # an array with a row a game; with `history`, a dict of two such arrays


class Seats:
    """`size` games, each waiting for its learner's move or over. `SingleSeatEnv` describes the keywords."""

    def __init__(
        self,
        game: str | Spec,
        size: int,
        *,
        opponent: Any = "heuristic",
        seat: int | None = None,
        skip_forced: bool = True,
        reward: str = "win",
        on_illegal: str = "substitute",
        history: bool = False,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self.spec = spec = game_spec(game, **options)
        self.size = size = whole_number("num_envs", size, 1, MOST_GAMES)
        self._seat = DRAWN if seat is None else whole_number("seat", seat, 0, spec.players - 1)
        self._skip_forced, self._per_point = switch("skip_forced", skip_forced), spec.per_point(reward)
        self._referee = Referee(spec, on_illegal, 'action_masks() or info["action_mask"]')
        self.shows_history, self.has_started = switch("history", history), False
        self._most_steps = step_limit("max_episode_steps", max_episode_steps)
        with refuse_too_large(spec, size, self.shows_history):
            self.games = blank_states(size, spec.STATE)
            self.histories = blank_histories(spec, size) if self.shows_history else None
            self.rows, self.seats, self._steps = np.arange(size), np.zeros(size, np.int64), np.zeros(size, np.int64)
            self.seeds, self.rivals = Seeds(size), Rivals(spec, size)
        self.set_opponent(opponent)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "seeds" not in state:  # pickled by the first release
            self.seeds, self.rivals = Seeds(self.size), Rivals(self.spec, self.size)
            self.seeds.is_set, self.seeds.roots = state["is_seeded"], state["_roots"]
            self.seeds.next_numbers, self.seeds.strides[:] = state["next_numbers"], state["_stride"]
            self.rivals.restore(state["lineups"], state["lineup_of"], state["next_lineup"])
            self.shows_history, self.histories, self._most_steps = False, None, None

    @property
    def next_numbers(self) -> Array:
        """The number of each row's next game."""
        return self.seeds.next_numbers

    @property
    def lineups(self) -> dict[int, list[Agent]]:
        """The rivals that are in play or next to play, by the numbers that `set_opponent` returned."""
        return self.rivals.lineups

    @property
    def lineup_of(self) -> Array:
        """The number of the lineup that plays in each row."""
        return self.rivals.lineup_of

    def observation_space(self) -> spaces.Space[Any]:
        """A new space for one row's observation."""
        if self.shows_history:
            return spaces.Dict(observation=self.spec.observation_space, history=self.spec.history_space)
        return self.spec.observation_space

    def started(self) -> "Seats":
        """These seats, if there are games in them."""
        if not self.has_started:
            raise ResetNeeded("There is no game in play: call reset() first.")
        return self

    def set_opponent(self, opponent: Any, rows: Any = slice(None)) -> int:
        """Sets the rivals of each row's next episode. Returns the number of this lineup."""
        number = self.rivals.choose(opponent, rows)
        if not self.has_started:
            self.rivals.sit_down(self.rows[rows])
        if self.rivals.want_context and self.histories is None:
            self.histories = blank_histories(self.spec, self.size)
            track_games(self.games, self.spec.rulebook, self.histories)
        return number

    def reset(self, seed: Any, start: Start | Mapping[int, Start], rows: Array | None = None) -> None:
        """Starts episodes in `rows`, all from one `start` or some each from its own. A refusal changes nothing."""
        rows, seeds = self.rows if rows is None else rows, self.seeds.copy()
        tables = plan_starts(self.spec, start, rows, seeds, seeds.set(seed, rows))
        self.seeds = seeds
        self._deal(np.setdiff1d(rows, list(tables)) if tables else rows)
        self.has_started = False  # for good, if a rival fails as it is reminded of a game
        for row, (table, is_under_way) in tables.items():
            self._take_over(row, table, is_under_way)
        self._play(rows, np.full(len(rows), LEAVE))

    def restart(self, rows: Array) -> None:
        """Starts the next games in `rows`."""
        self._deal(rows)
        self._play(rows, np.full(len(rows), LEAVE))

    def _deal(self, rows: Array) -> None:
        self._begin(rows)
        seeds = self.seeds.roots, self.seeds.next_numbers, self.seeds.strides
        deal_in(self.games, self.spec.rulebook, rows, *seeds, self._seat, self.seats, self.histories)

    def _begin(self, rows: Array) -> None:
        self.rivals.sit_down(rows)
        if self._most_steps:
            self._steps[rows] = 0

    def _take_over(self, row: int, table: Table, is_under_way: bool) -> None:
        """Puts a table's game in a row. In a game under way, a learner with no fixed seat takes the one to move."""
        self._begin(self.rows[row : row + 1])
        self.games[row] = table.state
        if self.histories is not None:
            self.histories[row] = table.histories[0]
        mover = table.to_move if is_under_way and self._seat == DRAWN else None
        self.seats[row] = seat_for(table.games, self.spec.rulebook, self._seat) if mover is None else mover
        self.rivals.remind(row, int(self.seats[row]), table)

    def step(self, actions: Any, restarting: Array | None = None) -> tuple[Array, Array, Array, Array]:
        """Plays the learner's actions and then the rivals'. Returns rewards, terminated, truncated and replaced.

        Games that are over ignore their actions. So do the rows that `restarting` marks, which begin new episodes.
        """
        given, size, rulebook = as_actions(actions, self.size), self.size, self.spec.rulebook
        chosen, replaced = np.empty(size, np.int64), np.empty(size, bool)
        restarting = np.zeros(size, bool) if restarting is None else restarting
        if (
            row := take_actions(self.games, rulebook, given, restarting, self._referee.substitutes, chosen, replaced)
        ) >= 0:
            raise illegal_move(self.spec, self.games[row : row + 1], int(given[row]), f"Row {row}: " * (size > 1))
        self._referee.warn_once(replaced)
        if len(rows := restarting.nonzero()[0]):
            self._deal(rows)
        self._play(self.rows, chosen)
        rewards, terminated, truncated = np.zeros(size), np.zeros(size, bool), np.zeros(size, bool)
        pay_learners(self.games, rulebook, chosen, self.seats, self._per_point, rewards, terminated, truncated)
        if self._most_steps:
            self._steps += ~restarting
            truncated |= self._steps >= self._most_steps
        if self.rivals.want_context:
            self.rivals.forget(np.flatnonzero(terminated | truncated))
        return rewards, terminated, truncated, replaced

    def _play(self, rows: Array, actions: Array) -> None:
        self.has_started = True
        try:
            self.rivals.play(self.games, self.histories, rows, actions, self.seats, self._skip_forced)
        except BaseException:
            self.has_started = False  # some games have stopped at a rival's turn
            raise

    def show(
        self, rows: Array | None = None, into: tuple[Observations, Array] | None = None
    ) -> tuple[Observations, Array]:
        """The learner's observations and masks, as new arrays unless `into` gives some whose `rows` to update."""
        rows, (shown, masks) = self.rows if rows is None else rows, into or self._blank()
        vectors = shown["observation"] if self.shows_history else shown
        show_learners(self.games, self.spec.rulebook, rows, self.seats, vectors, masks)
        if self.shows_history and self.histories is not None:
            show_tokens(self.histories, rows, self.seats, shown["history"])
        return shown, masks

    def _blank(self) -> tuple[Observations, Array]:
        size, spec = self.size, self.spec
        vectors, masks = np.empty((size, spec.features), np.float32), np.empty((size, spec.actions), np.int8)
        if self.shows_history:
            return {"observation": vectors, "history": np.empty((size, spec.history_length), np.int16)}, masks
        return vectors, masks

    def state(self, rows: slice = slice(None)) -> Array:
        """Global states, each from its learner's side."""
        return global_states(self.spec, self.games[rows], self.seats[rows])

    def view(self, row: int, reveal: bool = False) -> View:
        """All that a row's learner may know. `reveal` adds what is hidden."""
        view = self.spec.view(self.games[row], int(self.seats[row]))
        return view | self.spec.revealed(self.games[row]) if reveal else view

    def fork(self, row: int, seed: int) -> "Seats":
        """One row's game, with all that its learner cannot know drawn anew. Its rivals meet it as a new game."""
        twin, one = copy.copy(self), slice(row, row + 1)
        twin.size, twin.rows, twin._referee = 1, np.arange(1), copy.copy(self._referee)
        twin.games, twin.seats = self.games[one].copy(), self.seats[one].copy()
        twin.histories = None if self.histories is None else self.histories[one].copy()
        twin._steps = self._steps[one].copy() if self._most_steps else np.zeros(1, np.int64)
        twin.seeds, twin.rivals = Seeds(1), self.rivals.of_row(row)
        twin.seeds.set(seed, twin.rows)
        twin.seeds.next_numbers += 1  # the fork counts as game 0
        fork_game(twin.games, self.spec.rulebook, int(self.seats[row]), streams(seed, "forks"))
        return twin

    def close(self) -> None:
        """Ends the games for rivals with memory, who cannot go on with them afterwards."""
        self.has_started &= not self.rivals.want_context
        self.rivals.forget(self.rows)


def row_of(observations: Observations, row: int) -> Observations:
    """A copy of one row's observation."""
    if isinstance(observations, dict):
        return {key: part[row].copy() for key, part in observations.items()}
    return observations[row].copy()
