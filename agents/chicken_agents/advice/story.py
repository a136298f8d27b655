"""The moves of a round of Chickenfoot as people type them: `6-6, 6-3, draw, me: draw 5-2, pass`."""

import re
from typing import NamedTuple

from chicken_envs import BadInput
from chicken_envs.errors import quoted
from chicken_envs.games.chickenfoot.notation import parse_ends

LONGEST_STORY = 20_000  # characters

Ends = tuple[int, int]

_TILE = r"\[[^\]]{1,9}\]|[0-9]+\s?[-\u2010-\u2015:|/]\s?[0-9]+|[0-9] [0-9](?![-0-9])|[0-9]+"
_WORDS = re.compile(
    rf"(?P<gap>[,;\n])|(?:rival\s?|r)(?P<rival>[1-9])\b(?![-|/])|(?P<tile>{_TILE})|(?P<word>[^\s,;:.]+)"
)
_KINDS = dict.fromkeys(("draw", "draws", "drew", "d"), "draw") | dict.fromkeys(("pass", "passes", "passed"), "pass")
_SEATS = {"me": 0, "i": 0} | dict.fromkeys(("rival", "them", "they", "he", "she", "opponent"), -1)
_FILLERS = ("play", "plays", "played", "and", "then", "the", "a")
_WHAT_A_MOVE_IS = " A move is a tile, draw or pass."
ANY_RIVAL = -1


class Step(NamedTuple):
    kind: str  # "play", "draw" or "pass"
    ends: Ends | None
    seat: int | None  # where the teller named one: 0 is the teller, and rivals follow in playing order
    joined: bool | None  # whether it shares its commas with the step before; None in a story without commas
    number: int  # which move this is, as the teller would count
    text: str


def impossible(steps: list[Step], step: Step, reason: BadInput) -> BadInput:
    told = " ".join(other.text for other in steps if other.number == step.number and other.text)
    return BadInput(f"Move {step.number} ({told}) is impossible: {reason}")


def parse_hand(text: str, max_pip: int) -> list[Ends]:
    steps, unreadable = read_story(text, max_pip)
    if unreadable:
        raise BadInput(f"In the hand: {str(unreadable).partition('): ')[2].removesuffix(_WHAT_A_MOVE_IS)}")
    if not all(step.ends for step in steps):
        raise BadInput(f"A hand is tiles alone, like 6-6 6-3 5-0, not {quoted(text)}.")
    return [step.ends for step in steps if step.ends]


def read_story(text: str, max_pip: int) -> tuple[list[Step], BadInput | None]:
    """The steps up to the first that cannot be read, and the error for that one."""
    if len(text) > LONGEST_STORY:
        raise BadInput(f"This is longer than the limit of {LONGEST_STORY:,} characters.")
    tidy = text.strip().lower()
    has_commas = bool(re.search(r"[,;\n]", tidy))
    steps: list[Step] = []
    seat, joined = None, False
    for match in _WORDS.finditer(tidy):
        word = match[0]
        if match["gap"]:
            joined = False
        elif match["rival"] or word in _SEATS:
            seat, joined = int(match["rival"] or _SEATS[word]), False
        elif word not in _FILLERS:
            after_draw = joined and has_commas and steps[-1].kind == "draw"
            number = (steps[-1].number if steps else 0) + (not after_draw)
            try:
                ends = None if word in _KINDS else parse_ends(word, max_pip)
            except BadInput as error:
                hint = _WHAT_A_MOVE_IS if match["word"] else ""
                return steps, BadInput(f"Move {number} ({quoted(word)}): {error}{hint}")
            together = joined if has_commas or seat is not None else None
            steps.append(Step(_KINDS.get(word, "play"), ends, seat, together, number, word))
            seat, joined = None, True
    return steps, None
