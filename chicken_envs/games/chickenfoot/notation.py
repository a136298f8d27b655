"""Tiles as people write them: `6-3`."""

import re
from functools import cache, lru_cache

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games.chickenfoot.state import TILES

TILE_NAMES = [f"{high}-{low}" for high, low in TILES]

_TILE = re.compile(r"\[?([0-9]{1,2})(?: ?[-\u2010-\u2015:|/] ?| )([0-9]{1,2})\]?|([0-9])([0-9])")


@lru_cache(maxsize=1 << 10)  # every deal of a record file names the same tiles
def parse_ends(text: str, max_pip: int) -> tuple[int, int]:
    """A tile's two numbers in the order written: `6-3`, `6 3`, `[6|3]` or `63`."""
    match = _TILE.fullmatch(text.strip())
    if not match:
        raise BadInput(f"{quoted(text)} is not a tile. Write one like 6-3.")
    one, other = (int(end) for end in match.groups() if end is not None)
    if max(one, other) > max_pip:
        raise BadInput(f"There is no {one}-{other} in this set, whose highest number is {max_pip}.")
    return one, other


@cache
def tile_number(one: int, other: int) -> int:
    return TILES.index((max(one, other), min(one, other)))
