"""What `help` says."""

from rich.console import Group, RenderableType
from rich.table import Table

from chicken_envs import Spec


def _dice(spec: Spec) -> list[str]:
    rules = spec.rules
    more = "each further die doubles that" if rules["sets"] == "double" else "only full threes count"
    goal = f"Bank exactly {rules['target']} to win; going past it is a bust."
    if not rules["exact"]:
        end = "gives everyone else a last turn; the highest score wins" if rules["final_round"] else "wins"
        goal = f"Reaching {rules['target']} {end}."
    return [
        "Keep dice that score, then roll the rest or bank. A throw in which nothing scores loses the turn's points.",
        f"A 1 is 100, and a 5 is 50. Three alike are 100 times their face (1s are 1000); {more}.",
        "The chicken (C) is 100 alone, or joins two or more alike." if rules["chicken_faces"] else "",
        f"Keeping the last regular die brings all the dice back, with a bonus of {rules['bonus']}.",
        f"Your first bank must be {rules['opening']} or more." if rules["opening"] else "",
        "Once on the board, you may steal the turn just banked: its points, and its dice." if rules["steal"] else "",
        goal,
    ]


def _chickenfoot(spec: Spec) -> list[str]:
    rules = spec.rules
    return [
        "Match a tile to an open end. Whoever can play must; otherwise draw one tile, or pass if none is left.",
        f"The round's double is owed {rules['opening_arms']} tiles, and any later one 3, before any other play.",
        "A round ends when a hand is empty or nobody can play. Everyone counts the pips left in hand.",
        f"The 0-0 counts {rules['double_blank']}." if rules["double_blank"] else "",
        "The lowest total after the last round wins.",
    ]


def _list(rows: list[tuple[str, str]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="bold yellow", no_wrap=True)
    for row in rows:
        grid.add_row(*row)
    return grid


def help_page(spec: Spec) -> RenderableType:
    if spec.game == "dice":
        rules, examples = _dice(spec), "keep 1 5 C (or 15c), roll (r), bank (b), steal (s)"
    else:
        rules, examples = _chickenfoot(spec), "play 3-6 (or 3-6: the 3 touches the table), draw (d), pass (p)"
    commands = [
        ("a number", "makes that move from the list; Enter alone makes a forced move"),
        ("a move", examples),
        ("hint", "the chance to win after each move; the record counts your hints"),
        ("board", "shows the table again"),
        ("quit", "saves the game, as Ctrl-C does; --resume goes on with it"),
    ]
    return Group(_list([("-", rule) for rule in rules if rule]), "", _list(commands))
