"""The native vector environment, held against Gymnasium's own vector of single environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from hypothesis import given, settings
from hypothesis import strategies as st

import chicken_envs
from chicken_envs import BadInput, IllegalMove
from chicken_envs.envs.playing_on import GROUP
from playing import GAMES, IDS, OPTIONS, SEEDS, SHORT, last_legal, run_episode

EARLY_ENDS = {"hand_size": 1, "rounds": 1, "max_pip": 3}  # many games end before the learner's first choice


def make_vec(game, size, **keywords):
    return gymnasium.make_vec(IDS[game], size, **SHORT[game] | keywords)


def test_make_vec_is_native_and_resets_on_the_next_step():
    envs = make_vec("dice", 3)
    assert not isinstance(envs.unwrapped, SyncVectorEnv)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    observations, info = envs.reset(seed=0)
    assert observations in envs.observation_space
    assert np.array_equal(envs.action_masks(), info["action_mask"])


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("dice", {"players": 3, "reward": "points", "opponent": ["random", "heuristic"], "max_turns": 9}),
        ("chickenfoot", {"skip_forced": False}),
        ("chickenfoot", EARLY_ENDS),
    ],
)
def test_every_autoreset_mode_matches_a_vector_of_single_environments(game, options, mode):
    native = make_vec(game, 4, autoreset_mode=mode, **options)
    plain = make_vec(game, 4, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert data_equivalence(*(envs.reset(seed=[3, 1, 4, 9]) for envs in (native, plain)), exact=True)
    episodes = 0
    for _ in range(80):
        actions = last_legal(native.action_masks())
        result = native.step(actions)
        assert data_equivalence(result, plain.step(actions), exact=True)
        ended = result[2] | result[3]
        episodes += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            assert np.array_equal(*(envs.reset(options={"reset_mask": ended})[0] for envs in (native, plain)))
    assert episodes >= 4


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=15)
@given(st.data(), SEEDS, st.sampled_from(["random", "heuristic"]), st.booleans())
def test_a_wide_vector_stops_where_a_batch_moved_one_step_at_a_time_does(game, data, seed, name, skips):
    size, options = GROUP + 70, data.draw(OPTIONS[game])
    envs = gymnasium.make_vec(IDS[game], size, opponent=name, seat=0, skip_forced=skips, **options)
    games = chicken_envs.batch(game, size, seed=seed, autoreset=False, **options)
    agent, (observations, info) = chicken_envs.load_agent(name, games), envs.reset(seed=seed)
    first_games = np.ones(size, bool)
    for _ in range(12):
        while not (waiting := games.over | (games.to_move == 0) & (games.masks.sum(axis=1) > skips)).all():
            games.step(np.where(waiting, -1, agent.act(games.observations, games.masks, games.keys)))
        first_games &= ~games.over
        assert np.array_equal(observations[first_games], games.observations[first_games])
        assert np.array_equal(info["action_mask"][first_games], games.masks[first_games])
        games.step(np.where(games.over, -1, last_legal(games.masks)))
        observations, *_, info = envs.step(last_legal(info["action_mask"]))


@pytest.mark.parametrize("game", GAMES)
def test_with_one_seed_the_rows_play_its_games_in_turn(game):
    envs, single = make_vec(game, 3, autoreset_mode="SameStep"), gymnasium.make(IDS[game], **SHORT[game])
    (observations, info), episodes = envs.reset(seed=6), [[]]
    while len(episodes) < 4:
        episodes[-1].append(observations[1].tobytes())
        observations, _, terminated, _, info = envs.step(last_legal(info["action_mask"]))
        if terminated[1]:
            episodes[-1].append(info["final_obs"][1].tobytes())
            episodes.append([])
    for episode, number in zip(episodes, (1, 4, 7), strict=False):
        assert episode == run_episode(single, *single.reset(seed=6, options={"game": number}))[0]


def test_the_action_after_an_end_is_ignored_even_if_it_is_illegal():
    envs = make_vec("dice", 1, on_illegal="raise")
    (_, info), terminated = envs.reset(seed=0), [False]
    while not terminated[0]:
        _, _, terminated, _, info = envs.step(last_legal(info["action_mask"]))
    assert np.flatnonzero(info["action_mask"][0]).tolist() == [0]
    _, rewards, terminated, truncated, info = envs.step([175])
    assert not (rewards[0] or terminated[0] or truncated[0] or info["illegal_move"][0])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_arrays_belong_to_the_caller(mode):
    envs, kept = make_vec("dice", 4, autoreset_mode=mode), []
    *arrays, info = envs.reset(seed=0)
    for _ in range(40):
        arrays += [envs.action_masks(), info["action_mask"], info["illegal_move"], info["seat"]]
        kept += [(array, array.copy()) for array in arrays]
        *arrays, info = envs.step(last_legal(info["action_mask"]))
    assert all(np.array_equal(array, copy) for array, copy in kept)


def test_substitutes_are_flagged_by_row():
    envs = make_vec("dice", 2)
    masks = envs.reset(seed=0)[1]["action_mask"]
    with pytest.warns(UserWarning, match="action_mask"):
        info = envs.step([last_legal(masks[0]), last_legal(masks[1] == 0)])[-1]
    assert info["illegal_move"].tolist() == [False, True]


@pytest.mark.parametrize("actions", [[0], [0, -1], [0, 176], [0.0, 0.0], [[0], [0]], None])
def test_actions_of_the_wrong_shape_type_or_range_change_no_game(actions):
    envs, untouched = make_vec("dice", 2), make_vec("dice", 2)
    legal = last_legal(envs.reset(seed=0)[1]["action_mask"])
    untouched.reset(seed=0)
    with pytest.raises(IllegalMove):
        envs.step(actions)
    assert data_equivalence(envs.step(legal), untouched.step(legal), exact=True)


def test_without_autoreset_a_finished_game_asks_for_its_reset():
    envs = make_vec("chickenfoot", 2, autoreset_mode="Disabled", **EARLY_ENDS)
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    _, info = envs.reset(seed=0)
    with pytest.raises(ResetNeeded, match="reset_mask"):
        for _ in range(20):
            info = envs.step(last_legal(info["action_mask"]))[-1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_vec("dice", 0), "num_envs"),
        (lambda: make_vec("dice", 2, autoreset_mode="sometimes"), "NextStep, SameStep, Disabled"),
        (lambda: make_vec("dice", 2).reset(seed=[1]), "needs 2"),
        (lambda: make_vec("dice", 2).reset(options={"reset_mask": [0, 1]}), "reset_mask"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(BadInput, match=message):
        call()
