"""What the environments share of `render`."""

import warnings
from typing import Any

from chicken_envs.games import View
from chicken_envs.options import one_of

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 2}


class Screen:
    """Shows views in one render mode. The drawing code is imported when it is first needed."""

    def __init__(self, mode: str | None) -> None:
        self.mode = None if mode is None else one_of("render_mode", mode, ("ansi", "rgb_array", "human"))
        self._window: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, (self.mode,)  # a copy opens its own window

    def show(self, view: View, fps: float) -> Any:
        from chicken_envs import drawing

        if self.mode == "ansi":
            return drawing.text(view)
        if self.mode == "rgb_array":
            return drawing.pixels(view)
        if self.mode == "human":
            self._window = self._window or drawing.Window()
            self._window.show(view, fps)
        else:
            warnings.warn("render() needs a render_mode: 'ansi', 'rgb_array' or 'human'.", stacklevel=3)
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None


def notebook_picture(view: View) -> str:
    from chicken_envs import drawing

    return drawing.svg(view)
