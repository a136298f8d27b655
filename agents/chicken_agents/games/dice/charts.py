"""Perfect play as a player can read it: when to bank and when to steal, by the dice left and the scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.games.dice.solved_values import Solution
from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.games import kernels
from chicken_envs.games.dice.state import BANK, DECIDING, POINT, ROLL, STEAL

LEVELS = (0, 0.2, 0.5, 0.8)  # scores, as parts of the target
_TIE = 1e-6

Span = tuple[int, int | None]  # the least and most points; None for no end


class Cell(NamedTuple):
    """The amounts at which a move is right, for one pair of scores and the dice that would be thrown.

    Attributes:
        own: The mover's score.
        rival: The rival's score.
        dice: The regular dice that would be thrown next.
        chicken: Whether the chicken die is with them.
        spans: Each range of points in which the move is right, as `(least, most)`. `most` is `None` for no end.
        has_gaps: Whether the move is wrong at some larger amount that is still short of the target.
        stops_short: Whether banking is right at some amount, but not once that would reach the target.
    """

    own: int
    rival: int
    dice: int
    chicken: bool
    spans: list[Span]
    has_gaps: bool
    stops_short: bool

    @property
    def least(self) -> int | None:
        """The least amount at which the move is right, or `None` if it never is."""
        return self.spans[0][0] if self.spans else None


def hands_of(spec: Spec) -> list[tuple[int, bool]]:
    """Each number of regular dice that can be thrown, with the chicken die and without."""
    sides = (True, False) if spec.rules["chicken_faces"] else (False,)
    return [(dice, chicken) for chicken in sides for dice in range(1, spec.rules["dice"] + 1)]


def _least_score(spec: Spec) -> int:
    return int(max(spec.rules["opening"], spec.rules["least_bank"]))


def moves_of(spec: Spec) -> list[str]:
    """The moves that get a chart."""
    return ["bank", "steal"] if spec.rules["steal"] and _least_score(spec) < spec.rules["target"] else ["bank"]


def levels_of(spec: Spec, move: str, parts: Sequence[float] = LEVELS) -> list[int]:
    """Round scores that can occur when `move` is a choice. Only a seat on the board steals, or is stolen from."""
    target, opening = spec.rules["target"], _least_score(spec)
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


def _spans(amounts: Array, gains: Array) -> list[Span]:
    """Where `gains` is positive. A tie, or an amount at which there is no choice, neither starts nor ends a span."""
    decided = np.abs(gains) > _TIE
    changes = amounts[decided][np.diff(gains[decided] > 0, prepend=False)].tolist()
    ends = [amount - POINT for amount in changes[1::2]]
    return list(zip(changes[::2], [*ends, None], strict=False))


def cell(solution: Solution, move: str, own: int, rival: int, dice: int, chicken: bool) -> Cell:
    """When to `"bank"` rather than throw these dice, or to `"steal"` them rather than start afresh."""
    room, hand = solution.spec.rules["target"] - own, {"dice_left": dice, "chicken_left": chicken}
    if move == "bank":
        amounts = np.arange(POINT, (room if solution.spec.rules["exact"] else room + solution.cap) + 1, POINT)
        values = _values(solution, (own, rival), len(amounts), phase=DECIDING, turn_points=amounts, **hand)
    else:
        least = max(POINT, solution.spec.rules["least_bank"])
        amounts = np.arange(least, rival + 1, POINT)  # the rival's score includes the offer
        values = _values(solution, (own, rival), len(amounts), offer=amounts, **hand)
    spans = _spans(amounts, values[:, BANK if move == "bank" else STEAL] - values[:, ROLL])
    ends = [end for _, end in spans if end is not None]
    stops_short = move == "bank" and any(end >= room - POINT for end in ends)
    has_gaps = any(end < room - POINT or move == "steal" for end in ends)
    return Cell(own, rival, dice, chicken, spans, has_gaps, stops_short)


def chart(solution: Solution, move: str, scores: Sequence[Sequence[int]] | None = None) -> list[list[Cell]]:
    """A row for each pair of scores, by default a spread of them, and a column for each of `hands_of`."""
    levels = levels_of(solution.spec, move)
    pairs = scores or [(own, rival) for own in levels for rival in levels]
    return [[cell(solution, move, own, rival, *hand) for hand in hands_of(solution.spec)] for own, rival in pairs]
