"""The tiles on the table, drawn for a terminal as a tree."""

from rich.text import Text
from rich.tree import Tree

from chicken_envs.drawing.layout import Layout, layout_of
from chicken_envs.games import View


def table_picture(view: View) -> Tree:
    """The opening double, with an arm for each line of tiles that leaves it."""
    return _arm(layout_of(view["table"], view["rules"]), 0)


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
