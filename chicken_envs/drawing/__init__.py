"""A view as text, as SVG, as pixels or in a window. A view that has `hands` shows every hand.

`names` go by seat, and are `player_0`, `player_1`, ... by default. `shots` shows the drinking game's tally.
"""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from chicken_envs.drawing import words
from chicken_envs.drawing.shapes import Picture
from chicken_envs.drawing.vector import to_svg
from chicken_envs.drawing.window import Window
from chicken_envs.games import View

__all__ = ["Window", "picture", "pixels", "svg", "text"]


def text(view: View, names: Sequence[str] | None = None, shots: bool = False) -> str:
    """A few lines of plain text, with no escape codes."""
    return words.describe(view, words.seat_names(view, names), shots)


def picture(view: View, names: Sequence[str] | None = None, shots: bool = False) -> Picture:
    """The shapes that `svg`, `pixels` and `Window` all show."""
    return words.artist_of(view).picture(view, words.seat_names(view, names), shots)


def svg(view: View, names: Sequence[str] | None = None, shots: bool = False) -> str:
    """The picture as an SVG document."""
    return to_svg(picture(view, names, shots))


def pixels(view: View, names: Sequence[str] | None = None, shots: bool = False) -> NDArray[Any]:
    """A uint8 array of (height, width, 3). All frames of a game have the same size."""
    from chicken_envs.drawing.raster import to_pixels  # loads Pillow

    return to_pixels(picture(view, names, shots))
