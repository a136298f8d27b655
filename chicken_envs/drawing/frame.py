"""What the games' pictures share: the colours, the felt, and the panel of scores and events."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from chicken_envs.drawing import words
from chicken_envs.drawing.hen import hen
from chicken_envs.drawing.shapes import Area, Disc, Label, Shape, blend, shortened
from chicken_envs.games import View

FELT, DEEP_FELT, SHADOW = "#1f6b4d", "#17573e", "#124531"
PANEL, CARD, LIT_CARD = "#17211e", "#222f2b", "#34463f"
IVORY, INK, PALE, FADED = "#fbf6e9", "#24211d", "#a9cdbb", "#8fa39a"
GOLD, RED = "#f5c04a", "#d8402f"

PANEL_WIDTH = 288
_MARGIN = 16
_ROW, _LINE = 50, 21  # the heights of a seat and of an event
_LETTERS = 40  # in a line of the log


def frame(
    view: View, names: Sequence[str], shots: bool, whole: Area, detail: Callable[[int, Area], Iterable[Shape]]
) -> Iterator[Shape]:
    """The background and the panel. `detail` draws under a seat's name and score."""
    yield whole.filled(FELT)
    yield whole._replace(width=PANEL_WIDTH).filled(PANEL)
    yield Disc(40 + 42j, 24, IVORY)
    yield from hen(40 + 42j, 38)
    yield Label(76 + 40j, words.title(view), 23, IVORY, bold=True)
    yield Label(76 + 61j, words.artist_of(view).goal(view), 14, FADED)
    width, top = PANEL_WIDTH - 2 * _MARGIN, 84
    for seat, name in enumerate(names):
        row = Area(_MARGIN, top, width, _ROW - 5)
        is_lit = seat == view["to_move"] or seat in view["winners"]
        yield row.filled(LIT_CARD if is_lit else CARD, 8)
        yield Label(row.at(12, 21), shortened(name, 16, width - 100), 16, GOLD if is_lit else IVORY)
        yield Label(row.at(width - 12, 22), str(view["scores"][seat]), 18, GOLD if is_lit else IVORY, "end", True)
        yield from detail(seat, Area(row.left + 12, row.top + 27, width - 24, 12))
        top += _ROW
    yield from _log(words.events(view, names, shots), Area(_MARGIN + 2, top, width + 8, whole.height - top))


def _log(events: Sequence[tuple[str, str]], area: Area) -> Iterator[Shape]:
    """As many of the latest events as fit, the older ones fainter."""
    lines: list[tuple[int, str, str]] = []
    for age, (name, deed) in enumerate(reversed(events)):
        parts = textwrap.wrap(f"{shortened(name, 13, 80)} {deed}", _LETTERS, break_on_hyphens=False)
        if (len(lines) + len(parts)) * _LINE > area.height - 24:
            break
        colour = blend(FADED, PANEL, 0.012 * age) if age else IVORY
        lines[:0] = [(12 * bool(place), part, colour) for place, part in enumerate(parts)]
    for place, (indent, part, colour) in enumerate(lines):
        yield Label(area.at(indent, 22 + place * _LINE), shortened(part, 13, area.width - indent), 13, colour)


def headline(view: View, names: Sequence[str], felt: Area, room: float) -> Label:
    """Who is to do what, at the top of the felt."""
    colour = GOLD if view["to_move"] is None else IVORY
    return Label(felt.at(28, 44), shortened(words.status(view, names), 22, room), 22, colour, bold=True)


def pip_places(number: int) -> list[complex]:
    """The pips of a face of up to nine, between -1 and 1."""
    pairs = [(2, 1 - 1j), (4, 1 + 1j), (6, 1 + 0j), (8, 1j)]
    return [0j] * (number % 2) + [side * place for least, place in pairs if number >= least for side in (1, -1)]
