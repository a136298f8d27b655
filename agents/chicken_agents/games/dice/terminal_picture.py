"""A throw of the dice, drawn for a terminal."""

from rich import box
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from chicken_envs.games import View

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


def throw_picture(view: View, ascii_only: bool) -> Table:
    """The dice in a row, with the chicken die last."""
    dice = [_die(face, "none", ascii_only) for face in view["throw"]]
    if view["chicken"] != "aside":
        dice.append(_die(view["chicken"], "yellow", ascii_only))
    row = Table.grid(padding=(0, 1))
    row.add_row(*dice)
    return row


def _die(face: int | str, colour: str, ascii_only: bool) -> Panel:
    pips = _FACES[face].replace("/", "\n").replace("o", "o" if ascii_only else "●")
    return Panel(Text(pips), box.ROUNDED, width=9, style=colour)
