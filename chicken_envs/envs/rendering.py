"""What the environments share of `render`."""

import warnings
from typing import Any

from chicken_envs.games import View
from chicken_envs.options import one_of

RENDER_MODES = ("ansi", "rgb_array", "human")


def new_metadata(**more: Any) -> dict[str, Any]:
    """Metadata that an environment shares with no other."""
    return {"render_modes": list(RENDER_MODES), "render_fps": 2, **more}


def check_render_mode(mode: str | None) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


class Screen:
    """Shows views. The drawing code is imported when it is first needed."""

    def __init__(self, _: object = None) -> None:  # pickles from release 0.1.0 pass a render mode
        self._window: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Screen, ()  # a copy opens its own window

    def show(self, view: View, mode: str | None, fps: float) -> Any:
        from chicken_envs import drawing

        mode = check_render_mode(mode)
        if mode == "ansi":
            return drawing.text(view)
        if mode == "rgb_array":
            return drawing.pixels(view)
        if mode == "human":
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
