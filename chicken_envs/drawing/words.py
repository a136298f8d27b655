"""A view in words: the text rendering, and the phrases that the pictures share with it."""

import textwrap
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import ARTISTS, GAMES, View

if TYPE_CHECKING:
    from chicken_envs.drawing.artist import Artist

_WIDTH = 79
_LONGEST_NAME = 40
_LATEST = 4  # events


def artist_of(view: View) -> "Artist":
    """What draws the view's game."""
    return resolve_name(ARTISTS[view["game"]])()


def title(view: View) -> str:
    """The title of the view's game."""
    return GAMES[view["game"]].title


def seat_names(view: View, names: Sequence[str] | None) -> list[str]:
    """A name for each seat, with nothing in it that a terminal would obey."""
    players = len(view["scores"])
    if names is None:
        return [f"player_{seat}" for seat in range(players)]
    if isinstance(names, str) or len(names) != players:
        raise BadInput(f"names must be {players} names, one for each seat, not {quoted(names)}.")
    return ["".join(c if c.isprintable() else "?" for c in str(name)[:_LONGEST_NAME]) for name in names]


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun, such as `1 tile` or `2 tiles`."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice_in_words(dice: int, chicken: bool) -> str:
    """A handful of dice, such as `2 dice and the chicken die`."""
    return counted(dice, "die", "dice") + " and the chicken die" * chicken


def status(view: View, names: Sequence[str]) -> str:
    """Who is to do what, or how the game ended."""
    if view["to_move"] is None:
        winners = [names[seat] for seat in view["winners"]]
        if len(winners) > 1:
            return f"{', '.join(winners[:-1])} and {winners[-1]} share the win"
        return f"{winners[0]} wins" if winners else "Out of turns, with no winner"
    return f"{names[view['to_move']]} to {artist_of(view).task(view)}"


def events(view: View, names: Sequence[str], shots: bool) -> list[tuple[str, str]]:
    """Who did what, oldest first."""
    return [(names[event["seat"]], event["text"]) for event in view["history"] if shots or event["event"] != "shot"]


def describe(view: View, names: Sequence[str], shots: bool) -> str:
    """The whole view as text: the title, the seats, the latest events, the position, and who is to do what."""
    artist = artist_of(view)
    lines = [f"{title(view)}: {artist.goal(view)}"]
    name_width, score_width = max(map(len, names)), len(str(max(view["scores"])))
    for seat, name in enumerate(names):
        mark = ">" if seat == view["to_move"] else "*" if seat in view["winners"] else " "
        note = artist.seat_note(view, seat, shots)
        lines.append(f"{mark} {name:<{name_width}}  {view['scores'][seat]:>{score_width}}  {note}".rstrip())
    latest = enumerate(events(view, names, shots)[-_LATEST:])
    facts = [("" if place else "Latest", f"{name} {deed}") for place, (name, deed) in latest]
    facts += artist.facts(view, names)
    indent = 2 + max((len(label) for label, _ in facts), default=0)
    for label, fact in facts:
        lines += textwrap.wrap(
            fact,
            _WIDTH,
            initial_indent=(label and f"{label}:").ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
    return "\n".join([*lines, status(view, names)])
