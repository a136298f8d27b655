"""Intervals for the mean of independent results. In a match, a result is a group: one game's luck in every seating."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from chicken_agents.core.statistics.quantiles import beta_quantile, student_quantile

Interval = tuple[float, float]

LEVEL = 0.95
# Both were chosen for their coverage, which benchmarks/coverage.py measures.
LEAST_ALLOWANCE = 0.6  # games
HALVED_AT = 8  # summed squares, in games won, at which the rest of the allowance is halved


@dataclass(frozen=True)
class Moments:
    """All that an interval needs to know of a list of results."""

    count: float
    mean: float
    squares: float  # of the differences from the mean, summed

    @classmethod
    def of(cls, results: Any) -> "Moments":
        """The moments of a list of results."""
        if isinstance(results, Moments):
            return results
        values = np.asarray(results, np.float64).ravel()
        mean = float(values.mean()) if len(values) else 0.0
        return cls(len(values), mean, float(((values - mean) ** 2).sum()))

    def joined(self, value: float, weight: float) -> tuple[float, float, float]:
        """The count, mean and squares after one more result, which counts `weight` times."""
        count, gap = self.count + weight, value - self.mean
        return count, self.mean + gap * weight / count, self.squares + gap * gap * weight * self.count / count


def beta_like(count: float, mean: float, squares: float) -> tuple[float, float]:
    """The beta distribution with the mean and variance that the Bayesian bootstrap gives these results' mean."""
    size = mean * (1 - mean) * count * (count + 1) / squares - 1
    return mean * size, (1 - mean) * size


def _lower_end(results: Moments, chance: float, seats: int) -> float:
    if results.mean <= 1e-12:
        return 0.0
    doubt, least = 1 / (1 + results.squares * seats**2 / HALVED_AT), LEAST_ALLOWANCE / seats
    allowance = least + (1 - least) * doubt
    smooth = beta_quantile(chance, *beta_like(*results.joined(0.0, allowance)))
    # Of all results with this mean and spread, those that are 0 or else `high` leave the most room below.
    high = results.mean + results.squares / results.count / results.mean
    hits = results.count * results.mean / high
    cautious = high * beta_quantile(chance, hits, max(results.count - hits, 0.0) + allowance)
    return min(results.mean, smooth + doubt**2 * (cautious - smooth))


def bounded_interval(results: Any, level: float = LEVEL, seats: int = 2) -> Interval:
    """For results from 0 to 1, given as a list or as `Moments`: the win rates of groups of `seats` games each.

    While the results show little spread, each end is Clopper and Pearson's, which allows for one more result at that
    extreme. As their spread grows it becomes the Bayesian bootstrap's, with a smaller allowance.
    """
    seen = Moments.of(results)
    if not seen.count:
        return 0.0, 1.0
    chance, mirrored = (1 - level) / 2, Moments(seen.count, 1 - seen.mean, seen.squares)
    return _lower_end(seen, chance, seats), max(seen.mean, 1 - _lower_end(mirrored, chance, seats))


def student_interval(results: Any, level: float = LEVEL, telling: int | None = None) -> Interval | None:
    """For results with no useful bounds, such as score margins. None where there are fewer than two.

    Where only `telling` of them are not zero, as between agents that nearly always play alike, only those count as
    evidence of the spread.
    """
    seen = Moments.of(results)
    if (freedom := (seen.count if telling is None else telling) - 1) < 1:
        return None
    reach = student_quantile((1 + level) / 2, freedom) * math.sqrt(seen.squares / (seen.count - 1) / seen.count)
    return seen.mean - reach, seen.mean + reach


def luck_free_interval(results: Any, level: float = LEVEL) -> Interval:
    """For luck-free win rates, which lie close together and can stray outside 0 to 1.

    It is Student's interval, but never narrower than the shift that one more group, all won or all lost, would bring.
    """
    seen = Moments.of(results)
    low, high = student_interval(seen, level) or (0.0, 1.0)
    low, high = min(low, seen.joined(0.0, 1)[1]), max(high, seen.joined(1.0, 1)[1])
    return min(max(low, 0.0), 1.0), max(min(high, 1.0), 0.0)
