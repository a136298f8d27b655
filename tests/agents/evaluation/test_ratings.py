from itertools import combinations

import numpy as np
import pytest

from chicken_agents.core.statistics.intervals import Moments, bounded_interval
from chicken_agents.evaluation.matches.sprt import expected_points
from chicken_agents.evaluation.tournaments.ratings import ELO, has_open_gap, ratings


def results(elos, groups):
    generator = np.random.default_rng(0)
    return {
        (one, other): Moments.of(generator.binomial(2, expected_points(elos[one] - elos[other]), groups) / 2)
        for one, other in combinations(range(len(elos)), 2)
    }


def test_known_ratings_are_found():
    truth = [-250, 0, 40, 210]
    pairs = results(truth, 20_000)
    assert [each.elo for each in ratings(4, pairs, draws=40)] == pytest.approx(truth, abs=4)
    anchored = ratings(4, pairs, anchor=0, draws=40)
    assert [each.elo for each in anchored] == pytest.approx(np.add(truth, 250), abs=5)
    assert anchored[0].interval == (0, 0)


def test_with_two_agents_the_interval_is_their_win_rates():
    pairs = results([100, 0], 500)
    ends = np.array(bounded_interval(pairs[0, 1]))
    assert ratings(2, pairs, anchor=1)[0].interval == pytest.approx(ELO * np.log(ends / (1 - ends)), abs=3)


def test_a_clean_sweep_has_a_finite_rating_and_is_flagged():
    pairs = {(0, 1): Moments.of([1] * 50), (0, 2): Moments.of([1] * 50), (1, 2): Moments.of([0.5] * 50)}
    best, *rest = ratings(3, pairs, draws=40)
    assert best.interval[0] < best.elo < best.interval[1] < 5000 and rest[0].elo == rest[1].elo < best.elo - 600
    assert has_open_gap(3, pairs) and not has_open_gap(3, results([0, 10, 20], 50))


def test_agents_that_no_result_links_are_unrated():
    assert [each is None for each in ratings(3, results([0, 10], 50), draws=40)] == [False, False, True]
    assert ratings(2, {}) == [None, None]
