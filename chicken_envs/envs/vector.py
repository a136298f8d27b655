"""The native Gymnasium vector environment: one learner's seat in many games."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from chicken_envs.compiled import Array
from chicken_envs.envs.rendering import METADATA, Screen
from chicken_envs.envs.seats import Seats
from chicken_envs.errors import BadInput, unknown

Info = dict[str, Any]


class SingleSeatVectorEnv(VectorEnv):
    """Takes the keywords of `Seats`, and any of Gymnasium's autoreset modes."""

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        reveal: bool = False,
        **keywords: Any,
    ) -> None:
        self._seats = Seats(game, num_envs, **keywords)
        self.game_spec = spec = self._seats.spec
        self.num_envs, self.fields, self.reveal = self._seats.size, spec.fields, reveal
        self.autoreset_mode = _mode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = spec.observation_space, spec.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._screen = Screen(render_mode)
        self.render_mode = self._screen.mode
        self._ended = np.zeros(self.num_envs, bool)

    def _started(self) -> Seats:
        if not self._seats.has_started:
            raise ResetNeeded("There are no games in play: call reset() first.")
        return self._seats

    def set_opponent(self, opponent: Any) -> None:
        """Holds from each game's next episode."""
        self._seats.set_opponent(opponent)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        """Starts all games, or those that `options["reset_mask"]` marks. `seed` is one seed, or one a game."""
        options, rows = options or {}, self._seats.rows
        if "reset_mask" in options:
            marks = np.asarray(options["reset_mask"])
            if marks.shape != rows.shape or marks.dtype != bool:
                raise BadInput(f"reset_mask must be bools in shape {rows.shape}, not {marks.dtype} in {marks.shape}.")
            rows = self._started().rows[marks]
        self._seats.reset(seed, options.get("game"), rows)
        if isinstance(seed, int):
            super().reset(seed=seed)
        self._ended[rows] = False
        observations, masks = self._seats.show()
        return observations, self._info(masks, np.zeros(self.num_envs, bool))

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        seats, restarting = self._started(), self._ended.nonzero()[0]
        if len(restarting) and self.autoreset_mode == AutoresetMode.DISABLED:
            raise ResetNeeded(f'Game {restarting[0]} has ended: call reset(options={{"reset_mask": ended}}).')
        rewards, terminated, truncated, replaced = seats.step(actions, restarting)
        ended, shown, final = terminated | truncated, seats.show(), {}
        if self.autoreset_mode != AutoresetMode.SAME_STEP:
            self._ended = ended
        elif ended.any():
            final = self._final(ended, *shown, replaced)
            seats.restart(seats.rows[ended])
            seats.show(seats.rows[ended], shown)
        return shown[0], rewards, terminated, truncated, self._info(shown[1], replaced) | final

    def _final(self, ended: Array, observations: Array, masks: Array, replaced: Array) -> Info:
        final = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended):
            final[row] = observations[row].copy()
        values = {"action_mask": masks * ended[:, None], "illegal_move": replaced & ended}
        info = _marked(values | {"seat": self._seats.seats * ended}, ended)
        return _marked({"final_obs": final, "final_info": info}, ended)

    def _info(self, masks: Array, replaced: Array) -> Info:
        if self.render_mode == "human":
            self.render()
        values = {"action_mask": masks, "illegal_move": replaced, "seat": self._seats.seats.copy()}
        return _marked(values, np.ones(self.num_envs, bool))

    def action_masks(self) -> Array:
        return self._started().show()[1].view(bool)

    def render(self) -> Any:
        """A frame for each game. A window shows the first game only."""
        seats, count = self._started(), self.num_envs if self.render_mode in ("ansi", "rgb_array") else 1
        frames = [self._screen.show(seats.view(row, self.reveal), self.metadata["render_fps"]) for row in range(count)]
        return None if frames[0] is None else tuple(frames)

    def close_extras(self, **keywords: Any) -> None:
        if hasattr(self, "_screen"):  # a refused option leaves the environment half made
            self._screen.close()


def _marked(values: Info, present: Array) -> Info:
    """Gymnasium pairs each key of a batched info with `_key`, which says where it is present."""
    return values | {f"_{key}": present.copy() for key in values}


def _mode(given: AutoresetMode | str) -> AutoresetMode:
    word = given.lower().replace("_", "").replace("-", "") if isinstance(given, str) else None
    for mode in AutoresetMode:
        if given is mode or word == mode.value.lower():
            return mode
    raise unknown("autoreset_mode", given, [mode.value for mode in AutoresetMode])
