"""The native Gymnasium vector environment: one learner's seat in many games."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from chicken_envs.arrays import refuse_too_large
from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.keywords import switch
from chicken_envs.envs.rendering import Screen, check_render_mode, new_metadata
from chicken_envs.envs.seats import Observations, Seats, row_of
from chicken_envs.envs.seeds import is_list, own_seed
from chicken_envs.envs.slots import HasSlots
from chicken_envs.envs.starts import read_start
from chicken_envs.errors import BadInput, unknown
from chicken_envs.games import Spec
from chicken_envs.options import suggest_keywords

Info = dict[str, Any]


class SingleSeatVectorEnv(HasSlots, VectorEnv):
    """Many single-seat games as a Gymnasium `VectorEnv`, which all step in compiled code.

    >>> import gymnasium
    >>> envs = gymnasium.make_vec("chicken_envs:Chickenfoot-v0", 64, opponent="novice")
    >>> observations, info = envs.reset(seed=0)
    >>> observations, rewards, terminated, truncated, info = envs.step(info["action_mask"].argmax(axis=1))

    Args:
        game: A game's name, or a spec.
        num_envs: The number of games.
        autoreset_mode: Any of Gymnasium's three modes, or its name.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        reveal: Whether renderings show every hand.
        disable_env_checker: As for `gymnasium.make`. This vector has no checker, so False is refused.
        keywords: The game's rule options, and the other keywords of `SingleSeatEnv`.

    Attributes:
        game_spec: The game and its rules.
        fields: Which slice of an observation holds what.
        observation_space: `single_observation_space`, with a row for each game.
        action_space: `single_action_space`, with an action for each game.
        metadata: The `autoreset_mode`, the render modes, and a window's `render_fps`.
    """

    def __init__(
        self,
        game: str | Spec,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        reveal: bool = False,
        disable_env_checker: bool | None = None,
        **keywords: Any,
    ) -> None:
        if disable_env_checker is False:
            raise BadInput('Gymnasium\'s checker wraps single environments: add vectorization_mode="sync" to have it.')
        with suggest_keywords(SingleSeatVectorEnv, Seats):
            self._seats = seats = Seats(game, num_envs, **keywords)
        self.game_spec = spec = seats.spec
        self.num_envs, self.fields, self.reveal = seats.size, spec.fields, switch("reveal", reveal)
        self.autoreset_mode = _mode(autoreset_mode)
        self.metadata = new_metadata(autoreset_mode=self.autoreset_mode)
        self.single_observation_space, self.single_action_space = seats.observation_space(), spec.action_space
        with refuse_too_large(spec, seats.size, seats.shows_history):
            self.observation_space = batch_space(self.single_observation_space, self.num_envs)
            self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._screen, self.render_mode = Screen(), check_render_mode(render_mode)
        self._ended = np.zeros(self.num_envs, bool)

    @cached_property
    def state_space(self) -> spaces.Space[Any]:
        """The space of `state()`."""
        return batch_space(self.single_state_space, self.num_envs)

    @property
    def np_random(self) -> np.random.Generator:
        """Gymnasium's generator. If you set one, the next `reset` without a seed draws its seed from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, generator: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._seats.seeds.is_set = generator, -1, False

    @property
    def np_random_seed(self) -> Any:
        """The seed that the rows share, or a tuple of each row's after a list of seeds. `reset` takes either."""
        seeds = self._seats.seeds
        has_own = seeds.is_set and seeds.seeds[0] is not None and (seeds.strides < self.num_envs).any()
        return tuple(seeds.seeds) if has_own else super().np_random_seed

    def _has_ended(self, row: int) -> bool:
        return bool(self._ended[row])

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Starts new games. Returns the observations and info of all rows.

        Args:
            seed: One seed, whose games the rows take in turn; or a list, with which each row plays as a single
                environment would. A row whose seed is None goes on with its next game.
            options: Those of `SingleSeatEnv.reset`, and `"reset_mask"`, which marks the only rows to restart.
        """
        seats, start = self._seats, read_start(self.game_spec, options, also=("reset_mask",))
        rows, seed = self._marked_rows(options), seed if seed is None or is_list(seed) else check_seed(seed)
        if seed is None and not seats.seeds.is_set:
            seats.seeds.set(own_seed(self), seats.rows)
        seats.reset(seed, start, rows)
        if seed is not None and (not is_list(seed) or self.num_envs == 1):
            super().reset(seed=seats.seeds.seeds[0] if is_list(seed) else seed)
        self._ended[rows] = False
        observations, masks = seats.show()
        return observations, self._info(masks, np.zeros(self.num_envs, bool))

    def _marked_rows(self, options: Mapping[str, Any] | None) -> Array:
        rows = self._seats.rows
        if options is None or "reset_mask" not in options:
            return rows
        marks = np.asarray(options["reset_mask"])
        if marks.shape != rows.shape or marks.dtype != bool:
            raise BadInput(f"reset_mask must be bools in shape {rows.shape}, not {marks.dtype} in {marks.shape}.")
        return np.asarray((self._seats if marks.all() else self._seats.started()).rows[marks])

    def step(self, actions: Any) -> tuple[Observations, Array, Array, Array, Info]:
        """Makes each learner's move, and plays on until its next. A row that is about to restart ignores its action."""
        seats = self._seats.started()
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded(f'Game {self._ended.argmax()} has ended: call reset(options={{"reset_mask": ended}}).')
        rewards, terminated, truncated, replaced = seats.step(actions, self._ended)
        ended, shown, final = terminated | truncated, seats.show(), {}
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            self._ended = ended
        elif len(rows := ended.nonzero()[0]):
            final = self._final(ended, *shown, replaced)
            seats.restart(rows)
            seats.show(rows, shown)
            replaced[rows] = False
        return shown[0], rewards, terminated, truncated, self._info(shown[1], replaced) | final

    def _final(self, ended: Array, observations: Observations, masks: Array, replaced: Array) -> Info:
        final, last_masks = np.full(self.num_envs, None, object), np.zeros_like(masks)
        for row in np.flatnonzero(ended).tolist():
            final[row], last_masks[row] = row_of(observations, row), masks[row]
        values = {"action_mask": last_masks, "illegal_move": replaced & ended, "seat": self._seats.seats * ended}
        return _marked({"final_obs": final, "final_info": _marked(values, ended)}, ended)

    def _info(self, masks: Array, replaced: Array) -> Info:
        if self.render_mode == "human":
            self.render()
        everywhere = self._everywhere
        return {
            "action_mask": masks,
            "illegal_move": replaced,
            "seat": self._seats.seats.copy(),
            "_action_mask": everywhere.copy(),
            "_illegal_move": everywhere.copy(),
            "_seat": everywhere.copy(),
        }

    @cached_property
    def _everywhere(self) -> Array:
        return np.ones(self.num_envs, bool)

    def action_masks(self) -> Array:
        """bool, (games, actions): each learner's legal actions."""
        return self._seats.started().show()[1].view(bool)

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """Calls a method of the single environment, such as `view`, for each game; or reads an attribute."""
        if name == "set_opponent":  # which then loads the agent once
            self.set_opponent(*arguments, **keywords)
            return (None,) * self.num_envs
        found = [getattr(self._slot(row), name) for row in range(self.num_envs)]
        return tuple(each(*arguments, **keywords) if callable(each) else each for each in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """An attribute of the single environment, such as `seat` or `opponent`, for each game."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Sets an attribute, such as `opponent`, to one value, or to a list's or tuple's value for each game."""
        if not isinstance(values, list | tuple):
            self._set_in_rows(name, values, range(self.num_envs))
        elif len(values) != self.num_envs:
            raise BadInput(f"A list of values needs one for each game: {self.num_envs}, not {len(values)}.")
        else:
            for row, value in enumerate(values):
                self._set_in_rows(name, value, [row])

    def render(self) -> Any:
        """A frame for each game. A window shows the first game only."""
        if self.render_mode in ("ansi", "rgb_array"):
            return self.call("render")
        return self._slot(0).render()

    def close_extras(self, **keywords: Any) -> None:
        """Closes the window, and ends the games for opponents with memory."""
        if hasattr(self, "_screen"):  # a refused option leaves the environment half made
            self._screen.close()
            self._seats.close()


def _marked(values: Info, present: Array) -> Info:
    """Gymnasium pairs each key of a batched info with `_key`, which says where it is present."""
    return values | {f"_{key}": present.copy() for key in values}


def _mode(given: AutoresetMode | str) -> AutoresetMode:
    word = given.lower().replace("_", "").replace("-", "") if isinstance(given, str) else None
    for mode in AutoresetMode:
        if given is mode or word == mode.value.lower():
            return mode
    raise unknown("autoreset_mode", given, [mode.value for mode in AutoresetMode])
