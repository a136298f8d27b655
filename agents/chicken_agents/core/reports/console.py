"""How values and names are shown in a terminal."""

import io
from collections.abc import Callable
from typing import TypeVar

from rich.console import Console

from chicken_agents.core.judge import CLEAR, ROUNDING
from chicken_agents.core.provenance import changed_rules
from chicken_envs import Spec

T = TypeVar("T")

GRADE_STYLES = {"blunder": "bold red", "mistake": "red", "inaccuracy": "yellow"}


def new_console() -> Console:
    """One that reads no markup in what it prints."""
    return Console(markup=False, highlight=False, emoji=False)


def captured(printer: Callable[[Console, T], None], result: T) -> str:
    """What a printer shows of a result, as plain text."""
    console = Console(file=(text := io.StringIO()), width=100, color_system=None, markup=False, emoji=False)
    printer(console, result)
    return text.getvalue().rstrip()


def cost(loss: float, error: float) -> str:
    """A loss with the reach of its 95% interval, if it has one. A real loss never reads as 0."""
    if ROUNDING < loss < 0.00005:
        return "under 0.01%"
    if error <= ROUNDING:
        return f"{loss:.2%}"
    reach = 1.96 * error
    digits = 2 if 0 < loss < 0.0005 or reach < 0.0005 else 1
    return f"{loss:.{digits}%} ± {max(reach, 0.0001):.{digits}%}"


def how_sure(exact: bool) -> str:
    """Where chances come from, for a player."""
    if exact:
        return "Values are exact, from perfect play."
    return "Values are estimates, from trying each move many times. ± says how far off a cost may be."


def how_judged(exact: bool, name: str) -> str:
    """The same for a researcher, with the judge's name."""
    if exact:
        return f"Values are exact, from {name}."
    return (
        f"Values are estimates, from {name}. ± is a 95% interval, "
        f"and a move counts as worse only beyond {CLEAR:g} standard errors."
    )


def rules_text(spec: Spec) -> str:
    """The game, and the rules that are not its defaults."""
    changed = changed_rules(spec)
    for preset, options in spec.PRESETS.items():
        if all(spec.rules[name] == value for name, value in options.items()):
            changed = (f"preset={preset}", *(rule for rule in changed if rule.partition("=")[0] not in options))
    return spec.title + (f" ({', '.join(changed)})" if changed else "")
