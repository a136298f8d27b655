import itertools

import numpy as np
import pytest
from scipy import stats

from chicken_agents.core.statistics.intervals import Moments, bounded_interval, luck_free_interval, student_interval
from chicken_agents.core.statistics.quantiles import beta_quantile, student_quantile


def test_quantiles_agree_with_scipy():
    sizes = (0.08, 0.5, 1, 3.7, 40, 1999, 2001, 1e5, 1e8)
    for a, b, chance in itertools.product(sizes, sizes, (0.025, 0.975)):
        assert abs(beta_quantile(chance, a, b) - stats.beta.ppf(chance, a, b)) < 1e-3 * stats.beta.std(a, b)
    for freedom in (1, 2, 9, 500, 2001, 1e8):
        assert student_quantile(0.975, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


@pytest.mark.parametrize("groups", [1, 3, 50, 10_000])
def test_no_wins_and_all_wins_get_clopper_and_pearsons_interval(groups):
    exact = stats.binomtest(0, groups).proportion_ci().high
    assert bounded_interval([0] * groups) == pytest.approx((0, exact))
    assert bounded_interval([1] * groups) == pytest.approx((1 - exact, 1))


def test_results_that_all_agree_still_leave_room():
    for interval in (bounded_interval, luck_free_interval):
        low, high = interval([0.5] * 20)
        assert 0.3 < low < 0.49 and high == pytest.approx(1 - low)
    assert bounded_interval([]) == (0, 1)


def exact_coverage(groups, truths):
    """Over every possible two-seat match. A truth gives the chances that a group is lost, split and won."""
    counts = np.array([(lost, split, groups - lost - split) for lost, split in np.ndindex(groups + 1, groups + 1)])
    counts = counts[counts[:, 2] >= 0]
    lows, highs = np.transpose([bounded_interval(np.repeat([0, 0.5, 1], each)) for each in counts])
    rates = np.dot(truths, [0, 0.5, 1])
    return [
        stats.multinomial.pmf(counts, groups, truth) @ ((lows <= rate) & (rate <= highs))
        for truth, rate in zip(truths, rates, strict=True)
    ]


def test_ordinary_matches_are_covered_94_to_97_percent_of_the_time():
    truths = [(0.25, 0.5, 0.25), (0.2, 0.65, 0.15), (0.1, 0.45, 0.45), (0.01, 0.16, 0.83), (0.3, 0, 0.7)]
    assert all(0.94 <= rate <= 0.97 for rate in exact_coverage(100, truths))


@pytest.mark.parametrize("groups", [1, 2, 5, 20])
def test_the_edges_are_covered_no_less(groups):
    steps = (0, 0.002, 0.02, 0.07, 0.15, 0.25, 0.35, 0.5)
    truths = [order for a in steps for b in steps for order in ((a, b, 1 - a - b), (a, 1 - a - b, b))]
    assert min(exact_coverage(groups, truths)) >= 0.94


@pytest.mark.parametrize(("groups", "chance", "most"), [(1, 0.01, 1), (5, 0.01, 1), (125, 0.125, 0.97)])
def test_coverage_with_eight_seats(groups, chance, most):
    samples = np.random.default_rng(0).binomial(8, chance, (3000, groups)) / 8
    ends = [bounded_interval(sample, seats=8) for sample in samples]
    assert 0.94 <= np.mean([low <= chance <= high for low, high in ends]) <= most


def test_margins_get_students_interval():
    margins = [120, -40, 310, 5, 90]
    assert student_interval(margins) == pytest.approx(tuple(stats.ttest_1samp(margins, 0).confidence_interval()))
    assert student_interval([7]) is None


def test_margins_that_are_nearly_all_zero_say_little():
    margins = Moments.of([0] * 98 + [300, 500])
    assert student_interval(margins, telling=1) is None
    assert student_interval(margins, telling=2)[1] > 3 * student_interval(margins)[1]
