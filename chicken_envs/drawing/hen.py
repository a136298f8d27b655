"""The chicken on the chicken die."""

from collections.abc import Iterator

from chicken_envs.drawing.shapes import Disc, Polygon, Shape, line

_FEATHERS, _WING, _TAIL, _COMB, _HORN, _EYE = "#c9702c", "#96491b", "#5e3018", "#dd3226", "#eda41b", "#24211d"

# Outlines in a square from -50 to 50, as the control points of a smooth closed curve. A repeated point is a corner.
_BODY = (
    *(22 - 38j, 35 - 33j, 34 - 18j, 39 - 2j, 34 + 19j, 14 + 31j, -12 + 30j, -31 + 16j, -35 - 6j),
    *(-33 - 18j, -33 - 18j, -20 - 7j, -2 - 3j, 10 - 13j, 11 - 31j),
)
_WING_EDGE = (-22 + 3j, -22 + 3j, -2 + 4j, 16 - 1j, 21 + 13j, 4 + 24j, -16 + 17j)
_TAIL_FEATHERS = (
    (-18 + 2j, -18 + 2j, -14 - 22j, -28 - 38j, -28 - 38j, -35 - 18j),
    (-20 + 6j, -20 + 6j, -24 - 22j, -43 - 30j, -43 - 30j, -42 - 8j),
    (-22 + 12j, -22 + 12j, -30 - 12j, -49 - 14j, -49 - 14j, -42 + 6j),
)
_WATTLE = (33 - 24j, 39 - 16j, 35 - 9j, 29 - 15j)


def _curve(points: tuple[complex, ...]) -> list[complex]:
    """Cuts the corners, three times over (Chaikin's method)."""
    curve = list(points)
    for _ in range(3):
        edges = zip(curve, [*curve[1:], curve[0]], strict=True)
        curve = [start + (end - start) * share for start, end in edges for share in (0.25, 0.75)]
    return curve


def hen(centre: complex, size: float) -> Iterator[Shape]:
    """The chicken, `size` pixels across."""
    unit = size / 100

    def patch(points: tuple[complex, ...], colour: str) -> Polygon:
        return Polygon(tuple(centre + unit * point for point in _curve(points)), colour)

    for ankle in (-5 + 44j, 10 + 44j):
        for end in (ankle - 1 - 18j, ankle + 8 + 2j, ankle - 5 + 2j):
            yield line(centre + unit * ankle, centre + unit * end, 3.6 * unit, _HORN)
    for lobe, radius in ((15 - 37j, 5), (22 - 42j, 5.8), (30 - 39j, 5)):
        yield Disc(centre + unit * lobe, unit * radius, _COMB)
    for feather in _TAIL_FEATHERS:
        yield patch(feather, _TAIL)
    yield Polygon(tuple(centre + unit * point for point in (32 - 31j, 47 - 25j, 32 - 20j)), _HORN)
    yield patch(_BODY, _FEATHERS)
    yield patch(_WING_EDGE, _WING)
    yield patch(_WATTLE, _COMB)
    yield Disc(centre + unit * (26 - 27j), unit * 2.6, _EYE)
