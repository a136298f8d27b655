"""The moves of a round of Chickenfoot as people type them: `6-6, 6-3, draw, me: draw 5-2, pass`."""

import re
from typing import NamedTuple

from chicken_envs import BadInput
from chicken_envs.errors import quoted
from chicken_envs.games.chickenfoot.notation import parse_ends

LONGEST_STORY = 20_000  # characters

Ends = tuple[int, int]

_TILE = r"\[[^\]]{1,9}\]|[0-9]+\s?[-\u2010-\u2015:|/]\s?[0-9]+|[0-9] [0-9](?![-0-9])|[0-9]+"
_KINDS = dict.fromkeys(("draw", "draws", "drew", "d", "pick", "picks", "picked"), "draw")
_KINDS |= dict.fromkeys(("pass", "passes", "passed", "knock", "knocks", "knocked"), "pass")
_SEATS = {"me": 0, "i": 0} | dict.fromkeys(("rival", "them", "they", "he", "she", "him", "her", "opponent", "opp"), -1)
_PLAYS = ("play", "plays", "played", "put", "puts", "lay", "lays", "laid")
_FILLERS = (*_PLAYS, "and", "then", "the", "a", "had", "to", "tile", "up", "down")
_VERBS = "|".join(word for word in (*_KINDS, *_PLAYS, "had") if word != "d")
_WORDS = re.compile(
    rf"(?P<gap>[,;\n]|->|>|\u2192)|(?:rival\s?|r)(?P<rival>[1-9])\b(?![-|/])"
    rf"|(?P<tile>{_TILE})(?: on(?:to)? (?:the |a )?(?P<on>[0-9]{{1,2}})(?:-(?P=on))?(?![-0-9]))?"
    rf"|(?P<name>[^\W\d]+)(?=:| (?:{_VERBS})\b)|(?P<word>[^\s,;:.()>]+)"
)
_DRAWS = re.compile(r"\b(draws?|drew) (?:x ?([1-9][0-9]?)\b|([1-9][0-9]?) (?:times|tiles)\b|twice\b)")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_PIPS = {word: str(pips) for pips, word in enumerate(_NUMBERS.split())} | {"blank": "0"}
_WHAT_A_MOVE_IS = " A move is a tile, draw or pass."
ANY_RIVAL = -1


class Deed(NamedTuple):
    """One thing that a story tells: a tile, a draw or a pass."""

    kind: str  # "play", "draw" or "pass"
    ends: Ends | None
    seat: int | None  # where the teller named one: 0 is the teller, and rivals follow in playing order
    joined: bool | None  # whether it shares its commas with the deed before; None in a story without commas
    number: int  # which move this is, as the teller would count
    text: str


def impossible(deeds: list[Deed], deed: Deed, reason: BadInput) -> BadInput:
    told = " ".join(other.text for other in deeds if other.number == deed.number and other.text)
    return BadInput(f"Move {deed.number} ({told}) is impossible: {reason}")


def with_every_draw(deeds: list[Deed]) -> list[Deed]:
    """Reads `draw 5-2 4-1` as `draw 5-2 draw 4-1`, for rules under which a turn may have several draws."""
    told: list[Deed] = []
    for deed in deeds:
        if deed.ends and deed.joined and len(told) > 1 and told[-2].kind == "draw" and told[-1].joined:
            drawn = told[-1].ends
            if drawn and sorted(drawn) != sorted(deed.ends):  # the same tile again is its play
                told.append(deed._replace(kind="draw", ends=None, text=""))
        told.append(deed)
    return told


def parse_hand(text: str, max_pip: int) -> list[Ends]:
    deeds, unreadable = read_story(text, max_pip)
    if unreadable:
        raise BadInput(f"In the hand: {str(unreadable).partition('): ')[2].removesuffix(_WHAT_A_MOVE_IS)}")
    if not all(deed.ends for deed in deeds):
        raise BadInput(f"A hand is tiles alone, like 6-6 6-3 5-0, not {quoted(text)}.")
    return [deed.ends for deed in deeds if deed.ends]


def _in_figures(text: str) -> str:
    """Writes `double six`, `six-blank` and `(6,0)` as tiles, `draw x2` as two draws, and a list's `1.` as a comma."""
    tidy = re.sub(r"\b(draws?|drew) one(?= *(?:[,;.\n]|and\b|$))", r"\1", text.strip().lower())
    tidy = re.sub(r"[a-z]+", lambda word: _PIPS.get(word[0], word[0]), tidy)
    tidy = _DRAWS.sub(lambda draws: " ".join([draws[1]] * int(draws[2] or draws[3] or 2)), tidy)
    tidy = re.sub(r"\bdouble[ -]?([0-9]{1,2})\b(?:-\1\b)?", r"\1-\1", tidy)
    tidy = re.sub(r"[(\[]([0-9]{1,2}), ?([0-9]{1,2})[)\]]", r"\1-\2", tidy)
    return re.sub(r"(?<!\S)[0-9]{1,3}[.)] ", ", ", tidy) if re.match(r"1[.)] ", tidy) else tidy


def _ends(match: re.Match[str], max_pip: int) -> Ends:
    """The tile that was named, with the end that touches the table first."""
    try:
        one, other = parse_ends(match["tile"] or match[0], max_pip)
    except BadInput as error:
        if not match["tile"]:
            raise BadInput(f"{error}{_WHAT_A_MOVE_IS}") from None
        hint = " For a larger set, add --rule max_pip=9, 12 or 15." * str(error).startswith("There is no")
        raise BadInput(f"{error}{hint}") from None
    if match["on"] and int(match["on"]) not in (one, other):
        raise BadInput(f"The {one}-{other} has no {match['on']} on it.")
    return (other, one) if match["on"] and int(match["on"]) == other else (one, other)


def read_story(text: str, max_pip: int) -> tuple[list[Deed], BadInput | None]:
    """The deeds up to the first that cannot be read, and the error for that one."""
    if len(text) > LONGEST_STORY:
        raise BadInput(f"This is longer than the limit of {LONGEST_STORY:,} characters.")
    tidy = _in_figures(text)
    has_commas = bool(re.search(r"[,;\n>\u2192]", tidy))
    deeds: list[Deed] = []
    seat, joined = None, False
    for match in _WORDS.finditer(tidy):
        word = match[0]
        if match["gap"]:
            joined = False
        elif match["rival"] or word in _SEATS:
            seat, joined = int(match["rival"] or _SEATS[word]), False
        elif (match["name"] or word == "you") and word not in (*_FILLERS, *_KINDS):
            joined = False  # it could be the teller's own name, so the order of play says who moved
        elif word not in _FILLERS:
            after_draw = joined and has_commas and deeds[-1].kind == "draw"
            number = (deeds[-1].number if deeds else 0) + (not after_draw)
            try:
                ends = None if word in _KINDS else _ends(match, max_pip)
            except BadInput as error:
                return deeds, BadInput(f"Move {number} ({quoted(word)}): {error}")
            together = joined if has_commas or seat is not None else None
            deeds.append(Deed(_KINDS.get(word, "play"), ends, seat, together, number, word))
            seat, joined = None, True
    return deeds, None
