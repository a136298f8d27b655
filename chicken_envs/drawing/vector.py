"""A picture as SVG."""

import cmath
import math
from html import escape

from chicken_envs.drawing.shapes import Box, Disc, Label, Picture, Polygon, Shape


def to_svg(picture: Picture) -> str:
    """A picture as an SVG document."""
    width, height = picture.width, picture.height
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'style="max-width:100%;height:auto" role="img" font-family="Helvetica,Arial,sans-serif">'
        f"<title>{escape(picture.title)}</title>"
    )
    return "\n".join([head, *map(_element, picture.shapes), "</svg>\n"])


def _element(shape: Shape) -> str:
    match shape:
        case Box(centre, width, height, radius, colour, heading):
            corner, degrees = centre - complex(width, height) / 2, math.degrees(cmath.phase(heading))
            turned = f' transform="rotate({degrees:.1f} {centre.real:.1f} {centre.imag:.1f})"' if degrees else ""
            return (
                f'<rect x="{corner.real:.1f}" y="{corner.imag:.1f}" width="{width:.1f}" height="{height:.1f}" '
                f'rx="{radius:.1f}" fill="{colour}"{turned}/>'
            )
        case Disc(centre, radius, colour):
            return f'<circle cx="{centre.real:.1f}" cy="{centre.imag:.1f}" r="{radius:.1f}" fill="{colour}"/>'
        case Polygon(points, colour):
            return f'<polygon points="{" ".join(f"{p.real:.1f},{p.imag:.1f}" for p in points)}" fill="{colour}"/>'
        case Label(at, words, size, colour, anchor, bold):
            return (
                f'<text x="{at.real:.1f}" y="{at.imag:.1f}" font-size="{size:.1f}" fill="{colour}" '
                f'text-anchor="{anchor}" font-weight="{700 if bold else 400}">{escape(words)}</text>'
            )
