"""A sequential test of whether one agent is better than another.

It is Wald's probability ratio test between two Elo differences, on groups of games, with their variance estimated as
the match goes. `benchmarks/coverage.py` measures its error rates.
"""

import math
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

import numpy as np

from chicken_envs import BadInput
from chicken_envs.compiled import Array
from chicken_envs.errors import quoted

MOST_ELO = 400
BETTER, NOT_BETTER, UNDECIDED = "better", "not better", "undecided"


def expected_points(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


@dataclass(frozen=True)
class Sprt:
    """The settings of a sequential test, for `play_match`.

    Attributes:
        elo0: A lead, in Elo, that does not count as better.
        elo1: A lead that must not be missed.
        alpha: How often, at most, an agent that leads by `elo0` or less is called better.
        beta: How often, at most, an agent that leads by `elo1` or more is called not better.

    Examples:
        >>> from chicken_agents import play_match
        >>> play_match("dice", ["heuristic", "novice"], games=10_000, sprt=Sprt(elo1=20)).sprt.verdict
        'better'
    """

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            low, high = (-MOST_ELO, MOST_ELO) if name.startswith("elo") else (1e-6, 0.25)
            if not isinstance(value, Real) or not low <= float(value) <= high:
                raise BadInput(f"{name} must be a number from {low:g} to {high:g}, not {quoted(value)}.")
        if self.elo1 <= self.elo0:
            raise BadInput(f"elo1 ({self.elo1:g}) must be above elo0 ({self.elo0:g}).")

    @property
    def bounds(self) -> tuple[float, float]:
        """The log-likelihood ratios at which the test stops."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)


class SprtRun:
    """One sequential test, in progress or finished.

    Attributes:
        settings: Its bounds and error rates.
        verdict: `"better"`, `"not better"` or `"undecided"`.
        llr: The log-likelihood ratio so far.
    """

    def __init__(self, settings: Sprt) -> None:
        self.settings, self.verdict, self.llr = settings, UNDECIDED, 0.0
        self._groups, self._total, self._squares = 0, 0.0, 0.0

    def take(self, points: Array) -> int:
        """Reads groups' results, from 0 to 1, until there is a verdict. Returns how many it read."""
        groups = self._groups + np.arange(1, len(points) + 1)
        total, squares = self._total + np.cumsum(points), self._squares + np.cumsum(points * points)
        # A lost group and a won one join the variance, so that a few results that happen to agree decide nothing.
        variance = (squares + 1 - (total + 1) ** 2 / (groups + 2)) / (groups + 1)
        worse, better = expected_points(self.settings.elo0), expected_points(self.settings.elo1)
        llr = (better - worse) * (total - groups * (worse + better) / 2) / variance
        low, high = self.settings.bounds
        decided = np.flatnonzero((llr <= low) | (llr >= high))
        last = int(decided[0]) if len(decided) else len(points) - 1
        self._groups, self._total, self._squares, self.llr = groups[last], total[last], squares[last], float(llr[last])
        if len(decided):
            self.verdict = BETTER if self.llr >= high else NOT_BETTER
        return last + 1

    def to_dict(self) -> dict[str, Any]:
        """The verdict and the settings, ready for JSON."""
        return {"verdict": self.verdict, "llr": self.llr, "bounds": list(self.settings.bounds), **asdict(self.settings)}
