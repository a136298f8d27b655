"""Perfect play as a player can read it: when to bank and when to steal, by the dice left and the scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from rich import box
from rich.table import Table

from chicken_agents.dice.table import Solution
from chicken_agents.reports.plots import INK, new_figure
from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.games import kernels
from chicken_envs.games.dice.state import BANK, DECIDING, POINT, ROLL, STEAL

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLES = {"bank": "Bank once the turn is worth this much", "steal": "Steal an offer of this much or more"}
LEGEND = "A dash means never. * means not at every larger amount: ask evaluate.py advise."
TERMINAL_LEVELS, PICTURE_LEVELS = (0, 0.2, 0.5, 0.8), (0, 0.2, 0.4, 0.6, 0.8, 0.9)  # scores, as parts of the target
_TIE = 1e-6


class Threshold(NamedTuple):
    own: int
    rival: int
    dice: int
    chicken: bool
    points: int | None  # the least at which the move is right; None for never
    steady: bool  # it stays right at every larger amount short of the target

    def __str__(self) -> str:
        return "-" if self.points is None else f"{self.points}{'' if self.steady else '*'}"


def hands_of(spec: Spec) -> list[tuple[int, bool]]:
    sides = (True, False) if spec.rules["chicken_faces"] else (False,)
    return [(dice, chicken) for chicken in sides for dice in range(1, spec.rules["dice"] + 1)]


def moves_of(spec: Spec) -> list[str]:
    return ["bank", "steal"] if spec.rules["steal"] and spec.rules["opening"] < spec.rules["target"] else ["bank"]


def levels_of(spec: Spec, parts: Sequence[float], move: str) -> list[int]:
    """Round scores that can occur when `move` is a choice. Only a seat on the board steals, or is stolen from."""
    target, opening = spec.rules["target"], spec.rules["opening"]
    step = 10 * POINT if target >= 5000 else POINT
    scores = {max(opening, POINT, round(part * target / step) * step) if part else 0 for part in parts}
    if move == "steal":
        scores = scores - {0} | {max(opening, round(0.1 * target / POINT) * POINT)}
    return sorted(score for score in scores if score < target)


def _values(solution: Solution, scores: tuple[int, int], count: int, **fields: Any) -> Array:
    spec = solution.spec
    states = np.zeros(count, spec.STATE)
    states["scores"][:, :2], states["leader"] = scores, scores[1] >= scores[0]
    for name, value in fields.items():
        states[name] = value
    observations, masks = np.empty((count, spec.features), np.float32), np.empty((count, spec.actions), np.int8)
    seats, keys = np.zeros((2, count), np.int64)
    kernels.show_games(states, spec.rulebook, np.arange(count), seats, observations, masks, keys)
    return solution.values(observations, masks)


def threshold(solution: Solution, move: str, own: int, rival: int, dice: int, chicken: bool) -> Threshold:
    """When to `"bank"` rather than throw these dice, or to `"steal"` them rather than start afresh."""
    room, hand = solution.spec.rules["target"] - own, {"dice_left": dice, "chicken_left": chicken}
    if move == "bank":
        amounts = np.arange(POINT, (room if solution.spec.rules["exact"] else room + solution.cap) + 1, POINT)
        values = _values(solution, (own, rival), len(amounts), phase=DECIDING, turn_points=amounts, **hand)
    else:
        amounts = np.arange(POINT, rival + 1, POINT)  # the rival's score includes the offer
        values = _values(solution, (own, rival), len(amounts), offer=amounts, **hand)
    gain = values[:, BANK if move == "bank" else STEAL] - values[:, ROLL]
    if not (gain > _TIE).any():
        return Threshold(own, rival, dice, chicken, None, True)
    least = int(amounts[np.argmax(gain > _TIE)])
    return Threshold(own, rival, dice, chicken, least, not (gain[(amounts > least) & (amounts < room)] < -_TIE).any())


def chart(solution: Solution, move: str, scores: Sequence[Sequence[int]] | None = None) -> list[list[Threshold]]:
    """A row for each pair of scores, by default a spread of them, and a column for each of `hands_of`."""
    levels = levels_of(solution.spec, TERMINAL_LEVELS, move)
    pairs = scores or [(own, rival) for own in levels for rival in levels]
    return [[threshold(solution, move, own, rival, *hand) for hand in hands_of(solution.spec)] for own, rival in pairs]


def chart_table(rows: list[list[Threshold]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    for title in ("you", "rival", *(f"{cell.dice}{'+C' * cell.chicken} " for cell in rows[0])):
        table.add_column(title, justify="right", no_wrap=True)
    table.columns[0].style = table.columns[1].style = "cyan"
    for row, following in zip(rows, [*rows[1:], rows[-1]], strict=True):
        cells = (str(cell) + " " * cell.steady for cell in row)
        table.add_row(str(row[0].own), f"{row[0].rival} ", *cells, end_section=following[0].own != row[0].own)
    return table


def chart_picture(solution: Solution, title: str) -> "Figure":
    """A panel for each move and hand, with the scores along its sides."""
    spec = solution.spec
    dice, panels = spec.rules["dice"], [(move, hand) for move in moves_of(spec) for hand in hands_of(spec)]
    rows = len(panels) // dice
    figure, grid = new_figure(rows, dice, (max(3.0 * dice, 9), 2.6 * rows + 0.9), squeeze=False)
    for axes, (move, (count, chicken)) in zip(grid.flat, panels, strict=True):
        levels = levels_of(spec, PICTURE_LEVELS, move)
        cells = [[threshold(solution, move, own, rival, count, chicken) for rival in levels] for own in levels]
        _draw_panel(axes, cells, levels, "Blues" if move == "bank" else "Oranges", spec.rules["target"])
        hand = f"{count} {'die' if count == 1 else 'dice'}{' + chicken die' * chicken}"
        axes.set_title(f"{move.capitalize()}: {hand}", fontsize=10, loc="left", fontweight="bold")
        axes.set_xlabel("rival's score", fontsize=8)
        axes.set_ylabel("your score" if count == 1 else "", fontsize=8)
    figure.suptitle(
        f"Perfect play at {title}\nThe least points to bank, or to steal, by the dice left. {LEGEND}", wrap=True
    )
    return figure


def _draw_panel(axes: Any, cells: list[list[Threshold]], levels: list[int], colours: str, target: int) -> None:
    darkest = np.log(2 * target / POINT)
    shades = np.log([[(cell.points or 2 * target) / POINT for cell in row] for row in cells]) / darkest
    axes.imshow(shades, cmap=colours, vmin=0, vmax=1, origin="lower", aspect="auto")
    for (row, column), shade in np.ndenumerate(shades):
        ink = "white" if shade > 0.6 else INK
        axes.text(column, row, str(cells[row][column]), ha="center", va="center", fontsize=8, color=ink)
    axes.grid(False)
    axes.set_xticks(range(len(levels)), map(str, levels), fontsize=7.5)
    axes.set_yticks(range(len(levels)), map(str, levels), fontsize=7.5)
