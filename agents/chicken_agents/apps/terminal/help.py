"""What `help` says."""

from rich.console import Group, RenderableType
from rich.table import Table

from chicken_agents.games import support
from chicken_envs import Spec


def _list(rows: list[tuple[str, str]]) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="bold yellow", no_wrap=True)
    for row in rows:
        grid.add_row(*row)
    return grid


def help_page(spec: Spec, shots: bool = False) -> RenderableType:
    """The rules in force, and what can be typed."""
    presenter = support(spec).presenter()
    rules = [rule for rule in presenter.rules(spec) if not rule.extra or (shots and rule.extra == "shots")]
    commands = [
        ("a number", "makes that move from the list; Enter alone makes a forced move"),
        ("a move", presenter.typed_moves),
        ("hint", "the chance to win after each move; the record counts your hints"),
        ("board", "shows the table again"),
        ("quit", "saves the game, as Ctrl-C does; --resume goes on with it"),
    ]
    return Group(
        _list([("-", rule.text) for rule in rules if not rule.example]),
        _list([(f"  {rule.example}", rule.text) for rule in rules if rule.example]),
        "",
        _list(commands),
    )
