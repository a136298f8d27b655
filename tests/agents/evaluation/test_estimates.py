"""Estimated values: their errors are honest, and noise is never blamed on a player."""

import numpy as np
import pytest

from chicken_agents.evaluation.grading.grades import grade_agent
from chicken_agents.evaluation.grading.judges import action_values, judge
from chicken_agents.evaluation.grading.losses import grade_of, losses_of
from chicken_agents.games.dice.advice import dice_position
from chicken_agents.games.dice.judge import PlayoutJudge
from chicken_envs import game_spec
from judged import SMALL


class Noisy:
    """A judge of five moves, all equal but that the last is worse by `gap`."""

    exact, name = False, "noise"

    def __init__(self, gap):
        self.truth = np.array([0.5, 0.5, 0.5, 0.5, 0.5 - gap])

    def values(self, observations, masks, keys):
        noise = np.array([np.random.default_rng(key % 2**63).normal(0, 0.02, 5) for key in keys.tolist()])
        values = self.truth + noise
        return values, 0.02 * np.sqrt(2) * (values < values.max(axis=1, keepdims=True))


def losses_under_noise(gap):
    return losses_of(Noisy(gap), np.arange(3000.0)[:, None], np.ones((3000, 5)), np.full(3000, 4))


def test_noise_charges_a_perfect_player_nothing():
    losses = losses_under_noise(gap=0)
    assert abs(losses.loss.mean()) < 0.0015  # the best of five noisy values would charge 0.023
    assert losses.clear.mean() < 0.002


def test_a_loss_well_clear_of_the_noise_is_found():
    losses = losses_under_noise(gap=0.25)
    assert losses.loss.mean() == pytest.approx(0.25, abs=0.002)
    assert losses.clear.mean() > 0.99


@pytest.mark.parametrize(
    ("loss", "error", "grade"),
    [(0.2, 0.07, None), (0.2, 0.06, "blunder"), (0.03, 0, "mistake"), (0.01, 0, "inaccuracy"), (0.004, 0, None)],
)
def test_a_grade_needs_a_loss_that_is_both_large_and_clear(loss, error, grade):
    assert grade_of(loss, error) == grade


def test_playouts_find_the_exact_values_of_a_last_turn():
    observation, mask, _ = dice_position(SMALL, (1000, 2200), throw="1 1 4 4 6 C").observe()
    values, _ = PlayoutJudge(SMALL, 10_000, 1).values([observation], [mask])
    assert values == pytest.approx(action_values(SMALL, [observation], [mask]), abs=0.015, nan_ok=True)


def test_a_stated_error_is_the_spread_over_samples():
    spec = game_spec("dice", **SMALL.rules | {"players": 3})
    observation, mask, _ = dice_position(spec, (0, 0, 0), throw="1 1 1 4 6 -").observe()
    values, errors = judge(spec, effort=100).values([observation] * 200, [mask] * 200, np.arange(200))
    best, worst = np.nanargmax(values.mean(axis=0)), np.nanargmin(values.mean(axis=0))
    stated = errors[values[:, best] == np.nanmax(values, axis=1), worst]
    assert stated.mean() == pytest.approx((values[:, best] - values[:, worst]).std(), rel=0.2)


def test_three_players_are_graded_by_estimates():
    spec = game_spec("dice", **SMALL.rules | {"players": 3})
    poor, good = (grade_agent(spec, name, games=12, effort=100) for name in ("random", "heuristic"))
    assert (poor.exact, poor.against, poor.against_perfect_play) == (False, "heuristic", None)
    assert poor.total.loss_per_move.interval[0] > good.total.loss_per_move.interval[1]
    assert all(slip.loss > 3 * slip.error for slip in poor.costliest)
