"""The compiled network, its torch twin, and the inputs that both are given."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings

from chicken_agents.core.mlp import LANES, RELU, TANH, WIDEST, Inputs, forward, pack
from chicken_agents.core.weights import Weights
from chicken_agents.games import support
from chicken_agents.games.chickenfoot import targets as chickenfoot_lessons
from chicken_agents.games.chickenfoot.win_chance import win_chance
from chicken_agents.games.dice import targets as dice_lessons
from chicken_agents.games.networks import shape_of
from chicken_agents.training.learners.muon import Muon
from chicken_agents.training.learners.sparse_model import SparseModel
from chicken_envs import game_spec
from playing import GAMES, OPTIONS, SEEDS, positions


def listed_inputs(spec, states):
    """A value network's inputs for these states: places, values, and where each state's start."""
    lessons = {"dice": dice_lessons, "chickenfoot": chickenfoot_lessons}[spec.game]
    blank = Weights(spec, "value", [(np.zeros((1, 1), "f4"), np.zeros(1, "f4"))], spread=20.0)
    valuer = support(spec).valuer(blank, spec)
    places, values = np.zeros((len(states) + 1) * WIDEST, np.int32), np.zeros((len(states) + 1) * WIDEST, np.float32)
    starts = np.zeros(len(states) + 1, np.int32)
    lessons.list_inputs(states, spec.rulebook, valuer, np.arange(len(states)), places, values, starts)
    return places[: starts[-1]], values[: starts[-1]], starts


@pytest.mark.parametrize(("activation", "function"), [(RELU, lambda sums: sums.clip(0)), (TANH, np.tanh)])
def test_the_compiled_network_matches_plain_matrices(activation, function):
    generator, sizes = np.random.default_rng(0), [(40, 83), (83, 17), (17, 3)]
    layers = [
        (generator.normal(0, 0.3, size).astype("f4"), generator.normal(size=size[1]).astype("f4")) for size in sizes
    ]
    expected = generator.normal(size=40) * (generator.random(40) < 0.5)
    net, inputs, outputs = (
        pack(layers, activation),
        Inputs(np.zeros(WIDEST, "i4"), np.zeros(WIDEST, "f4")),
        np.zeros(LANES, "f4"),
    )
    places = np.flatnonzero(expected)
    inputs.places[: len(places)], inputs.values[: len(places)] = places, expected[places]
    forward(net, inputs, len(places), net.weights, outputs)
    for number, (weights, biases) in enumerate(layers):
        expected = (function(expected) if number else expected) @ weights + biases
    assert outputs[:3] == pytest.approx(expected, abs=1e-4)


def test_the_cpus_gradients_match_those_that_any_device_computes():
    spec = game_spec("chickenfoot", rounds=1)
    inputs = listed_inputs(spec, np.concatenate([table.games.copy() for table in positions(spec)][:-1]))
    model = SparseModel([shape_of(spec, "value")[0], 32, 16, 1], np.random.default_rng(0))
    own, portable = (
        torch.autograd.grad(model(*inputs, portable).square().sum(), list(model.parameters()))
        for portable in (False, True)
    )
    assert own[0].abs().max() > 0
    torch.testing.assert_close(own, portable)


@pytest.mark.parametrize("game", GAMES)
def test_inputs_stay_in_range_under_any_options(game):
    """Compiled code checks no index, so one past the range would read and write other memory."""

    @settings(max_examples=25)
    @given(OPTIONS[game], SEEDS)
    def check(options, seed):
        spec = game_spec(game, **options)
        places, values, starts = listed_inputs(
            spec, np.concatenate([t.games.copy() for t in positions(spec, seed)][:-1])
        )
        assert 0 <= places.min() <= places.max() < shape_of(spec, "value")[0]
        assert np.isfinite(values).all()
        assert np.diff(starts).max() < WIDEST

    check()


@pytest.mark.parametrize("players", [2, 4])
def test_a_chickenfoot_network_is_told_nothing_of_unseen_tiles(players):
    spec = game_spec("chickenfoot", players=players, rounds=2)
    tables = [table.copy() for table in positions(spec)][:-1]
    real = np.concatenate([table.games for table in tables])
    forked = np.concatenate([table.fork(table.to_move, 1).games for table in tables])
    assert not np.array_equal(real["place"], forked["place"])
    assert all(map(np.array_equal, listed_inputs(spec, real), listed_inputs(spec, forked)))


def test_a_lead_counts_for_more_as_the_rounds_run_out():
    totals = np.array([40, 60, 60], np.int32)
    chances = [win_chance(totals, 3, 0, rounds_left, 20.0) for rounds_left in (6, 3, 1, 0)]
    assert 1 / 3 < chances[0] < chances[1] < chances[2] < chances[3] == 1
    assert sum(win_chance(totals, 3, seat, 2, 20.0) for seat in range(3)) == pytest.approx(1)
    assert win_chance(totals[1:], 2, 0, 0, 20.0) == 0.5


def test_muon_steps_equally_far_along_strong_and_weak_directions():
    weights = torch.nn.Parameter(torch.zeros(50, 4))
    weights.grad = torch.from_numpy(np.random.default_rng(0).normal(size=(50, 4)) * [1, 2, 10, 30]).float()
    gradient, optimizer = weights.grad.clone(), Muon([weights])
    optimizer.param_groups[0]["lr"] = 0.1
    optimizer.step()
    sizes = torch.linalg.svdvals(weights.detach())
    assert sizes.min() > 0.99 * sizes.max()
    assert (weights * gradient).sum() < 0
