"""Finds room on the table for each new tile, and shifts older ones only when there is none."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from chicken_envs.drawing.geometry import Spot, chickie, follow, is_apart

WIDE = 1.7  # the table's width over its height

# The ways to lay a tile, as (cost, degrees of bend, degrees between toes): the tidy ones, then those for tight corners.
_PLAIN = ((0, 0, 0), (0.9, 45, 0), (0.8, 90, 0)), ((2, 22.5, 0), (2, 67.5, 0))
_CHICKIE = ((0, 0, 45), (4, 45, 45)), ((3, 0, 15), (4, 22.5, 15), (5, 45, 15), (6, 67.5, 15), (7, 90, 15), (7, 90, 45))
_GAP = 0.2  # between tiles that do not join, so that none seems to
_AHEAD = np.array([0.9, 2.4, 3.9])  # an open end wants room this far ahead of it,
_WANTED = np.array([1.6, 0.9, 0.4])  # and this much
_ATTEMPTS = 60


class End(NamedTuple):
    """Spot `spot` of piece `piece`."""

    piece: int
    spot: int


class Piece(NamedTuple):
    """What is placed in one go: a plain tile, or a double with the places of all the tiles that it is owed."""

    on: End | None
    spots: tuple[Spot, ...]
    linked: bool = False  # lies apart from its end, for want of any other room


class _Ground:
    """The pieces placed so far, by number."""

    def __init__(self, pieces: Iterable[tuple[int, Piece]], hub: float) -> None:
        self.hub = hub
        self.pieces: dict[int, Piece] = {}
        self.spots: dict[End, Spot] = {}
        self.open: dict[End, Spot] = {}
        for number, piece in pieces:
            self.add(number, piece)

    def add(self, number: int, piece: Piece) -> None:
        self.pieces[number] = piece
        for index, spot in enumerate(piece.spots):
            self.spots[End(number, index)] = spot
            if index or len(piece.spots) == 1:
                self.open[End(number, index)] = spot
        if piece.on:
            del self.open[piece.on]

    def has_room(self, piece: Piece) -> bool:
        for spot in piece.spots:
            centre = spot.centre
            if self.hub and min(map(abs, spot.halves)) < self.hub + 1:
                return False
            for end, other in self.spots.items():
                if abs(other.centre - centre) < 2.6 and not is_apart(spot, other, -1e-6 if end == piece.on else _GAP):
                    return False
        return True

    def choices(self, end: End, toes: int, is_tight: bool) -> Iterator[tuple[float, Piece]]:
        """Each way in which a tile fits on `end`, with its cost. `toes` is 0 unless it is a double."""
        parent = self.spots[end]
        taken = np.array([half for spot in self.spots.values() for half in spot.halves])
        others = _room_ahead([spot for other, spot in self.open.items() if other != end])
        tidy, tight = _CHICKIE if toes else _PLAIN
        ways = (*tidy, *tight) if is_tight else tidy
        for cost, bend, spread in (*ways, *((cost, -bend, spread) for cost, bend, spread in ways if bend)):
            piece = Piece(end, tuple(chickie(parent, bend, toes, spread)) if toes else (follow(parent, bend),))
            if self.has_room(piece):
                tips = piece.spots[1:] or piece.spots
                own, halves = _room_ahead(tips), np.array([half for spot in piece.spots for half in spot.halves])
                crowding = _crowding(own, taken) + _crowding(others, halves) + _crowding(own, others.ravel()) / 3
                yield cost + crowding + sum(self._sprawl(spot) for spot in tips) / len(tips), piece

    def _sprawl(self, spot: Spot) -> float:
        """The cost of making for the edge of a table that grows with the number of tiles."""
        ahead = spot.tip + spot.heading
        edge = 2 + self.hub + 0.95 * math.sqrt(len(self.spots))
        return 0.9 * max(0.0, abs(ahead.real) / WIDE - edge, abs(ahead.imag) - edge) ** 1.5


def _room_ahead(spots: Iterable[Spot]) -> np.ndarray:
    return np.array([spot.tip + spot.heading * _AHEAD for spot in spots]).reshape(-1, len(_AHEAD))


def _crowding(room: np.ndarray, points: np.ndarray) -> float:
    return float(np.exp(-(np.abs(room[..., None] - points) ** 2) / 1.7).sum(axis=(0, 2)) @ _WANTED)


def _cheapest(choices: Iterable[tuple[float, Piece]]) -> Piece | None:
    # Rounding lets mirror images tie, so that every machine picks the same one.
    return min(choices, key=lambda choice: round(choice[0], 6), default=(0, None))[1]


def place(pieces: tuple[Piece, ...], ends: list[End], toes: int, hub: float) -> tuple[Piece, ...]:
    """`pieces` and one more, on the roomiest of `ends`. `toes` is 0 unless it is a double."""
    ground = _Ground(enumerate(pieces), hub)
    for is_tight in (False, True):
        if piece := _cheapest(choice for end in ends for choice in ground.choices(end, toes, is_tight)):
            return (*pieces, piece)
    wishes = [_straight_on(ground, end, toes) for end in ends]
    shifted = [result for wish in wishes if (result := _make_room((*pieces, wish), hub))]
    if shifted:
        return max(shifted, key=lambda result: sum(old == new for old, new in zip(pieces, result, strict=False)))
    return (*pieces, _set_apart(ground, wishes[0]))


def _straight_on(ground: _Ground, end: End, toes: int) -> Piece:
    parent = ground.spots[end]
    return Piece(end, tuple(chickie(parent, 0, toes)) if toes else (follow(parent, 0),))


def _line_to(pieces: tuple[Piece, ...], number: int) -> list[int]:
    """The pieces from the opening double to this one."""
    on = pieces[number].on
    return [*_line_to(pieces, on.piece), number] if on else [number]


def _make_room(pieces: tuple[Piece, ...], hub: float) -> tuple[Piece, ...] | None:
    """Lays all out again. A piece that found no room goes first the next time, and the others bend round it."""
    jitter = random.Random(len(pieces))
    stuck = len(pieces) - 1
    urgent: list[int] = []
    failures: Counter[int] = Counter()
    loose: set[int] = set()
    for _ in range(_ATTEMPTS):
        line = _line_to(pieces, stuck)
        urgent = list(dict.fromkeys([*line, *urgent]))
        # Going first has not been enough, so the line that leads to it must bend too.
        loose.update(line[-1 - failures[stuck] :])
        failures[stuck] += 1
        ground = _Ground([(0, pieces[0])], hub)
        for stuck in list(dict.fromkeys([*urgent, *range(len(pieces))]))[1:]:
            piece = pieces[stuck]
            assert piece.on
            unmoved = ground.spots[piece.on] == pieces[piece.on.piece].spots[piece.on.spot]
            if not (unmoved and stuck not in loose and ground.has_room(piece)):
                choices = ground.choices(piece.on, len(piece.spots) - 1, is_tight=True)
                shake = 2 * (max(failures.values()) - 1) * (stuck in urgent)
                found = _cheapest((cost + shake * jitter.random(), choice) for cost, choice in choices)
                if not found:
                    break
                piece = found
            ground.add(stuck, piece)
        else:
            return tuple(ground.pieces[number] for number in range(len(pieces)))
    return None


def _set_apart(ground: _Ground, wish: Piece) -> Piece:
    """The last resort: the nearest free place ahead of the end, to be drawn with a thread back to it."""
    assert wish.on
    heading = ground.spots[wish.on].heading
    moved = (
        Piece(wish.on, tuple(Spot(spot.centre + step * heading, spot.heading) for spot in wish.spots), linked=True)
        for step in itertools.count(1)
    )
    return next(filter(ground.has_room, moved))
