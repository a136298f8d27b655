"""The Gymnasium environment: one learner's seat in one game."""

import copy
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.keywords import switch
from chicken_envs.envs.rendering import Screen, check_render_mode, new_metadata, notebook_picture
from chicken_envs.envs.seats import Observations, Seats, row_of
from chicken_envs.envs.seeds import own_seed
from chicken_envs.envs.starts import read_start
from chicken_envs.games import Spec, View
from chicken_envs.options import suggest_keywords


class OneSeat:
    """What can be asked of one learner's seat: in the Gymnasium environment, or in one row of a vector.

    Attributes:
        game_spec: The game and its rules.
        metadata: The render modes, and a window's `render_fps`.
        render_mode: What `render` gives.
        reveal: Whether renderings show every hand.
    """

    game_spec: Spec
    metadata: dict[str, Any]
    render_mode: str | None
    reveal: bool
    _seats: Seats
    _screen: Screen
    _row = 0
    _has_ended = False

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return int(self._seats.started().seats[self._row])

    @property
    def opponent(self) -> Any:
        """The opponent of the next episode, as it was given. Setting it calls `set_opponent`."""
        return self._seats.rivals.chosen(self._row)

    @opponent.setter
    def opponent(self, opponent: Any) -> None:
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Any) -> None:
        """Changes the opponent from the next episode on. It takes what the keyword `opponent` does."""
        self._seats.set_opponent(opponent, [self._row])

    def _shown(self) -> tuple[Observations, Array]:
        observations, masks = self._seats.started().show(self._seats.rows[self._row : self._row + 1])
        return row_of(observations, self._row), masks[self._row].copy()

    def action_masks(self) -> Array:
        """The learner's legal actions as bools, under the name that MaskablePPO looks for."""
        return self._shown()[1].view(bool)

    def action_name(self, action: int) -> str:
        """An action in the notation of records, such as `keep 1 5` or `play 6-3`."""
        return self.game_spec.action_name(action)

    def parse_action(self, text: str) -> int:
        """The inverse of `action_name`."""
        return self.game_spec.parse_action(text)

    def view(self) -> View:
        """All that the learner may know, ready for JSON."""
        return self._seats.started().view(self._row)

    @cached_property
    def state_space(self) -> spaces.Box:
        """The space of `state()`. `game_spec.state_fields` says which slice holds what."""
        return self.game_spec.state_space

    def state(self) -> Array:
        """The global state, for a central critic: the learner's observation, then every other hand."""
        return np.asarray(self._seats.started().state(slice(self._row, self._row + 1))[0])

    def fork(self, seed: int | None = None) -> "SingleSeatEnv":
        """A copy in which all that the learner cannot know is drawn anew, for a search of your own.

        It plays against the same agents. One with memory meets it as a new game, which starts at this point.
        """
        seed, twin = check_seed(seed), SingleSeatEnv.__new__(SingleSeatEnv)
        mode = None if self.render_mode == "human" else self.render_mode
        twin._set_up(self._seats.started().fork(self._row, seed), mode, self.reveal)
        twin.metadata["render_fps"], twin._has_ended = self.metadata["render_fps"], self._has_ended
        gymnasium.Env.reset(twin, seed=seed)
        twin.action_space.seed(seed)
        return twin

    def render(self) -> Any:
        """The learner's view as text or a picture, or in a window, as `render_mode` says."""
        view = self._seats.started().view(self._row, self.reveal)
        return self._screen.show(view, self.render_mode, self.metadata["render_fps"])


class SingleSeatEnv(OneSeat, gymnasium.Env):
    """One learner's seat as a Gymnasium `Env`. The other seats are played inside `reset` and `step`.

    >>> import gymnasium
    >>> env = gymnasium.make("chicken_envs:ChickenDice-v0", opponent="novice", seat=0)
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step(env.action_space.sample(info["action_mask"]))

    Args:
        game: A game's name, or a spec.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        reveal: Whether renderings show every hand.
        keywords: The game's rule options, and those below.

    Keyword Args:
        opponent (Any): An agent or its name, or a list with one for each seat after the learner's.
        seat (int | None): The learner's seat. By default one is drawn for each episode.
        skip_forced (bool): Whether the learner's move is made for it where only one is legal. By default it is.
        reward (str): `"win"` or `"points"`.
        on_illegal (str): `"substitute"` makes a random legal move in its place, and `"raise"` refuses it.
        history (bool): Whether an observation is a dict of `"observation"` and `"history"`, the public events.
        max_episode_steps (int | None): Truncates an episode on this step.

    Attributes:
        game_spec: The game and its rules.
        fields: Which slice of an observation holds what.
        metadata: The render modes, and a window's `render_fps`.
    """

    metadata = new_metadata()

    def __init__(
        self, game: str | Spec, *, render_mode: str | None = None, reveal: bool = False, **keywords: Any
    ) -> None:
        with suggest_keywords(SingleSeatEnv, Seats):
            self._set_up(Seats(game, 1, **keywords), check_render_mode(render_mode), switch("reveal", reveal))

    def _set_up(self, seats: Seats, render_mode: str | None, reveal: bool) -> None:
        self._seats, self.game_spec, self.fields = seats, seats.spec, seats.spec.fields
        self.observation_space, self.action_space = seats.observation_space(), seats.spec.action_space
        self._screen, self.render_mode, self.reveal = Screen(), render_mode, reveal
        self.metadata = copy.deepcopy(self.metadata)

    @property
    def np_random(self) -> np.random.Generator:
        """Gymnasium's generator. If you set one, the next `reset` without a seed draws its seed from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._seats.seeds.is_set = generator, -1, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Starts game 0 of `seed`, or without one the next game. Returns the first observation and its info.

        Args:
            seed: Picks the games from here on.
            options: `"game"` picks a game by its number. `"position"` starts dice from a position. `"record"` goes
                on with a recorded game, after `"move"` moves or after all. With either of those, a learner with no
                fixed `seat` takes the seat to move.
        """
        seats, seed = self._seats, None if seed is None else check_seed(seed)
        if seed is None and not seats.seeds.is_set:
            seats.seeds.set(own_seed(self), seats.rows)
        seats.reset(seed, read_start(self.game_spec, options))
        super().reset(seed=seed)
        self._has_ended = False
        return self._report(False)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        """Makes the learner's move, and plays on until its next. The info has `action_mask`, `illegal_move`, `seat`."""
        seats = self._seats.started()
        if self._has_ended:
            raise ResetNeeded("The episode has ended: call reset().")
        rewards, terminated, truncated, replaced = seats.step(np.array([self.game_spec.check_action(action)]))
        self._has_ended = bool(terminated[0] or truncated[0])
        observation, info = self._report(bool(replaced[0]))
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def _report(self, replaced: bool) -> tuple[Observations, dict[str, Any]]:
        observations, masks = self._seats.show()
        if self.render_mode == "human":
            self.render()
        return row_of(observations, 0), {"action_mask": masks[0], "illegal_move": replaced, "seat": self.seat}

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self._seats.view(0, self.reveal)) if self._seats.has_started else None

    def close(self) -> None:
        """Closes the window, and ends the game for opponents with memory."""
        self._screen.close()
        self._seats.close()
