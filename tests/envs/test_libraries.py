"""The checks that PettingZoo, Gymnasium and SB3 ship, and the wrappers that their users reach for."""

from functools import partial

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils import env_checker
from pettingzoo import test as pettingzoo_test
from pettingzoo.utils import wrappers

import chicken_envs
from playing import GAMES, IDS, SHORT, last_legal, play_out, run_episode

pytestmark = [
    pytest.mark.filterwarnings("ignore:Unknown option of reset 'options'"),  # api_test passes one
    pytest.mark.filterwarnings("ignore:An illegal action was replaced"),
    pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent probably)"),  # any dict's
]

TABLES = [
    ("dice", {}),
    ("dice", {"players": 8, "target": 1000, "reward": "points"}),
    ("dice", {"max_turns": 3, "on_illegal": "substitute"}),
    ("chickenfoot", {}),
    ("chickenfoot", {"players": 8, "max_pip": 15, "rounds": 1, "reward": "points"}),
]
each_table = pytest.mark.parametrize(("game", "options"), TABLES)


@each_table
def test_pettingzoo_api_test(game, options):
    pettingzoo_test.api_test(chicken_envs.env(game, **options), num_cycles=100)


@each_table
def test_pettingzoo_seed_test(game, options):
    pettingzoo_test.seed_test(partial(chicken_envs.env, game, **options), num_cycles=100)


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_render_test(game):
    def make(**keywords):
        env = chicken_envs.env(game, **keywords)
        env.metadata["render_fps"] = 0  # no waiting between the window's frames
        return env

    pettingzoo_test.render_test(make)


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_makes_the_same_environment_and_its_wrappers_change_nothing(game):
    made, plain = pettingzoo.make("aec", f"chicken/{game}-v0", **SHORT[game]), chicken_envs.env(game, **SHORT[game])
    wrapped = wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(made))
    wrapped.reset(seed=1)
    plain.reset(seed=1)
    assert play_out(wrapped) == play_out(plain)
    assert chicken_envs.load_agent("novice", wrapped).spec == plain.game_spec


@each_table
def test_gymnasium_check_env(game, options):
    env = gymnasium.make(IDS[game], **options)
    env_checker.check_env(env.unwrapped, skip_render_check=bool(options))


@each_table
@pytest.mark.filterwarnings("error::UserWarning:stable_baselines3")
def test_sb3_check_env(game, options):
    from stable_baselines3.common.env_checker import check_env

    check_env(gymnasium.make(IDS[game], **options))


@pytest.mark.parametrize("game", GAMES)
def test_gymnasium_wrappers_keep_the_mask_and_count_the_return(game):
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(IDS[game], reward="points", **SHORT[game]))
    _, rewards = run_episode(env, *env.reset(seed=0))
    assert env.return_queue[-1] == pytest.approx(sum(rewards))
    _, info = env.reset()
    assert np.array_equal(env.get_wrapper_attr("action_masks")(), info["action_mask"])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasium_vector_wrappers_count_every_episode(mode):
    if mode == "SameStep" and gymnasium.__version__.startswith(("1.1.", "1.2.")):
        pytest.skip("this Gymnasium's wrapper drops each episode's first reward under same-step autoreset")
    native = gymnasium.make_vec(IDS["dice"], 16, autoreset_mode=mode, **SHORT["dice"])
    envs, paid = gymnasium.wrappers.vector.RecordEpisodeStatistics(native, buffer_length=10_000), []
    _, info = envs.reset(seed=0)
    for _ in range(60):
        _, rewards, terminated, _, info = envs.step(last_legal(info["action_mask"]))
        paid += rewards[terminated].tolist()
    assert len(paid) > 16
    assert list(envs.return_queue) == paid
