"""The table in colour: the game's own text, with its picture and its events."""

import re
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from chicken_agents.games import support
from chicken_envs import drawing
from chicken_envs.games import View

SEAT_STYLES = ("cyan", "magenta", "green", "blue", "bright_cyan", "bright_magenta", "bright_green", "bright_blue")
_FACT = re.compile(r"(?m)^(.*): +(.*(?:\n .*)*)")  # `Label: fact`, which may run on over indented lines


def board(view: View, names: Sequence[str], shots: bool = False, ascii_only: bool = False) -> RenderableType:
    """Leaves out the latest events, which are told as they happen."""
    presenter = support(view["game"]).presenter()
    title, *lines, status = drawing.text(view | {"history": []}, names, shots).split("\n")
    seats = [Text(line, style) for line, style in zip(lines[: len(names)], SEAT_STYLES, strict=False)]
    facts = _FACT.findall("\n".join(lines[len(names) :]))
    picture = presenter.picture(view, ascii_only)
    unpictured = _facts([(label, fact) for label, fact in facts if not presenter.is_pictured(view, label)])
    parts = Group(*seats, *([picture] if picture else []), unpictured)
    heading, footing = Text(title, "bold"), Text(status, "bold")
    return Panel(parts, title=heading, subtitle=footing, title_align="left", subtitle_align="left", border_style="dim")


def _facts(facts: list[tuple[str, str]]) -> Table:
    """Wraps each fact anew, so that a long hand stays clear of the labels at any width."""
    grid = Table.grid(padding=(0, 1))
    for label, fact in facts:
        text = Text(" ".join(fact.split()))
        text.highlight_regex(r"\[\S+\]", "bold")
        grid.add_row(Text(f"{label}:", "dim"), text)
    return grid


def event_lines(view: View, names: Sequence[str], since: int, shots: bool = False) -> list[Text]:
    """What has happened from event number `since` on. Everyone may see it."""
    presenter = support(view["game"]).presenter()
    coloured = [Text(name, style) for name, style in zip(names, SEAT_STYLES, strict=False)]
    events = (event for event in view["history"] if event["number"] >= since)
    return [line for event in events for line in presenter.tell(view, event, coloured, shots)]


def events_so_far(view: View) -> int:
    return view["history"][-1]["number"] + 1 if view["history"] else 0
