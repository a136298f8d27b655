"""Solving a small round, and playing the solution."""

import shutil

import numpy as np
import pytest

import chicken_envs
import paths
from chicken_agents import TASKS, exploit, play_match, solve
from chicken_agents.core.cfr import INFORMATION_STATE, PAYOFF, SequenceForm, equilibrium
from chicken_agents.games.chickenfoot.exact import solution
from chicken_envs import BadInput, game_spec, load_agent
from judged import as_json, evaluate, refusal

TINY = TASKS["chickenfoot-tiny"].spec
SAMPLED = game_spec(TINY, hand_size=4)
RULES = [word for rule in ("max_pip=3", "hand_size=4", "opening_arms=2", "rounds=1") for word in ("--rule", rule)]


def test_cfr_finds_the_mixture_of_a_matrix_game():
    """Rock, paper, scissors, in which a win with rock counts double."""
    matrix, states = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]], np.array([(0, 1, 4)], INFORMATION_STATE)
    payoffs = np.array([((1 + row, 1 + column), pay) for (row, column), pay in np.ndenumerate(matrix)], PAYOFF)
    plans, value = equilibrium(SequenceForm((states, states), payoffs), 1e-6, 1000, lambda *_: None)
    assert np.allclose(plans, [[1, 1 / 4, 1 / 2, 1 / 4]] * 2, atol=1e-4) and abs(value) < 1e-5


def test_the_tiny_game_is_solved():
    wins = solve(TINY).best_response_wins
    assert 0.5 <= wins <= 0.5001
    agent = load_agent("optimal", TINY)
    agent.reads_history_in_endgames = True  # so that nothing is taken on its word
    assert exploit(TINY, agent).best_response_wins == pytest.approx(wins)


def test_optimal_draws_its_moves_by_its_probabilities_and_holds_off_the_response():
    agent, games = load_agent("optimal", TINY), chicken_envs.batch(TINY, 40_000, seed=0, history=True, skip_forced=True)
    chances = agent.probabilities(games.observations, games.masks, context=games.context)
    mixed = chances.max(axis=1) < 1
    made = np.eye(TINY.actions)[games.ask(agent)]
    assert mixed.sum() > 1000 and np.allclose(made[mixed].mean(axis=0), chances[mixed].mean(axis=0), atol=0.02)
    assert play_match(TINY, [agent, exploit(TINY, agent).response], 20_000).agents[0].interval[1] > 0.5
    assert play_match(TINY, [agent, "heuristic"], 20_000).agents[0].interval[0] > 0.5
    with pytest.raises(BadInput, match="context"):
        agent.act(games.observations, games.masks)


def test_the_solution_is_cached_and_its_first_format_opens(monkeypatch, tmp_path):
    monkeypatch.setenv("CHICKEN_CACHE", str(tmp_path))
    fresh = as_json("solve", "chickenfoot", *RULES)
    assert fresh["best_response_wins"] < 0.5001
    monkeypatch.setattr(solution, "solve", None)
    assert "is solved" in evaluate("solve", "chickenfoot", *RULES).out
    solution.TABLES.path(SAMPLED).unlink()
    shutil.copy(paths.SAMPLES / "chickenfoot.v1.table", solution.TABLES.path(SAMPLED))
    assert exploit(SAMPLED, "optimal").best_response_wins < 0.5001


def test_larger_rules_are_refused_with_their_size():
    assert "about 10^" in refusal(
        "solve", "chickenfoot", "--rule", "max_pip=4", "--rule", "rounds=1", "--rule", "hand_size=6"
    )
    assert "rounds=1" in refusal("solve", "chickenfoot", *RULES[:-2])
    assert "charts" in refusal("solve", "chickenfoot", *RULES, "--scores", "0,0")
