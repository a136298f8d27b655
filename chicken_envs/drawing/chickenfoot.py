"""Chickenfoot in words and as a picture."""

import math
from collections.abc import Iterator, Sequence

from chicken_envs.drawing.artist import Artist, Fact
from chicken_envs.drawing.frame import (
    DEEP_FELT,
    FADED,
    FELT,
    GOLD,
    INK,
    IVORY,
    PALE,
    PANEL_WIDTH,
    SHADOW,
    frame,
    headline,
    pip_places,
)
from chicken_envs.drawing.geometry import turn
from chicken_envs.drawing.layout import layout_of
from chicken_envs.drawing.shapes import Area, Box, Disc, Label, Shape, blend, grown, line, shortened
from chicken_envs.drawing.words import counted
from chicken_envs.games import View

# As in boxed sets, each number has its colour.
_COLOURS = (
    *("#77716a", "#1580c4", "#23863b", "#d23227", "#7b4a1e", "#22399b", "#cf7a00", "#8a2fa6"),
    *("#0b7c7c", "#3a3633", "#d12f86", "#5e7d0c", "#5a55d6", "#8c1731", "#e0571a", "#12506b"),
)
_MOST_PIPS = 9  # larger sets show numerals, which stay readable on a full table
_LARGEST_TILE = 54  # pixels across
_CHICKIE = "#ffe9ad"


class ChickenfootArtist(Artist):
    """Shows the table, and the hands that the view holds."""

    width, height = 1200, 720

    def goal(self, view: View) -> str:
        rules, double = view["rules"], view["double"]
        return f"round {rules['max_pip'] + 1 - double} of {rules['rounds']}, the {double}-{double}"

    def seat_note(self, view: View, seat: int, shots: bool) -> str:
        return f"holds {counted(view['hand_sizes'][seat], 'tile')}"

    def facts(self, view: View, names: Sequence[str]) -> list[Fact]:
        hands = dict(enumerate(view["hands"])) if "hands" in view else {view["seat"]: view["hand"]}
        return [
            ("Last round", _last_round(view, names)),
            ("Table", " ".join(view["table"]) or f"waiting for the {view['double']}-{view['double']}"),
            ("Open ends", " ".join(map(str, view["open_ends"]))),
            ("Owed", _owed(view).replace(" owed", "") if view["owed"] else ""),
            ("Boneyard", counted(view["boneyard"], "tile")),
            *((names[seat], " ".join(f"[{tile}]" for tile in hand) or "no tiles") for seat, hand in hands.items()),
        ]

    def shapes(self, view: View, names: Sequence[str], shots: bool, whole: Area) -> list[Shape]:
        felt = Area(PANEL_WIDTH, 0, whole.width - PANEL_WIDTH, whole.height)
        hands = dict(enumerate(view["hands"])) if "hands" in view else {view["seat"]: view["hand"]}
        rows = 1 if len(hands) <= 2 else 2
        rack = Area(felt.left, whole.height - 24 - 92 * rows, felt.width, 24 + 92 * rows)
        shapes = list(frame(view, names, shots, whole, lambda *seat: _backs(view, *seat)))
        shapes += _notices(view, names, felt)
        top = 76 if _last_round(view, names) else 58
        shapes += _table(view, Area(felt.left + 12, top, felt.width - 24, rack.top - top - 6))
        shapes.append(rack.filled(DEEP_FELT))
        columns = math.ceil(len(hands) / rows)
        width, height = (rack.width - 32) / columns, (rack.height - 8) / rows
        for place, (seat, hand) in enumerate(hands.items()):
            row, column = divmod(place, columns)
            cell = Area(rack.left + 28 + column * width, rack.top + row * height, width - 24, height)
            colour = GOLD if seat == view["to_move"] else PALE
            shapes.append(Label(cell.at(0, 21), shortened(names[seat], 13, cell.width), 13, colour))
            shapes += _hand(view, hand, seat == view["to_move"], cell._replace(top=cell.top + 30, height=height - 30))
        return shapes


def _owed(view: View) -> str:
    owed = view["owed"]
    return f"{counted(owed['tiles'], 'tile')} owed to the {owed['pip']}-{owed['pip']}"


def _last_round(view: View, names: Sequence[str]) -> str:
    """How the last round ended, for as long as that is news."""
    last = view["last_round"]
    if not last or (view["to_move"] is not None and len(view["table"]) > len(names)):
        return ""
    ending = "blocked" if last["seat"] is None else f"{names[last['seat']]} went out"
    return f"{ending}, points {' / '.join(map(str, last['points']))}"


def _backs(view: View, seat: int, area: Area) -> Iterator[Shape]:
    count = view["hand_sizes"][seat]
    pitch = min(9, (area.width - 56) / max(count, 1))
    for place in range(count):
        yield Box(area.at(pitch * (place + 0.35), 6), 0.7 * pitch, 12, 0.15 * pitch, blend(IVORY, INK, 0.2))
    yield Label(area.at(area.width, 11), counted(count, "tile"), 12, FADED, "end")


def _notices(view: View, names: Sequence[str], felt: Area) -> Iterator[Shape]:
    is_owed = view["owed"] and view["to_move"] is not None
    yield headline(view, names, felt, 330 if is_owed else 720)
    if is_owed:
        pill = Area(felt.left + 400, 20, 220, 32)
        yield pill.filled(GOLD, 16)
        yield Label(pill.centre + 5.5j, _owed(view), 15, INK, "middle")
    yield Label(felt.at(felt.width - 28, 42), f"boneyard {view['boneyard']}", 16, PALE, "end")
    if news := _last_round(view, names):
        yield Label(felt.at(28, 70), shortened(f"Last round: {news}", 14, felt.width - 56), 14, PALE)


def domino(centre: complex, size: float, heading: complex, ends: Sequence[int], body: str, max_pip: int) -> list[Shape]:
    """A tile `size` wide, whose second number lies toward `heading`."""
    gap = max(2, 0.05 * size)
    face = Box(centre, 2 * size - gap, size - gap, 0.13 * size, body, heading)
    bar = 0.33j * size * heading
    shapes: list[Shape] = [face, line(centre - bar, centre + bar, max(1, 0.035 * size), blend(body, INK, 0.35))]
    for side, number in zip((-1, 1), ends, strict=True):
        half, colour = centre + side * 0.49 * size * heading, _COLOURS[number]
        if max_pip <= _MOST_PIPS:
            places = pip_places(number)
            shapes += [Disc(half + 0.26j * size * heading * place, 0.095 * size, colour) for place in places]
        elif number:
            shapes.append(Label(half + 0.225j * size, str(number), 0.6 * size, colour, "middle", True))
    return shapes


def _table(view: View, area: Area) -> Iterator[Shape]:
    max_pip, double = view["rules"]["max_pip"], view["double"]
    if not view["table"]:
        for shape in domino(area.centre, _LARGEST_TILE, 1j, (double, double), IVORY, max_pip):
            yield shape._replace(colour=blend(shape.colour, FELT, 0.65))
        yield Label(area.centre + 88j, f"Waiting for the {double}-{double}", 17, PALE, "middle")
        return
    layout = layout_of(view["table"], view["rules"])
    left, top, right, bottom = layout.bounds
    size = min(_LARGEST_TILE, area.width / (right - left + 1.6), area.height / (bottom - top + 1.6))
    origin = area.centre - size * complex(left + right, top + bottom) / 2
    if layout.hub:
        yield Disc(origin, size * layout.hub, blend(_CHICKIE, FELT, 0.55))
    for end in layout.ends if view["to_move"] is not None else ():
        spot, heading = origin + size * complex(end.x, end.y), turn(end.angle)
        if end.owed:
            place = Box(spot + size * heading / 2, 1.95 * size - 4, 0.95 * size - 4, 0.1 * size, DEEP_FELT, heading)
            yield from (grown(place, 2, GOLD), place)
        else:
            yield Disc(spot - 0.2 * size * heading, 0.13 * size, SHADOW if view["owed"] else GOLD)
    faces = []
    for tile in layout.tiles:
        centre, ends = origin + size * complex(tile.x, tile.y), (tile.touching, tile.left_open)
        faces.append(domino(centre, size, turn(tile.angle), ends, _CHICKIE if ends[0] == ends[1] else IVORY, max_pip))
        yield Box(centre + size * (0.03 + 0.06j), 1.97 * size, 0.97 * size, 0.14 * size, SHADOW, turn(tile.angle))
        if tile.link:
            yield line(origin + size * complex(*tile.link), centre, 0.14 * size, _CHICKIE)
    newest = faces[-1][0]
    assert isinstance(newest, Box)
    yield grown(newest, max(2, 0.07 * size), "#ff7a59")
    for face in faces:
        yield from face


def _hand(view: View, hand: Sequence[str], is_to_move: bool, area: Area) -> Iterator[Shape]:
    """The tiles upright, as large as fit. Those that the mover cannot play are faded."""
    if not hand:
        yield Label(area.at(0, 24), "no tiles left", 15, FADED)
        return
    size, rows = max(
        (min(38, area.height / (2.1 * rows), area.width / (1.16 * math.ceil(len(hand) / rows))), rows)
        for rows in range(1, 5)
    )
    columns = math.ceil(len(hand) / rows)
    wanted = {view["owed"]["pip"]} if view["owed"] else set(view["open_ends"])
    for place, name in enumerate(hand):
        ends = [int(number) for number in name.split("-")]
        fits = wanted.intersection(ends) if view["table"] else ends == [view["double"]] * 2
        centre = area.at(size * (0.5 + 1.16 * (place % columns)), size * (1 + 2.1 * (place // columns)))
        for shape in domino(centre, size, 1j, ends, IVORY, view["rules"]["max_pip"]):
            yield shape._replace(colour=blend(shape.colour, DEEP_FELT, 0.3)) if is_to_move and not fits else shape
