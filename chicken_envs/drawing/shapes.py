"""What a picture is made of. A point is a complex number, in pixels, and y points down."""

from typing import Literal, NamedTuple


class Box(NamedTuple):
    """A rounded rectangle, turned about its centre so that its width lies along `heading`."""

    centre: complex
    width: float
    height: float
    radius: float
    colour: str
    heading: complex = 1


class Disc(NamedTuple):
    """A filled circle."""

    centre: complex
    radius: float
    colour: str


class Polygon(NamedTuple):
    """A filled outline."""

    points: tuple[complex, ...]
    colour: str


class Label(NamedTuple):
    """One line of text. `at` is on its baseline."""

    at: complex
    words: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False


Shape = Box | Disc | Polygon | Label


class Picture(NamedTuple):
    """A whole frame.

    Attributes:
        width: In pixels.
        height: In pixels.
        title: What it shows, for those who cannot see it.
        shapes: From the back to the front.
    """

    width: int
    height: int
    title: str
    shapes: list[Shape]


class Area(NamedTuple):
    """An upright rectangle to place shapes in."""

    left: float
    top: float
    width: float
    height: float

    @property
    def centre(self) -> complex:
        """Its middle point."""
        return complex(self.left + self.width / 2, self.top + self.height / 2)

    def at(self, x: float, y: float) -> complex:
        """The point at this offset from its top left corner."""
        return complex(self.left + x, self.top + y)

    def filled(self, colour: str, radius: float = 0) -> Box:
        """A box that covers it."""
        return Box(self.centre, self.width, self.height, radius, colour)


def line(start: complex, end: complex, width: float, colour: str) -> Box:
    """A stroke with round ends."""
    length = abs(end - start)
    return Box((start + end) / 2, length + width, width, width / 2, colour, (end - start) / length)


def grown(box: Box, by: float, colour: str) -> Box:
    """A larger box, to go behind this one as its outline."""
    return Box(box.centre, box.width + 2 * by, box.height + 2 * by, box.radius + by, colour, box.heading)


def blend(colour: str, other: str, share: float) -> str:
    """`colour` with `share` of `other` mixed in."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one + (two - one) * share) for one, two in pairs).hex()


def shortened(words: str, size: float, room: float) -> str:
    """`words`, cut to fit about `room` pixels in any common sans-serif font."""
    widths = [
        size * (0.3 if c in " .,:-'iljtfr" else 0.95 if c in "mwMW@" or c > "\u2e7f" else 0.6) for c in words[:200]
    ]
    if sum(widths) <= room:
        return words
    while widths and sum(widths) + size > room:
        widths.pop()
    return words[: len(widths)].rstrip() + "..."
