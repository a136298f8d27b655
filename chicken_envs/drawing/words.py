"""A view in words: the text rendering, and the phrases that the pictures share with it."""

import textwrap
from collections.abc import Sequence

from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import GAMES, View

_WIDTH = 79
_LONGEST_NAME = 40
_LATEST = 4  # events


def seat_names(view: View, names: Sequence[str] | None) -> list[str]:
    """A name for each seat, with nothing in it that a terminal would obey."""
    players = len(view["scores"])
    if names is None:
        return [f"player_{seat}" for seat in range(players)]
    if isinstance(names, str) or len(names) != players:
        raise BadInput(f"names must be {players} names, one for each seat, not {quoted(names)}.")
    return ["".join(c if c.isprintable() else "?" for c in str(name)[:_LONGEST_NAME]) for name in names]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def dice_in_words(dice: int, chicken: bool) -> str:
    return counted(dice, "die", "dice") + " and the chicken die" * chicken


def goal(view: View) -> str:
    rules = view["rules"]
    if view["game"] == "dice":
        return f"{'exactly' if rules['exact'] else 'first to'} {rules['target']}"
    return f"round {rules['max_pip'] + 1 - view['double']} of {rules['rounds']}, the {view['double']}-{view['double']}"


def status(view: View, names: Sequence[str]) -> str:
    """Who is to do what, or how the game ended."""
    if view["to_move"] is None:
        winners = [names[seat] for seat in view["winners"]]
        if len(winners) > 1:
            return f"{', '.join(winners[:-1])} and {winners[-1]} share the win"
        return f"{winners[0]} wins" if winners else "Out of turns, with no winner"
    name = names[view["to_move"]]
    if view["game"] == "chickenfoot":
        return f"{name} to move"
    if view["phase"] == "keep":
        task = "keep"
    elif view["phase"] == "decide":
        task = "roll or bank" if _may_bank(view) else "roll"
    else:
        task = "roll or steal" if may_steal(view) else "roll"
    return f"{name} to {task}" + (" (last turn)" if view["last_turns"] else "")


def _is_on_the_board(view: View) -> bool:
    return bool(view["scores"][view["to_move"]] >= view["rules"]["opening"])


def may_steal(view: View) -> bool:
    return bool(view["offer"]) and _is_on_the_board(view)


def _may_bank(view: View) -> bool:
    return _is_on_the_board(view) or view["turn_points"] >= view["rules"]["opening"]


def events(view: View, names: Sequence[str], shots: bool) -> list[tuple[str, str]]:
    """Who did what, oldest first."""
    return [(names[event["seat"]], event["text"]) for event in view["history"] if shots or event["event"] != "shot"]


def owed_in_words(view: View) -> str:
    owed = view["owed"]
    return f"{counted(owed['tiles'], 'tile')} owed to the {owed['pip']}-{owed['pip']}"


def last_round_in_words(view: View, names: Sequence[str]) -> str:
    """How the last round ended, for as long as that is news."""
    last = view["last_round"]
    if not last or (view["to_move"] is not None and len(view["table"]) > len(names)):
        return ""
    ending = "blocked" if last["seat"] is None else f"{names[last['seat']]} went out"
    return f"{ending}, points {' / '.join(map(str, last['points']))}"


def describe(view: View, names: Sequence[str], shots: bool) -> str:
    is_dice = view["game"] == "dice"
    lines = [f"{GAMES[view['game']].title}: {goal(view)}"]
    name_width, score_width = max(map(len, names)), len(str(max(view["scores"])))
    for seat, name in enumerate(names):
        mark = ">" if seat == view["to_move"] else "*" if seat in view["winners"] else " "
        if is_dice:
            note = counted(view["shots"][seat], "shot") if shots else ""
        else:
            note = f"holds {counted(view['hand_sizes'][seat], 'tile')}"
        lines.append(f"{mark} {name:<{name_width}}  {view['scores'][seat]:>{score_width}}  {note}".rstrip())
    latest = enumerate(events(view, names, shots)[-_LATEST:])
    facts = [("" if place else "Latest", f"{name} {deed}") for place, (name, deed) in latest]
    facts += _dice_facts(view) if is_dice else _chickenfoot_facts(view, names)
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


def _dice_facts(view: View) -> list[tuple[str, str]]:
    if view["to_move"] is None or view["phase"] == "start":
        offer = view["offer"] if view["to_move"] is not None else None
        return [("Offer", f"{offer['points']} with {dice_in_words(offer['dice'], offer['chicken'])}")] if offer else []
    turn = ("Turn", counted(view["turn_points"], "point") + (" (stolen turn)" if view["stolen"] else ""))
    if view["phase"] == "decide":
        return [turn, ("In hand", dice_in_words(view["dice_left"], view["chicken_left"]))]
    chicken = {"up": ["C"], "blank": ["-"], "aside": []}[view["chicken"]]
    return [turn, ("Throw", " ".join(f"[{face}]" for face in [*view["throw"], *chicken]))]


def _chickenfoot_facts(view: View, names: Sequence[str]) -> list[tuple[str, str]]:
    hands = dict(enumerate(view["hands"])) if "hands" in view else {view["seat"]: view["hand"]}
    return [
        ("Last round", last_round_in_words(view, names)),
        ("Table", " ".join(view["table"]) or f"waiting for the {view['double']}-{view['double']}"),
        ("Open ends", " ".join(map(str, view["open_ends"]))),
        ("Owed", owed_in_words(view).replace(" owed", "") if view["owed"] else ""),
        ("Boneyard", counted(view["boneyard"], "tile")),
        *((names[seat], " ".join(f"[{tile}]" for tile in hand) or "no tiles") for seat, hand in hands.items()),
    ]
