"""The Gymnasium environment: one learner's seat in one game."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from chicken_envs.compiled import Array
from chicken_envs.envs.rendering import METADATA, Screen, notebook_picture
from chicken_envs.envs.seats import Seats
from chicken_envs.games import View
from chicken_envs.options import whole_number


class SingleSeatEnv(gymnasium.Env):
    """Takes the keywords of `Seats`. The other seats are played inside `step`."""

    metadata = METADATA

    def __init__(self, game: str, *, render_mode: str | None = None, reveal: bool = False, **keywords: Any) -> None:
        self._seats = Seats(game, 1, **keywords)
        self.game_spec = spec = self._seats.spec
        self.observation_space, self.action_space = spec.observation_space, spec.action_space
        self.fields, self.reveal = spec.fields, reveal
        self._screen = Screen(render_mode)
        self.render_mode = self._screen.mode
        self._has_ended = False

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return int(self._started().seats[0])

    def _started(self) -> Seats:
        if not self._seats.has_started:
            raise ResetNeeded("There is no game in play: call reset() first.")
        return self._seats

    def set_opponent(self, opponent: Any) -> None:
        """Holds from the next episode."""
        self._seats.set_opponent(opponent)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        """Starts the seed's next game, or game `options["game"]`."""
        super().reset(seed=None if seed is None else whole_number("seed", seed))
        self._seats.reset(seed, (options or {}).get("game"))
        self._has_ended = False
        return self._report(False)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        seats = self._started()
        if self._has_ended:
            raise ResetNeeded("The episode has ended: call reset().")
        rewards, terminated, truncated, replaced = seats.step(np.array([self.game_spec.check_action(action)]))
        self._has_ended = bool(terminated[0] or truncated[0])
        observation, info = self._report(bool(replaced[0]))
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def _report(self, replaced: bool) -> tuple[Array, dict[str, Any]]:
        observations, masks = self._seats.show()
        if self.render_mode == "human":
            self.render()
        return observations[0], {"action_mask": masks[0], "illegal_move": replaced, "seat": self.seat}

    def action_masks(self) -> Array:
        return self._started().show()[1][0].view(bool)

    def action_name(self, action: int) -> str:
        return self.game_spec.action_name(action)

    def parse_action(self, text: str) -> int:
        return self.game_spec.parse_action(text)

    def view(self) -> View:
        """All that the learner may know, ready for JSON."""
        return self._started().view(0)

    def render(self) -> Any:
        return self._screen.show(self._started().view(0, self.reveal), self.metadata["render_fps"])

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self._seats.view(0, self.reveal)) if self._seats.has_started else None

    def close(self) -> None:
        self._screen.close()
