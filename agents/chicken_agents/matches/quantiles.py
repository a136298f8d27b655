"""Quantiles of the beta and Student distributions, so that a match needs no scipy."""

import math
from statistics import NormalDist

_LARGE = 2000  # from here on, the normal quantile with a term for skew is as good


def _beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by Lentz's method on its continued fraction."""
    if x > (a + 1) / (a + b + 2):
        return 1 - _beta_cdf(1 - x, b, a)
    if x <= 0:
        return 0.0
    front = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)) / a
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 10_000):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        lower, upper = 1 / ((1 + term * lower) or 1e-300), (1 + term / upper) or 1e-300
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-12:
            break
    return front / fraction


def beta_quantile(chance: float, a: float, b: float) -> float:
    if min(a, b) > _LARGE:
        z, total = NormalDist().inv_cdf(chance), a + b
        skew = 2 * (b - a) * math.sqrt(total + 1) / ((total + 2) * math.sqrt(a * b))
        return a / total + (z + skew * (z * z - 1) / 6) * math.sqrt(a * b / (total + 1)) / total
    low, high = 0.0, 1.0
    for _ in range(44):
        middle = (low + high) / 2
        low, high = (middle, high) if _beta_cdf(middle, a, b) < chance else (low, middle)
    return (low + high) / 2


def student_quantile(chance: float, freedom: float) -> float:
    """For a `chance` over one half."""
    if freedom > _LARGE:
        z = NormalDist().inv_cdf(chance)
        return z + (z**3 + z) / (4 * freedom)
    x = beta_quantile(2 * (1 - chance), freedom / 2, 0.5)
    return math.sqrt(freedom * (1 - x) / x)
