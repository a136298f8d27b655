"""The charts of perfect play, as tables for a terminal and as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.reports.plots import INK, new_figure
from chicken_agents.core.reports.text import printable, table
from chicken_agents.core.solved_game import SolvedGame
from chicken_agents.games.dice.advice import dice_position
from chicken_agents.games.dice.charts import Cell, Span, cell, chart, hands_of, levels_of, moves_of
from chicken_agents.games.dice.solution import solution as solution_of
from chicken_agents.games.dice.solved_values import Solution
from chicken_agents.games.dice.solver import check_solvable
from chicken_envs import BadInput, Spec
from chicken_envs.games.dice.state import POINT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLES = {"bank": "Bank once the turn is worth this much", "steal": "Steal an offer of this much or more"}
PICTURE_LEVELS = (0, 0.2, 0.4, 0.6, 0.8, 0.9)
_MARKS = {
    "-": "never",
    "*": "but not at every larger amount: --scores MINE,THEIRS lists them",
    "!": "but roll on if banking would reach the target and leave the rival these dice",
}


@dataclass(frozen=True)
class SolvedDice(SolvedGame):
    solution: Solution = field(repr=False)
    lists_every_amount: bool = field(repr=False)  # or else only the least, which fits many scores in one table

    def to_dict(self) -> dict[str, Any]:
        cells = {move: [entry._asdict() for row in rows for entry in row] for move, rows in self.charts.items()}
        path = self.solution.path
        return super().to_dict() | {"cap": self.solution.cap, "table": path and str(path)} | cells

    def __str__(self) -> str:
        chicken = "; +C is with the chicken die" if self.spec.rules["chicken_faces"] else ""
        heading = (
            f"{rules_text(self.spec)}, played perfectly\n"
            f"The first player wins {self.first_player_wins:.4%} of games.\n"
            f"Dice are those that would be thrown next{chicken}."
        )
        charts = self._every_amount() if self.lists_every_amount else self._least_amounts()
        cached = f"Table: {printable(self.solution.path)}" if self.solution.path else ""
        return "\n\n".join(filter(None, [heading, *charts, cached]))

    def _least_amounts(self) -> list[str]:
        cells = [entry for rows in self.charts.values() for row in rows for entry in row]
        tables = [f"{TITLES[move]}\n{chart_table(rows)}" for move, rows in self.charts.items()]
        return [*tables, "\n".join(legend(cells))]

    def _every_amount(self) -> list[str]:
        parts = []
        for place, (first, *_) in enumerate(self.charts["bank"]):
            spans = spans_table({move: rows[place] for move, rows in self.charts.items()})
            parts.append(f"You have {first.own}, and your rival has {first.rival}\n{spans}")
        return parts

    def _picture(self) -> "Figure":
        return chart_picture(self.solution, rules_text(self.spec))


def solved_dice(spec: Spec, scores: Sequence[Sequence[int]], show_progress: bool) -> SolvedDice:
    check_solvable(spec)
    for pair in scores:
        if dice_position(spec, pair).state["last_turns"]:
            raise BadInput("The charts stop short of the last turn, where you roll until you lead. Try advise.")
    solved = solution_of(spec, show_progress)
    charts = {move: chart(solved, move, scores) for move in moves_of(spec)}
    return SolvedDice(spec, solved.first_player_wins, charts, solved, bool(scores))


def _marks(entry: Cell) -> str:
    return "*" * entry.has_gaps + "!" * entry.stops_short


def _short(entry: Cell) -> str:
    return f"{entry.least or '-'}{_marks(entry)}"


def legend(cells: Sequence[Cell]) -> list[str]:
    """The meaning of each mark that these cells show."""
    shown = "".join(map(_short, cells))
    return [f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in shown]


def _hand(entry: Cell) -> str:
    return f"{entry.dice}{'+C' * entry.chicken}"


def chart_table(rows: list[list[Cell]]) -> str:
    """The least amount for each pair of scores and each hand. Marks hang to the right, so that the digits line up."""
    width = max(len(str(entry.least or "-")) for row in rows for entry in row)
    header = ["you", "rival", *(f"{_hand(entry):>{width}}" for entry in rows[0])]
    lines: list[list[object]] = []
    for _, same_score in groupby(rows, key=lambda row: row[0].own):
        for row in same_score:
            lines.append(
                [row[0].own, row[0].rival, *(f"{entry.least or '-':>{width}}{_marks(entry)}" for entry in row)]
            )
        lines.append([""] * len(header))
    return table(header, lines[:-1], text=range(2, len(header)), gap=1)


def _in_words(spans: list[Span]) -> str:
    parts = (f"from {low}" if high is None else f"{low}-{high}" if high > low else str(low) for low, high in spans)
    return ", ".join(parts) or "never"


def spans_table(by_move: Mapping[str, list[Cell]]) -> str:
    """Every amount, for one pair of scores."""
    hands = zip(*by_move.values(), strict=True)
    rows = [(_hand(cells[0]), *(_in_words(entry.spans) for entry in cells)) for cells in hands]
    return table(("dice", *by_move), rows, text=1 + len(by_move))


def chart_picture(solution: Solution, title: str) -> "Figure":
    """A panel for each move and hand, with the scores along its sides."""
    spec, drawn = solution.spec, []
    dice, panels = spec.rules["dice"], [(move, hand) for move in moves_of(spec) for hand in hands_of(spec)]
    rows = len(panels) // dice
    figure, grid = new_figure(rows, dice, (max(3.2 * dice, 9), 2.5 * rows + 1.2), squeeze=False)
    for axes, (move, (count, chicken)) in zip(grid.flat, panels, strict=True):
        levels = levels_of(spec, move, PICTURE_LEVELS)
        cells = [[cell(solution, move, own, rival, count, chicken) for rival in levels] for own in levels]
        drawn += [entry for row in cells for entry in row]
        _draw_panel(axes, cells, levels, "Blues" if move == "bank" else "Oranges", spec.rules["target"])
        hand = f"{count} {'die' if count == 1 else 'dice'}{' + chicken die' * chicken}"
        axes.set_title(f"{move.capitalize()}: {hand}", fontsize=10, loc="left", fontweight="bold")
        axes.set_xlabel("rival's score", fontsize=8)
        axes.set_ylabel("your score" if count == 1 else "", fontsize=8)
    figure.suptitle(f"Perfect play at {title}: the least points to {', or to '.join(moves_of(spec))}", wrap=True)
    figure.supxlabel("\n".join(legend(drawn)), fontsize=10, x=0.01, ha="left")
    return figure


def _draw_panel(axes: Any, cells: list[list[Cell]], levels: list[int], colours: str, target: int) -> None:
    darkest = np.log(2 * target / POINT)
    shades = np.log([[(entry.least or 2 * target) / POINT for entry in row] for row in cells]) / darkest
    axes.imshow(shades, cmap=colours, vmin=0, vmax=1, origin="lower", aspect="auto")
    for (row, column), shade in np.ndenumerate(shades):
        ink = "white" if shade > 0.6 else INK
        axes.text(column, row, _short(cells[row][column]), ha="center", va="center", fontsize=8, color=ink)
    axes.grid(False)
    axes.set_xticks(range(len(levels)), map(str, levels), fontsize=7.5)
    axes.set_yticks(range(len(levels)), map(str, levels), fontsize=7.5)
