"""The table in colour: the game's own text, with the dice drawn, or the dominoes as a tree."""

import re
from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from chicken_envs import drawing
from chicken_envs.drawing.layout import Layout, lay_out
from chicken_envs.games import View

SEAT_STYLES = ("cyan", "magenta", "green", "blue", "bright_cyan", "bright_magenta", "bright_green", "bright_blue")
_EVENT_STYLES = {"bust": "red", "bank": "bold", "bonus": "yellow", "steal": "yellow", "out": "bold", "blocked": "bold"}
_FACES = {
    1: "     /  o  /     ",
    2: "o    /     /    o",
    3: "o    /  o  /    o",
    4: "o   o/     /o   o",
    5: "o   o/  o  /o   o",
    6: "o   o/o   o/o   o",
    "up": "  ,, /(C )>/ ^ ^ ",
    "blank": "     /     /     ",
}


def board(view: View, names: Sequence[str], shots: bool = False, ascii_only: bool = False) -> RenderableType:
    """Leaves out the latest events, which are told as they happen."""
    title, *lines, status = drawing.text(view | {"history": []}, names, shots).split("\n")
    seats = [Text(line, style) for line, style in zip(lines[: len(names)], SEAT_STYLES, strict=False)]
    words = "\n".join(lines[len(names) :])
    picture: list[RenderableType] = []
    if view["game"] == "dice" and view["phase"] == "keep":
        picture = [_dice(view, ascii_only)]
    elif view["game"] == "chickenfoot" and view["table"]:
        layout = lay_out(view["table"], view["rules"]["opening_arms"])
        picture, words = [_arm(layout, 0)], re.sub(r"(?m)^Table:.*\n(?: .*\n)*", "", words)
    parts = Group(*seats, *picture, _facts(words))
    heading, footing = Text(title, "bold"), Text(status, "bold")
    return Panel(parts, title=heading, subtitle=footing, title_align="left", subtitle_align="left", border_style="dim")


def _facts(words: str) -> Table:
    """Wraps each `Label: fact` anew, so that a long hand stays clear of the labels at any width."""
    grid = Table.grid(padding=(0, 1))
    for label, fact in re.findall(r"(?m)^(.*:) +(.*(?:\n .*)*)", words):
        text = Text(" ".join(fact.split()))
        text.highlight_regex(r"\[[0-9C-]+\]", "bold")
        grid.add_row(Text(label, "dim"), text)
    return grid


def _dice(view: View, ascii_only: bool) -> Table:
    row, pip = Table.grid(padding=(0, 1)), "o" if ascii_only else "●"
    faces = [*view["throw"], *([view["chicken"]] if view["chicken"] != "aside" else [])]
    colours = ["yellow" if isinstance(face, str) else "none" for face in faces]
    pictures = [Text(_FACES[face].replace("/", "\n").replace("o", pip)) for face in faces]
    row.add_row(*(Panel(face, box.ROUNDED, width=9, style=ink) for face, ink in zip(pictures, colours, strict=True)))
    return row


def _arm(layout: Layout, tile: int) -> Tree:
    """A line of tiles up to its open end or its next double, whose toes branch off."""
    line = Text()
    while True:
        laid, is_last = layout.tiles[tile], tile == len(layout.tiles) - 1
        is_double = laid.touching == laid.left_open
        line.append(f"[{laid.touching}|{laid.left_open}]", "yellow" * is_double + " underline" * is_last)
        children = [other for other, child in enumerate(layout.tiles) if child.parent == tile]
        if is_double or not children:
            break
        tile = children[0]
    if not is_double:
        line.append(f" {laid.left_open}", "bold green")
    arm = Tree(line, guide_style="dim")
    arm.children = [_arm(layout, child) for child in children]
    for end in layout.ends:
        if end.owed and end.tile == tile:
            arm.add(Text(f"needs a {end.pip}", "bold red"))
    return arm


def event_lines(view: View, names: Sequence[str], since: int, shots: bool = False) -> list[Text]:
    """What has happened from event number `since` on. Everyone may see it."""
    lines = []
    for event in view["history"]:
        if event["number"] >= since and (shots or event["event"] != "shot"):
            name = names[event["seat"]], SEAT_STYLES[event["seat"]]
            lines.append(Text.assemble(name, " ", (event["text"], _EVENT_STYLES.get(event["event"], ""))))
            if event["event"] in ("out", "blocked"):
                last = view["last_round"]
                for seat, (hand, points) in enumerate(zip(last["hands"], last["points"], strict=True)):
                    count = f" counts {points} ({' '.join(hand) or 'no tiles'}), for a total of {view['scores'][seat]}"
                    lines.append(Text.assemble("  ", (names[seat], SEAT_STYLES[seat]), count))
    return lines


def events_so_far(view: View) -> int:
    return view["history"][-1]["number"] + 1 if view["history"] else 0
