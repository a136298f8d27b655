"""How values and names are shown in a terminal."""

from rich.console import Console

from chicken_agents.core.judge import CLEAR, ROUNDING
from chicken_agents.core.provenance import changed_rules
from chicken_envs import Spec

GRADE_STYLES = {"blunder": "bold red", "mistake": "red", "inaccuracy": "yellow"}


def new_console() -> Console:
    """One that reads no markup in what it prints."""
    return Console(markup=False, highlight=False, emoji=False)


def cost(loss: float, error: float) -> str:
    """A loss with the reach of its 95% interval, if it has one."""
    return f"{loss:.1%} ± {1.96 * error:.1%}" if error > ROUNDING else f"{loss:.2%}"


def how_judged(exact: bool, name: str) -> str:
    if exact:
        return f"Values are exact, from {name}."
    return (
        f"Values are estimates, from {name}. ± is a 95% interval, "
        f"and a move counts as worse only beyond {CLEAR:g} standard errors."
    )


def rules_text(spec: Spec) -> str:
    """The game, and the rules that are not its defaults."""
    changed = changed_rules(spec)
    return spec.title + (f" ({', '.join(changed)})" if changed else "")
