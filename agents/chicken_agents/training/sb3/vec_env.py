"""The native vector environment under SB3's contract."""

import time
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from chicken_envs import BadInput, Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.compiled.rng import check_seed
from chicken_envs.envs.keywords import switch
from chicken_envs.envs.rendering import Screen, check_render_mode, new_metadata
from chicken_envs.envs.seats import Observations, Seats, row_of
from chicken_envs.envs.seeds import Seeds, is_list
from chicken_envs.envs.slots import HasSlots
from chicken_envs.envs.starts import Start, read_start
from chicken_envs.errors import require
from chicken_envs.options import suggest_keywords

require("train", "stable_baselines3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402

Info = dict[str, Any]


def sb3_vec_env(game: str | Spec, num_envs: int, **keywords: Any) -> "SeatsVecEnv":
    """`num_envs` single-seat games for SB3. Takes `seed`, and the keywords of the Gymnasium environment."""
    return SeatsVecEnv(game, num_envs, **keywords)


class SeatsVecEnv(HasSlots, VecEnv):
    """Many single-seat games as an SB3 `VecEnv`. A finished game restarts within the step.

    Args:
        game: A game's name, or a spec.
        num_envs: The number of games.
        seed: As for the method `seed`.
        render_mode: `"ansi"`, `"rgb_array"` or `"human"`.
        reveal: Whether renderings show every hand.
        keywords: The game's rule options, and the other keywords of `SingleSeatEnv`.

    Attributes:
        game_spec: The game and its rules.
        fields: Which slice of an observation holds what.
        metadata: The render modes, and a window's `render_fps`.
        seats: The games themselves, for subclasses.
    """

    _starts: Start | Mapping[int, Start] = Start()
    _began = 0.0

    def __init__(
        self,
        game: str | Spec,
        num_envs: int,
        *,
        seed: int | Sequence[int | None] | None = None,
        render_mode: str | None = None,
        reveal: bool = False,
        **keywords: Any,
    ) -> None:
        with suggest_keywords(SeatsVecEnv, Seats):
            self.seats = Seats(game, num_envs, **keywords)
        self.game_spec = spec = self.seats.spec
        self._screen, self.reveal, self.fields = Screen(), switch("reveal", reveal), spec.fields
        self.render_mode = check_render_mode(render_mode)
        super().__init__(self.seats.size, self.seats.observation_space(), spec.action_space)
        self.metadata: dict[str, Any] = new_metadata()
        self._seed: Any = None
        if seed is not None:
            self.seed(seed)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._masks, self._began = np.zeros((self.num_envs, spec.actions), np.int8), time.time()

    @property
    def _seats(self) -> Seats:  # type: ignore[override]
        return self.seats

    @property
    def state_space(self) -> Any:
        """The space of one row of `state()`, as SB3's other spaces are of one row."""
        return self.single_state_space

    def seed(self, seed: Any = None) -> Sequence[int | None]:
        """Sets the seed of the next `reset`, and returns each slot's.

        The slots share one seed and play its different games, so that neighbouring seeds have no game in common.
        With a list, each slot plays as a single environment with its seed would. None draws one, as SB3 does.
        """
        if is_list(seed):
            Seeds(self.num_envs).set(seed, self.seats.rows)  # refuses a bad list now
            self._seed = list(seed)
            return list(seed)
        self._seed = check_seed(super().seed()[0] if seed is None else seed)
        return [self._seed] * self.num_envs

    def set_options(self, options: Any = None) -> None:
        """Sets the options of the next `reset`: a list with each slot's own, or one dict for all.

        Given `{"game": n}` for all, slots that share a seed play games `n`, `n + 1`, ...
        """
        if not is_list(options):
            self._starts = read_start(self.game_spec, options)
        elif len(options) != self.num_envs:
            raise BadInput(f"A list of options needs one for each slot: {self.num_envs}, not {len(options)}.")
        else:
            self._starts = {row: read_start(self.game_spec, own) for row, own in enumerate(options) if own}

    def reset(self) -> Observations:
        """Starts a new game in every slot. Their infos go to `reset_infos`."""
        self.seats.reset(self._seed, self._starts)
        self._seed, self._starts = None, Start()
        return self._begin(self.seats.rows)

    def _reset_slot(self, row: int, *, seed: int | None = None, options: Any = None) -> tuple[Observations, Info]:
        seeds = [seed if other == row else None for other in range(self.num_envs)]
        rows = self.seats.started().rows[row : row + 1]
        self.seats.reset(seeds, {row: read_start(self.game_spec, options)} if options else {}, rows)
        earlier, observation = self.reset_infos[row], row_of(self._begin(rows), row)
        info, self.reset_infos[row] = self.reset_infos[row], earlier  # as under DummyVecEnv
        return observation, info

    def _begin(self, rows: Array, shown: tuple[Observations, Array] | None = None) -> Observations:
        """Notes that `rows` have new games. Returns all observations, which are `shown` with those rows updated."""
        self._returns[rows] = self._lengths[rows] = 0
        observations, self._masks = self.seats.show(rows, shown) if shown else self.seats.show()
        for row, mask, seat in zip(rows.tolist(), self._masks[rows], self.seats.seats[rows].tolist(), strict=True):
            self.reset_infos[row] = {"action_mask": mask, "illegal_move": False, "seat": seat}
        if self.render_mode == "human" and rows[0] == 0:
            self.render()
        return observations

    def observe(self) -> Observations:
        """The observations of the games as they stand."""
        observations, self._masks = self.seats.started().show()
        return observations

    def step_async(self, actions: Array) -> None:
        """Keeps the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> tuple[Observations, Array, Array, list[Info]]:
        """Makes each learner's move, and plays on until its next. Returns observations, rewards, dones and infos."""
        rewards, terminated, truncated, replaced = self.seats.started().step(self._actions)
        observations, ended = self.observe(), terminated | truncated
        if self.render_mode == "human":
            self.render()
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [
            {"action_mask": mask, "illegal_move": flag, "seat": seat, "TimeLimit.truncated": False}
            for mask, flag, seat in zip(self._masks.copy(), replaced.tolist(), self.seats.seats.tolist(), strict=False)
        ]
        if len(rows := ended.nonzero()[0]):
            self._note_endings(rows, infos, observations, truncated & ~terminated)
            self.seats.restart(rows)
            self._begin(rows, (observations, self._masks))
        return observations, rewards.astype(np.float32), ended, infos

    def _note_endings(self, rows: Array, infos: list[Info], observations: Observations, truncated: Array) -> None:
        seconds, has_won = (
            round(time.time() - self._began, 6),
            (self.seats.games["winners"][rows] >> self.seats.seats[rows]) & 1,
        )
        ends = rows, truncated[rows], self._returns[rows], self._lengths[rows], has_won == 1
        for row, is_truncated, total, length, is_success in zip(*(each.tolist() for each in ends), strict=True):
            infos[row] |= {
                "terminal_observation": row_of(observations, row),
                "TimeLimit.truncated": is_truncated,
                "episode": {"r": total, "l": length, "t": seconds},
                "is_success": is_success,
            }

    def action_masks(self) -> Array:
        """bool, (games, actions): each learner's legal actions."""
        return self._masks.view(bool).copy()

    def _rows(self, indices: Any) -> list[int]:
        rows = range(self.num_envs)
        return (
            list(rows)
            if indices is None
            else [rows[row] for row in ([indices] if isinstance(indices, int | np.integer) else indices)]
        )

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> Any:
        """Calls a method of the single environment, such as `view` or `set_opponent`, for all slots or for some."""
        if method_name == "action_masks" and not (arguments or keywords):  # SB3 stacks them, so no list is needed
            return self.action_masks() if indices is None else self._masks.view(bool)[self._rows(indices)]
        rows = self._rows(indices)
        if method_name == "set_opponent":  # which then loads the agent once
            self.seats.set_opponent(*arguments, **keywords | {"rows": rows})
            return [None] * len(rows)
        if method_name == "reset":
            return [self._reset_slot(row, *arguments, **keywords) for row in rows]
        return [getattr(self._slot(row), method_name)(*arguments, **keywords) for row in rows]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """An attribute of the single environment, such as `seat` or `opponent`, for all slots or for some."""
        if attr_name == "seat":  # known before the first reset too
            return [int(self.seats.seats[row]) for row in self._rows(indices)]
        return [getattr(self._slot(row), attr_name) for row in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Sets an attribute, such as `opponent`, for all slots or for some. Rules and other keywords are refused."""
        self._set_in_rows(attr_name, value, self._rows(indices))

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        """All False: the slots have no wrappers."""
        return [False for _ in self._rows(indices)]

    def get_images(self) -> list[Any]:
        """A picture of each game, where `render_mode` is `"rgb_array"`."""
        if self.render_mode != "rgb_array":
            warnings.warn(f"get_images() needs render_mode='rgb_array', not {self.render_mode!r}.", stacklevel=2)
            return [None] * self.num_envs
        return list(self.env_method("render"))

    def render(self, mode: str | None = None) -> Any:
        """Pictures are tiled. Text and the window show the first game."""
        if self.render_mode in ("ansi", "human") and mode in (None, self.render_mode):
            return self._slot(0).render()
        return super().render(mode)

    def close(self) -> None:
        """Closes the window, and ends the games for opponents with memory."""
        self._screen.close()
        self.seats.close()
