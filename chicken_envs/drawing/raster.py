"""A picture as pixels."""

import unicodedata
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from chicken_envs.drawing.geometry import turn
from chicken_envs.drawing.shapes import Box, Disc, Label, Picture, Polygon

_FINE = 2  # Pillow's edges are jagged, so it draws this much larger and then shrinks
_ARC = [turn(degrees) for degrees in range(0, 91, 15)]
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def to_pixels(picture: Picture) -> NDArray[Any]:
    """A picture as a uint8 array of (height, width, 3)."""
    image = Image.new("RGB", (picture.width * _FINE, picture.height * _FINE))
    pen = ImageDraw.Draw(image)
    for shape in picture.shapes:
        match shape:
            case Box():
                pen.polygon([_fine(point) for point in _outline(shape)], shape.colour)
            case Disc(centre, radius, colour):
                reach = (radius - 0.5 / _FINE) * (1 + 1j)
                pen.ellipse([_fine(centre - reach), _fine(centre + reach)], colour)
            case Polygon(points, colour):
                pen.polygon([_fine(point) for point in points], colour)
            case Label(at, words, size, colour, anchor, bold):
                stencil, corner = _stencil(words, round(size * _FINE), _ANCHORS[anchor], bold)
                image.paste(colour, _fine(at + corner / _FINE), stencil)
    return np.array(image.reduce(_FINE))


def _fine(point: complex) -> tuple[int, int]:
    return round(point.real * _FINE), round(point.imag * _FINE)


def _outline(box: Box) -> list[complex]:
    right, down = box.width / 2 - box.radius, box.height / 2 - box.radius
    corners = (complex(right, down), complex(-right, down), complex(-right, -down), complex(right, -down))
    return [
        box.centre + box.heading * (corner + box.radius * 1j**quarter * step)
        for quarter, corner in enumerate(corners)
        for step in _ARC
    ]


@lru_cache(maxsize=512)
def _stencil(words: str, size: int, anchor: str, bold: bool) -> tuple[Image.Image, complex]:
    """A label's letters, and their top left corner from its anchor. Setting type is slow, and labels repeat."""
    style: dict[str, Any] = {"text": _unaccented(words), "anchor": anchor, "stroke_width": round(size / 36) * bold}
    left, top, right, bottom = _font(size).getbbox(**style)
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), fill=255, font=_font(size), **style)
    return stencil, complex(left, top)


@lru_cache(maxsize=64)
def _font(size: int) -> Any:
    """Pillow's own font, so that frames do not depend on what is installed."""
    return ImageFont.load_default(max(size, 1))


def _unaccented(words: str) -> str:
    """That font has no accented letters."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", words) if not unicodedata.combining(letter))
