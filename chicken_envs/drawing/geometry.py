"""Where dominoes can lie. A point is a complex number, in tile widths, and a direction is one of length 1."""

import cmath
import math
from typing import NamedTuple

MOST_ARMS_WITHOUT_HUB = 6


def turn(degrees: float) -> complex:
    """The direction at this angle. Multiplying by it turns a point about the origin."""
    return cmath.rect(1, math.radians(degrees))


class Spot(NamedTuple):
    """The place of one tile. It points from its touching half to its open half."""

    centre: complex
    heading: complex

    @property
    def tip(self) -> complex:
        """The middle of the open end."""
        return self.centre + self.heading

    @property
    def halves(self) -> tuple[complex, complex]:
        """The centres of the touching half and of the open half."""
        return self.centre - self.heading / 2, self.centre + self.heading / 2

    @property
    def corners(self) -> list[complex]:
        """The tile's outline."""
        return [self.centre + self.heading * corner for corner in (-1 - 0.5j, 1 - 0.5j, 1 + 0.5j, -1 + 0.5j)]


def is_apart(one: Spot, other: Spot, gap: float) -> bool:
    """Whether a strip `gap` wide fits between two tiles along a side of either (the separating axis test)."""
    between, twist = other.centre - one.centre, other.heading / one.heading
    along, across = abs(twist.real), abs(twist.imag)
    lengthwise, sideways = 1 + along + across / 2 + gap, 0.5 + across + along / 2 + gap
    return any(
        abs(offset.real) >= lengthwise or abs(offset.imag) >= sideways
        for offset in (between / one.heading, between / other.heading)
    )


def foot(centre: complex, forward: complex, spread: float = 45) -> list[Spot]:
    """The three toes on one long side of a double: the middle one, then one on each corner, `spread` degrees out."""
    toes = [Spot(centre + 1.5 * forward, forward)]
    for side in (-1, 1):
        heading = forward * turn(side * spread)
        toes.append(Spot(centre + forward * (0.5 + side * 1j) + heading, heading))
    return toes


def hub_radius(arms: int) -> float:
    """More arms than fit against the double start from a round hub, which leaves them room for feet."""
    return 0.0 if arms <= MOST_ARMS_WITHOUT_HUB else 0.3 * arms


def opening(arms: int) -> list[Spot]:
    """The opening double, upright at the origin, and the places of its arms."""
    if arms <= 4:
        places = [Spot(1.5 + 0j, 1 + 0j), Spot(-1.5 + 0j, -1 + 0j), Spot(-2j, -1j), Spot(2j, 1j)][:arms]
    elif arms <= MOST_ARMS_WITHOUT_HUB:
        right, left = foot(0, 1 + 0j), foot(0, -1 + 0j)
        places = [right[0], left[1], right[1], left[2], right[2], left[0]][:arms]
    else:
        headings = [turn(360 * arm / arms) for arm in range(arms)]
        places = [Spot(heading * (hub_radius(arms) + 1), heading) for heading in headings]
    return [Spot(0j, 1j), *places]


def follow(parent: Spot, bend: float) -> Spot:
    """A tile on the open end of `parent`: straight on, hinged at a corner, or at right angles against its side."""
    heading = parent.heading * turn(bend)
    if abs(bend) == 90:
        return Spot(parent.halves[1] + 1.5 * heading, heading)
    side = math.copysign(0.5, bend) * 1j
    return Spot(parent.tip + side * parent.heading + (1 - side) * heading, heading)


def chickie(parent: Spot, bend: float, toes: int, spread: float = 45) -> list[Spot]:
    """A double across the open end of `parent`, and the places of its toes."""
    twist = turn(bend)
    forward = parent.heading * twist
    centre = parent.halves[1] + forward * (abs(twist.real) + abs(twist.imag) + 1) / 2
    middle, *sides = foot(centre, forward, spread)
    return [Spot(centre, forward * 1j), *[middle] * (toes % 2), *sides * (toes // 2)]
