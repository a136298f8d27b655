"""Rows that are no position are refused, or answered with a move in the mask. Real ones are never refused."""

import os
import subprocess
import sys
from itertools import islice

import gymnasium
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import any_rows
import chicken_envs
from any_rows import real_rows
from chicken_agents import action_values, judge, play_match
from chicken_agents.core.checks import check_positions, checked_batch
from chicken_envs import BadInput, Table, game_spec, load_agent
from playing import GAMES, IDS, OPTIONS, SEEDS, SHORT, last_legal, positions, run_episode

each_game = pytest.mark.parametrize("game", GAMES)
CAUSES = "no position of .* normalising.* other rules"


def are_positions(spec, observations, masks):
    return check_positions(spec, *checked_batch(spec, observations, masks))


@each_game
def test_no_row_takes_an_agent_or_a_judge_out_of_bounds_or_hangs_it(game):
    command = sys.executable, any_rows.__file__, game, "0"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}  # numba reads it once, on import
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1200)
    assert result.returncode == 0, result.stderr


@each_game
@settings(max_examples=150)
@given(st.data(), SEEDS)
def test_every_real_position_passes_under_any_options(game, data, seed):
    games = chicken_envs.batch(game, 16, seed=seed, **data.draw(OPTIONS[game]))
    agent = load_agent(("random", "novice")[seed % 2], games)
    for _ in range(150):
        assert are_positions(games.game_spec, games.observations, games.masks).all()
        games.step(agent.act(games.observations, games.masks, games.keys))


def test_a_described_position_passes():
    spec = game_spec("dice", players=3, exact=True)
    table = Table.from_position(spec, {"scores": [9000, 0, 9000], "to_move": 2, "turn_points": 450, "throw": "1 5"})
    assert are_positions(spec, *(part[None] for part in table.observe()[:2])).all()


@each_game
def test_rows_that_were_stored_in_half_precision_get_the_same_moves(game):
    observations, masks = real_rows(game_spec(game), 1000)
    agent = load_agent("learned", game)
    assert np.array_equal(agent.act(observations.astype(np.float16), masks), agent.act(observations, masks))


@each_game
def test_finished_games_pass_as_each_interface_shows_them(game):
    spec, env = game_spec(game, **SHORT[game]), gymnasium.make(IDS[game], **SHORT[game])
    (observation, info), is_over = env.reset(seed=0), False
    while not is_over:
        observation, _, is_over, _, info = env.step(last_legal(info["action_mask"]))
    rows = np.array([observation, observation]), np.array([info["action_mask"], 0 * info["action_mask"]])
    assert load_agent("best", spec).act(*rows).tolist() == [0, -1]
    assert np.isnan(action_values(spec, *rows)).all()


@pytest.mark.parametrize("players", [2, 3], ids=["exact", "playouts"])
@pytest.mark.parametrize(
    "spoil",
    [
        np.ones_like,
        lambda rows: (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-8),
        lambda rows: rows * np.nan,
    ],
)
def test_the_dice_judges_refuse_normalised_rows(players, spoil):
    spec = game_spec("dice", players=players, **SHORT["dice"])
    observations, masks = real_rows(spec, 64)
    with pytest.raises(BadInput, match=CAUSES):
        action_values(spec, spoil(observations), masks)


@pytest.mark.parametrize("target", [500, 1450, 3000, 10_000])
def test_the_dice_judge_refuses_rows_of_another_target(target):
    with pytest.raises(BadInput, match=CAUSES):
        action_values(game_spec("dice", **SHORT["dice"]), *real_rows(game_spec("dice", target=target, opening=300), 64))


def test_optimal_refuses_a_row_of_ones():
    spec = game_spec("dice", **SHORT["dice"])
    with pytest.raises(BadInput, match=CAUSES):
        load_agent("optimal", spec).act(np.ones((1, spec.features)), np.ones((1, spec.actions)))


def test_an_agent_of_other_rules_is_refused_at_a_table():
    agent, games = load_agent("optimal", game_spec("dice", **SHORT["dice"])), chicken_envs.batch("dice", 64, seed=0)
    with pytest.raises(BadInput, match=CAUSES):
        for _ in range(5):
            games.step(games.ask(agent))


def test_noisy_chickenfoot_rows_are_refused_and_the_row_is_named():
    spec = game_spec("chickenfoot")
    observations, masks = real_rows(spec, 64)
    observations[17:] += np.random.default_rng(0).normal(0, 0.2, observations[17:].shape)
    for ask in (judge(spec).values, load_agent("search", spec).act, load_agent("learned", spec).act):
        with pytest.raises(BadInput, match=f"row 17 is {CAUSES}"):
            ask(observations, masks)


def test_a_mask_without_a_legal_move_is_refused():
    observations, masks = real_rows(game_spec("chickenfoot"), 4)
    with pytest.raises(BadInput, match="mask in row 0 allows no move that is legal"):
        action_values("chickenfoot", observations, ~masks)


def test_rows_of_the_librarys_own_games_are_not_checked_again(monkeypatch):
    monkeypatch.setattr("chicken_agents.core.agent.check_positions", lambda *_: pytest.fail("checked"))
    assert play_match("dice", ["learned", "heuristic"], 2).games == 2
    env = gymnasium.make(IDS["dice"], opponent="learned")
    run_episode(env, *env.reset(seed=0))


@pytest.mark.parametrize(
    ("game", "moves", "field", "values"),
    [
        ("dice", 0, "scores", [0, 0.05]),  # a score without a leader
        ("dice", 0, "last_turns", [1]),
        ("dice", 0, "stolen", [1]),
        ("dice", 1, "dice_left", [0, 0, 0, 0, 0]),
        ("chickenfoot", 0, "open_ends", [0.25] * 7),  # during the hunt
        ("chickenfoot", 0, "could_hold", [0] * 14),
        ("chickenfoot", 0, "to_move", [0, 1]),
        ("chickenfoot", 0, "hunting", [0]),  # with no double down
        ("chickenfoot", 25, "hunting", [1]),
    ],
)
def test_a_row_of_exact_values_that_no_game_gives_is_refused(game, moves, field, values):
    spec = game_spec(game)
    observation, mask, _ = next(islice(positions(spec), moves, None)).observe()
    assert are_positions(spec, [observation], [mask]).all()
    observation[spec.fields[field]] = values
    with pytest.raises(BadInput, match=CAUSES):
        are_positions(spec, [observation], [np.ones_like(mask)])
