"""Quantiles of the beta and Student distributions.

`scipy.special` has both, and the tests compare them. But a match must run on the base install, which has no SciPy.
"""

import math
from functools import lru_cache
from statistics import NormalDist

_LARGE = 2000  # from here on, the normal quantile with a term for skew is as good


def _beta_density(x: float, a: float, b: float) -> float:
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(scale + (a - 1) * math.log(x) + (b - 1) * math.log1p(-x))


def _beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by Lentz's method on its continued fraction."""
    flipped = x > (a + 1) / (a + b + 2)
    front = _beta_density(x, a, b) * x * (1 - x)
    if flipped:
        x, a, b = 1 - x, b, a
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 10_000):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        lower, upper = 1 / ((1 + term * lower) or 1e-300), (1 + term / upper) or 1e-300
        fraction *= upper * lower
        if abs(upper * lower - 1) < 1e-12:
            break
    return 1 - front / (a * fraction) if flipped else front / (a * fraction)


def beta_quantile(chance: float, a: float, b: float) -> float:
    """Newton's method from the normal quantile, halving the bracket wherever a step would leave it."""
    z, total = NormalDist().inv_cdf(chance), a + b
    skew = 2 * (b - a) * math.sqrt(total + 1) / ((total + 2) * math.sqrt(a * b))
    spread = math.sqrt(a * b / (total + 1)) / total
    x = a / total + (z + skew * (z * z - 1) / 6) * spread
    if min(a, b) > _LARGE:
        return x
    low, high = 0.0, 1.0
    while high - low > 1e-15:
        x = x if low < x < high else (low + high) / 2
        excess = _beta_cdf(x, a, b) - chance
        low, high = (low, x) if excess > 0 else (x, high)
        step = excess / (_beta_density(x, a, b) or 1e-300)
        if abs(step) < 1e-7 * min(spread, x, 1 - x):
            return x - step
        x -= step
    return (low + high) / 2


@lru_cache(maxsize=256)
def student_quantile(chance: float, freedom: float) -> float:
    """For a `chance` over one half."""
    if freedom > _LARGE:
        z = NormalDist().inv_cdf(chance)
        return z + (z**3 + z) / (4 * freedom)
    x = beta_quantile(2 * (1 - chance), freedom / 2, 0.5)
    return math.sqrt(freedom * (1 - x) / x)
