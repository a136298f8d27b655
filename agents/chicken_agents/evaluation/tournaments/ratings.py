"""Bradley-Terry ratings on the Elo scale, fitted by choix."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from chicken_agents.core.statistics.intervals import LEVEL, Interval, Moments, beta_like
from chicken_agents.core.statistics.quantiles import student_quantile
from chicken_envs.compiled import Array

ELO = 400 / math.log(10)  # Elo points in one unit of log odds
DRAWS = 1000  # refits behind an interval
PRIOR = 0.5  # groups won, and as many lost, added to each pair, so that a clean sweep has a finite rating

Pairs = Mapping[tuple[int, int], Moments]  # the first agent's points in each group of games, from 0 to 1


@dataclass(frozen=True)
class Rating:
    """A rating in Elo points, and its 95% interval."""

    elo: float
    interval: Interval


def _reach(start: int, edges: Array) -> list[int]:
    found = np.arange(len(edges)) == start
    while (more := found | edges[found].any(0)).sum() > found.sum():
        found = more
    return np.flatnonzero(found).tolist()


def rated_together(count: int, pairs: Pairs, anchor: int | None = None) -> list[int]:
    """The agents that results link to `anchor`, or else the largest such set. Only they can share a scale."""
    edges = np.zeros((count, count), bool)
    for one, other in pairs:
        edges[one, other] = edges[other, one] = True
    linked = max((_reach(start, edges) for start in (range(count) if anchor is None else [anchor])), key=len)
    return linked if len(linked) > 1 else []


def has_open_gap(count: int, pairs: Pairs) -> bool:
    """Whether some agents never took a point from the others, so that the games set no limit on the gap."""
    scored = np.zeros((count, count), bool)
    for (one, other), points in pairs.items():
        scored[one, other], scored[other, one] = points.mean > 0, points.mean < 1
    linked = rated_together(count, pairs)
    return any(_reach(linked[0], edges) != linked for edges in (scored, scored.T)) if linked else False


def ratings(count: int, pairs: Pairs, anchor: int | None = None, draws: int = DRAWS) -> list[Rating | None]:
    """Ratings with `anchor`, or else their mean, at 0. An agent that no result links to the rest has None.

    For the intervals, each pair's rate is drawn again and again as its groups' spread allows, and the ratings refitted.
    A few groups understate that spread, so the intervals are then stretched as Student's are.
    """
    import choix

    linked = rated_together(count, pairs, anchor)
    found: list[Rating | None] = [None] * count
    if not linked:
        return found
    kept = {pair: points for pair, points in sorted(pairs.items()) if pair[0] in linked}
    ones, others = np.searchsorted(linked, list(kept)).T
    groups = np.array([points.count for points in kept.values()])
    smoothed = (Moments(*points.joined(0.0, PRIOR)).joined(1.0, PRIOR) for points in kept.values())
    won, lost = np.array([beta_like(*moments) for moments in smoothed]).T

    def fit(rates: Array, start: Array | None = None) -> Array:
        wins, rates = np.zeros((len(linked), len(linked))), np.clip(rates, 1e-9, 1 - 1e-9)
        wins[ones, others], wins[others, ones] = groups * rates, groups * (1 - rates)
        strengths = choix.ilsr_pairwise_dense(wins, initial_params=start, max_iter=10_000, tol=1e-6)
        return strengths - (strengths.mean() if anchor is None else strengths[linked.index(anchor)])

    best, generator = fit(won / (won + lost)), np.random.default_rng(0)
    refits = [fit(np.asarray(generator.beta(won, lost)), best) for _ in range(draws)]
    lows, highs = np.quantile(refits, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0, method="weibull")
    stretch = student_quantile((1 + LEVEL) / 2, groups.min()) / NormalDist().inv_cdf((1 + LEVEL) / 2)
    lows, highs = best - stretch * np.maximum(best - lows, 0), best + stretch * np.maximum(highs - best, 0)
    for agent, *figures in zip(linked, best, lows, highs, strict=True):
        elo, low, high = (round(ELO * float(figure), 2) + 0.0 for figure in figures)
        found[agent] = Rating(elo, (low, high))
    return found
