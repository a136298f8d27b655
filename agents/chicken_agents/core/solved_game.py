"""What `solve` gives, whichever the game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chicken_agents.core.reports.plots import save
from chicken_envs import BadInput, Spec
from chicken_envs.errors import require
from chicken_envs.files import AnyPath
from chicken_envs.stored_work import check_outputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class SolvedGame(ABC):
    """Perfect play under one set of rules. `print` shows it as the `solve` command does.

    Attributes:
        spec: The game and its rules.
        first_player_wins: The first player's share of the wins when everyone plays perfectly.
        charts: For each kind of move, rows of cells that say when to make it. For dice, the kinds are `"bank"` and
            `"steal"`, with a row for each pair of scores and a cell for each set of dice.
    """

    spec: Spec
    first_player_wins: float
    charts: dict[str, list[list[Any]]] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints."""
        return {"first_player_wins": self.first_player_wins, "rules": dict(self.spec.rules)}

    def plot(self, path: AnyPath) -> None:
        """Draws the charts in a `.png` or `.svg` file. This needs the `reports` extra."""
        check_plot(path)
        save(self._picture(), Path(path))

    @abstractmethod
    def _picture(self) -> "Figure": ...


def check_plot(path: AnyPath) -> None:
    require("reports", "matplotlib")
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise BadInput(f"A plot needs a name that ends in .png or .svg, not {path}.")
    check_outputs(path)
