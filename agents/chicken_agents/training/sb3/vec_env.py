"""The native vector environment under SB3's contract."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chicken_envs.compiled.jit import Array
from chicken_envs.envs.rendering import METADATA, Screen
from chicken_envs.envs.seats import Seats
from chicken_envs.errors import require

require("train", "stable_baselines3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402


def sb3_vec_env(game: str, num_envs: int, **keywords: Any) -> "SeatsVecEnv":
    """`num_envs` single-seat games for SB3. Takes `seed`, and the keywords of the Gymnasium environment."""
    return SeatsVecEnv(game, num_envs, **keywords)


class SeatsVecEnv(VecEnv):
    def __init__(
        self,
        game: str,
        num_envs: int,
        *,
        seed: int | None = None,
        render_mode: str | None = None,
        reveal: bool = False,
        **keywords: Any,
    ) -> None:
        self.seats = Seats(game, num_envs, **keywords)
        self.game_spec = spec = self.seats.spec
        self._screen, self.reveal, self.fields = Screen(render_mode), reveal, spec.fields
        self.render_mode = self._screen.mode
        super().__init__(self.seats.size, spec.observation_space, spec.action_space)
        self.metadata: dict[str, Any] = dict(METADATA)
        self._seed = seed
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        self._masks = np.zeros((self.num_envs, spec.actions), np.int8)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """One seed for all slots, which play its different games, so that neighbouring seeds share none."""
        self._seed = seed
        return [seed] * self.num_envs

    def set_opponent(self, opponent: Any) -> None:
        """Holds from each game's next episode."""
        self.seats.set_opponent(opponent)

    def reset(self) -> Array:
        self.seats.reset(self._seed, self._options[0].get("game"))
        self._seed = None
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return self.observe()

    def observe(self) -> Array:
        observations, self._masks = self.seats.show()
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        rewards, terminated, truncated, replaced = self.seats.step(self._actions)
        observations, ended = self.observe(), terminated | truncated
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [
            {"illegal_move": flag, "TimeLimit.truncated": False} for flag in replaced.tolist()
        ]
        if len(rows := np.flatnonzero(ended)):
            self._note_endings(rows, infos, observations, truncated)
            self._returns[rows] = self._lengths[rows] = 0
            self.seats.restart(rows)
            self.seats.show(rows, (observations, self._masks))
        return observations, rewards.astype(np.float32), ended, infos

    def _note_endings(self, rows: Array, infos: list[dict[str, Any]], observations: Array, truncated: Array) -> None:
        for row in rows.tolist():
            infos[row] |= {
                "terminal_observation": observations[row].copy(),
                "TimeLimit.truncated": bool(truncated[row]),
                "episode": {"r": float(self._returns[row]), "l": int(self._lengths[row])},
                "is_success": bool(self.seats.games["winners"][row] >> self.seats.seats[row] & 1),
            }

    def action_masks(self) -> Array:
        return self._masks.view(bool).copy()

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> Any:
        rows = list(self._get_indices(indices))
        if method_name == "action_masks":
            return self._masks.view(bool)[rows]  # SB3 stacks the result, and an array needs no list
        if method_name == "set_opponent":
            self.seats.set_opponent(*arguments, **keywords | {"rows": rows})
            return [None] * len(rows)
        if method_name == "render":
            return [self._frame(row) for row in rows]
        if method_name in ("action_name", "parse_action"):
            return [getattr(self.game_spec, method_name)(*arguments, **keywords)] * len(rows)
        raise AttributeError(f"These environments have no method {method_name!r}.")

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if attr_name == "seat":
            return self.seats.seats[list(self._get_indices(indices))].tolist()
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _frame(self, row: int) -> Any:
        return self._screen.show(self.seats.view(row, self.reveal), self.metadata["render_fps"])

    def get_images(self) -> list[Any]:
        return [self._frame(row) for row in range(self.num_envs)]

    def render(self, mode: str | None = None) -> Any:
        """Pictures are tiled. Text and the window show the first game."""
        return super().render(mode) if self.render_mode in (None, "rgb_array") else self._frame(0)

    def close(self) -> None:
        self._screen.close()
