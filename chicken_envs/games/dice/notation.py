"""Dice as people write them: `1 1 4 4 6 C`, where C is a chicken that is up and - is a blank."""

from functools import lru_cache

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games.dice.state import ASIDE, BLANK, FACES, MOST_DICE, UP

CHICKEN_NAMES = ("aside", "blank", "up")

_NUMBERS = {faces: number for number, faces in enumerate(FACES)}
THROW_TEXTS = [" ".join([*map(str, faces), *mark]) for faces in FACES for mark in ("", "-", "C")]


def split_throw(throw: int) -> tuple[tuple[int, ...], int]:
    """A throw's regular faces, ascending, and whether its chicken is ASIDE, BLANK or UP."""
    return FACES[throw // 3], throw % 3


@lru_cache(maxsize=1 << 13)  # a record file has the same few throws over and over
def parse_throw(text: str) -> int:
    """The number of a throw, typed in any order and case, with any spacing and commas."""
    marks = "".join(text.lower().replace("chicken", "c").replace(",", " ").split())
    for mark in marks:
        if mark not in "123456c-":
            raise BadInput(
                f"{quoted(text)} has {mark!r} in it. Dice are 1 to 6, C for a chicken that is up, and - for a blank."
            )
    faces = tuple(sorted(int(mark) for mark in marks if mark.isdigit()))
    if len(marks) - len(faces) > 1:
        raise BadInput(f"{quoted(text)} shows the chicken die more than once.")
    if len(faces) > MOST_DICE:
        raise BadInput(f"{quoted(text)} has {len(faces)} regular dice, and no game has more than {MOST_DICE}.")
    return 3 * _NUMBERS[faces] + (UP if "c" in marks else BLANK if "-" in marks else ASIDE)
