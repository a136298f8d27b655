"""One player's losses over many games, added up into a grade."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.judge import CLEAR, Judge
from chicken_agents.core.reports.console import captured
from chicken_agents.core.statistics.intervals import Interval, student_interval
from chicken_agents.evaluation.grading.losses import GRADES, losses_of
from chicken_agents.games import support
from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.games import View


@dataclass(frozen=True)
class Figure:
    """A measured mean.

    Attributes:
        mean: Its value.
        interval: Its 95% interval, or `None` if one game is all there is.
    """

    mean: float
    interval: Interval | None


@dataclass(frozen=True)
class Part:
    """Some of a player's unforced moves, and the chance to win that they gave away.

    Attributes:
        kind: Which moves, such as `"keeps"` or `"all"`.
        moves: How many there were.
        loss_per_game: What they gave away in a game.
        loss_per_move: What one of them gave away.
    """

    kind: str
    moves: int
    loss_per_game: Figure
    loss_per_move: Figure


@dataclass(frozen=True)
class Slip:
    """A costly move.

    Attributes:
        position: Where it was made, with the mover's score first.
        move: The move that was made.
        better: The judge's choice.
        loss: The chance to win that it gave away.
        error: The standard error of `loss`, which is 0 where values are exact.
    """

    position: str
    move: str
    better: str
    loss: float
    error: float


@dataclass(frozen=True)
class Grade:
    """How much chance to win a player gives away, and where. `print` shows it as the `grade` command does.

    Attributes:
        name: The player.
        spec: The game and its rules.
        exact: Whether the values are exact, or else estimates.
        judge: What the values come from.
        games: How many games were graded.
        total: The losses of all unforced moves.
        parts: The same for each kind of choice.
        grades: How many moves were clearly blunders, mistakes and inaccuracies.
        costliest: The worst moves, the worst first.
        against: The agent in the other seats, or `None` for recorded games.
        wins: The share of games won against that agent.
        against_perfect_play: The win rate against `optimal`, worked out from the losses. It has no luck in it.
        games_saved: How many times more games it would take to be as sure of that rate by counting wins.
    """

    name: str
    spec: Spec
    exact: bool
    judge: str
    games: int
    total: Part
    parts: list[Part]
    grades: dict[str, int]
    costliest: list[Slip]
    against: str | None = None
    wins: Figure | None = None
    against_perfect_play: Figure | None = None
    games_saved: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `grade --json` prints for one player."""
        fields = {name: value for name, value in asdict(self).items() if name != "spec"}
        return {"game": self.spec.game, "rules": dict(self.spec.rules), **fields}

    def __str__(self) -> str:
        from chicken_agents.evaluation.grading.report import print_grade  # which imports this module

        return captured(print_grade, self)


class MadeChoices(NamedTuple):
    """Unforced moves, one a row."""

    games: Array  # the totals' number for each one's game
    observations: Array
    masks: Array
    actions: Array
    view: Callable[[int], View]  # of a row, before its move
    histories: Array | None = None


def ratio(tops: Array, bottoms: Array) -> Figure:
    """`sum(tops) / sum(bottoms)` over independent groups, with the delta method's interval. It is never under 0."""
    if not bottoms.sum():
        return Figure(0.0, None)
    mean = float(tops.sum() / bottoms.sum())
    ends = student_interval(mean + (tops - mean * bottoms) / bottoms.mean())
    return Figure(max(mean, 0.0), (max(ends[0], 0.0), max(ends[1], 0.0)) if ends else None)


class LossTotals:
    """Judges one player's moves as they come, and keeps their sums by game and by kind of choice."""

    def __init__(self, spec: Spec, judge: Judge, costliest: int) -> None:
        self.spec, self.judge, self._costliest = spec, judge, costliest
        self._groups: dict[Hashable, int] = defaultdict(lambda: len(self._groups))
        self._group_of: list[int] = []
        self._losses, self._moves = np.zeros((2, 0, len(support(spec).choice_kinds)))
        self._slips: dict[tuple[str, str], Slip] = {}
        self._grades = Counter(dict.fromkeys((name for name, _ in GRADES), 0))

    def new_games(self, groups: Sequence[Hashable]) -> Array:
        """Numbers some more games. Those of one group share their luck, and count as one in intervals."""
        first = len(self._group_of)
        self._group_of += [self._groups[group] for group in groups]
        if len(self._group_of) > len(self._losses):
            more = (0, len(self._group_of)), (0, 0)
            self._losses, self._moves = np.pad(self._losses, more), np.pad(self._moves, more)
        return np.arange(first, len(self._group_of))

    @property
    def losses(self) -> Array:
        """What was given away in each game."""
        return self._losses[: len(self._group_of)].sum(axis=1)

    def add(self, choices: MadeChoices) -> None:
        losses = losses_of(self.judge, choices.observations, choices.masks, choices.actions, choices.histories)
        cells = choices.games, support(self.spec).kinds_of(self.spec, choices.observations, choices.masks)
        np.add.at(self._losses, cells, losses.loss)
        np.add.at(self._moves, cells, 1)
        ungraded = losses.clear
        for name, least in GRADES:
            self._grades[name] += int((ungraded & (losses.loss >= least)).sum())
            ungraded &= losses.loss < least
        surely = losses.loss - CLEAR * losses.error  # ranking by the estimate itself would favour the noisiest
        for row in sorted(np.flatnonzero(losses.clear & (surely > self._bar())), key=lambda row: -surely[row]):
            if surely[row] <= self._bar():
                break
            move, better = (self.spec.action_names[moves[row]] for moves in (choices.actions, losses.better))
            slip = Slip(
                self._position(choices.view(int(row))), move, better, *(float(part[row]) for part in losses[1:3])
            )
            ranked = sorted((self._slips | {(slip.position, move): slip}).items(), key=lambda item: -_surely(item[1]))
            self._slips = dict(ranked[: self._costliest])

    def _bar(self) -> float:
        """What a slip must cost to be listed."""
        return min(map(_surely, self._slips.values()), default=1.0) if len(self._slips) >= self._costliest else 0.0

    def _position(self, view: View) -> str:
        scores, seat = view["scores"], view["seat"]
        return self.spec.position(view | {"scores": scores[seat:] + scores[:seat]})

    def _part(self, kind: str, columns: slice) -> Part:
        groups = np.array(self._group_of, np.int64)
        losses, moves = (
            np.bincount(groups, table[: len(groups), columns].sum(axis=1)) for table in (self._losses, self._moves)
        )
        return Part(kind, int(moves.sum()), ratio(losses, np.bincount(groups)), ratio(losses, moves))

    def grade(self, name: str, **results: Any) -> Grade:
        parts = [
            self._part(kind, slice(place, place + 1)) for place, kind in enumerate(support(self.spec).choice_kinds)
        ]
        return Grade(
            *(name, self.spec, self.judge.exact, self.judge.name, len(self._group_of)),
            *(self._part("all", slice(None)), parts, dict(self._grades), list(self._slips.values())),
            **results,
        )


def _surely(slip: Slip) -> float:
    return slip.loss - CLEAR * slip.error
