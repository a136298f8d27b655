"""Where each domino of a round lies. Lengths are in tile widths (a tile is 2 long), and y points down."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from chicken_envs.drawing import geometry
from chicken_envs.drawing.placing import End, Piece, place
from chicken_envs.errors import BadInput, quoted
from chicken_envs.games.chickenfoot.state import CHICKIE_TOES


@dataclass(frozen=True)
class Tile:
    """A tile on the table."""

    touching: int
    left_open: int
    x: float  # of its centre
    y: float
    angle: float  # degrees, from its touching half to its open half; a chickie lies across its parent
    parent: int | None  # the tile that it was played on
    link: tuple[float, float] | None = None  # if there was no room against its parent: the end to draw a thread to


@dataclass(frozen=True)
class OpenEnd:
    """A place where a tile could go: an uncovered end, or an empty place of a double (`owed`)."""

    pip: int
    x: float  # where the centre of the new tile's touching half would be
    y: float
    tile: int
    owed: bool
    angle: float  # the way that the new tile would point


@dataclass(frozen=True)
class Layout:
    """A round's tiles, and the places where the next could go."""

    tiles: tuple[Tile, ...]
    ends: tuple[OpenEnd, ...]
    bounds: tuple[float, float, float, float]  # left, top, right, bottom; takes in the owed places
    hub: float = 0.0  # the radius of the disc at the origin from which more than six arms start; else 0


class _Round(NamedTuple):
    pieces: tuple[Piece, ...]
    places: tuple[End, ...]  # of each tile
    pips: tuple[tuple[int, int], ...]

    @property
    def owed(self) -> list[End]:
        last = len(self.pieces) - 1
        return [End(last, spot) for spot in range(self.places[-1].spot + 1, len(self.pieces[last].spots))]

    @property
    def uncovered(self) -> dict[End, int]:
        """The open ends, with the tile that shows each."""
        covered = {piece.on for piece in self.pieces}
        tiles = enumerate(zip(self.places, self.pips, strict=True))
        return {end: tile for tile, (end, (touching, pip)) in tiles if touching != pip and end not in covered}


def layout_of(table: Sequence[str], rules: Mapping[str, Any]) -> Layout:
    """`lay_out` under a view's `rules`."""
    return lay_out(table, rules["opening_arms"], rules.get("toes", CHICKIE_TOES))


def lay_out(table: Sequence[str], opening_arms: int, toes: int = CHICKIE_TOES) -> Layout:
    """The layout of a view's `table`. Tiles stay put as others are added, unless one would have no room."""
    if not table:
        return Layout((), (), (-1.0, -1.0, 1.0, 1.0))
    for count in range(1, len(table) + 1):  # in order, so that the cache keeps the recursion shallow
        laid = _lay(tuple(table[:count]), opening_arms, toes)
    spots = {
        End(number, index): spot for number, piece in enumerate(laid.pieces) for index, spot in enumerate(piece.spots)
    }
    tile_at = {end: tile for tile, end in enumerate(laid.places)}
    tiles = []
    for end, pips in zip(laid.places, laid.pips, strict=True):
        piece = laid.pieces[end.piece]
        on = End(end.piece, 0) if end.spot else piece.on
        link = _xy(spots[on].tip) if on and piece.linked and not end.spot else None
        tiles.append(Tile(*pips, *_xy(spots[end].centre), _degrees(spots[end]), tile_at[on] if on else None, link))
    ends = [
        OpenEnd(laid.pips[tile][1], *_xy(spots[end].tip + spots[end].heading / 2), tile, False, _degrees(spots[end]))
        for end, tile in laid.uncovered.items()
    ]
    for end in laid.owed:
        double = tile_at[End(end.piece, 0)]
        ends.append(OpenEnd(laid.pips[double][0], *_xy(spots[end].halves[0]), double, True, _degrees(spots[end])))
    corners = [corner for spot in spots.values() for corner in spot.corners]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    bounds = *_xy(complex(min(xs), min(ys))), *_xy(complex(max(xs), max(ys)))
    return Layout(tuple(tiles), tuple(ends), bounds, geometry.hub_radius(opening_arms))


@lru_cache(maxsize=2048)
def _lay(table: tuple[str, ...], arms: int, toes: int) -> _Round:
    touching, left_open = pips = tuple(map(int, table[-1].split("-")))
    if len(table) == 1:
        if touching != left_open:
            raise BadInput(f"A table starts with a double, not {quoted(table[0])}.")
        return _Round((Piece(None, tuple(geometry.opening(arms))),), (End(0, 0),), ((touching, left_open),))
    laid = _lay(table[:-1], arms, toes)
    if owed := laid.owed:
        ends = owed if touching == laid.pips[-1][0] else []
    else:
        ends = [end for end, tile in laid.uncovered.items() if laid.pips[tile][1] == touching]
    if not ends:
        raise BadInput(f"Tile {len(table)} of the table, {quoted(table[-1])}, fits no end with opening_arms={arms}.")
    its_toes = toes if touching == left_open else 0
    pieces = laid.pieces if owed else place(laid.pieces, ends, its_toes, geometry.hub_radius(arms))
    return _Round(
        pieces, (*laid.places, owed[0] if owed else End(len(pieces) - 1, 0)), (*laid.pips, (pips[0], pips[1]))
    )


def _xy(point: complex) -> tuple[float, float]:
    return round(point.real, 4) + 0.0, round(point.imag, 4) + 0.0


def _degrees(spot: geometry.Spot) -> float:
    return round(math.degrees(cmath.phase(spot.heading)), 3) % 360
