"""Intervals for the mean of independent results. In a match, a result is a group: one game's luck in every seating."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from chicken_agents.matches.quantiles import beta_quantile, student_quantile

Interval = tuple[float, float]

LEVEL = 0.95


@dataclass(frozen=True)
class Moments:
    """All that an interval needs to know of a list of results."""

    count: float
    mean: float
    squares: float  # of the differences from the mean, summed

    @classmethod
    def of(cls, results: Any) -> "Moments":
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


def _upper_end(results: Moments, chance: float) -> float:
    if results.mean >= 1 - 1e-12:
        return 1.0
    weight = 0.3 + 0.7 / (1 + results.squares / 2)
    return max(results.mean, beta_quantile(chance, *beta_like(*results.joined(1.0, weight))))


def bounded_interval(results: Any, level: float = LEVEL) -> Interval:
    """For results from 0 to 1, such as win rates of groups, given as a list or as `Moments`.

    Each end allows for one more result at that extreme, which the sample may have missed. With no wins or all wins
    this is Clopper and Pearson's interval. The allowance shrinks as the results themselves show their spread.
    """
    seen = Moments.of(results)
    if not seen.count:
        return 0.0, 1.0
    chance, mirrored = (1 + level) / 2, Moments(seen.count, 1 - seen.mean, seen.squares)
    return min(seen.mean, 1 - _upper_end(mirrored, chance)), _upper_end(seen, chance)


def student_interval(results: Any, level: float = LEVEL) -> Interval | None:
    """For results with no useful bounds, such as score margins. None where there are fewer than two."""
    seen = Moments.of(results)
    if seen.count < 2:
        return None
    reach = student_quantile((1 + level) / 2, seen.count - 1) * math.sqrt(seen.squares / (seen.count - 1) / seen.count)
    return seen.mean - reach, seen.mean + reach


def luck_free_interval(results: Any, level: float = LEVEL) -> Interval:
    """For luck-free win rates, which lie close together and can stray outside 0 to 1.

    It is Student's interval, but never narrower than the shift that one more group, all won or all lost, would bring.
    """
    seen = Moments.of(results)
    low, high = student_interval(seen, level) or (0.0, 1.0)
    low, high = min(low, seen.joined(0.0, 1)[1]), max(high, seen.joined(1.0, 1)[1])
    return min(max(low, 0.0), 1.0), max(min(high, 1.0), 0.0)
