"""Stable-Baselines3: the fast policy, models that go out and come in, and subprocesses."""

import base64
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import zipfile
from functools import partial
from io import BytesIO
from warnings import catch_warnings

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecNormalize

import chicken_envs
from chicken_agents import FastMaskablePolicy, sb3_vec_env
from chicken_agents.training.sb3.policy import LegalActions
from chicken_envs import BadInput, load_agent
from trained import ALGOS, RULES, SPECS, finish, tiny

DICE = SPECS["dice"]

WITHOUT_TORCH = """
import sys
sys.modules.update(dict.fromkeys(["torch", "stable_baselines3", "sb3_contrib"]))
import numpy as np, chicken_envs
spec, given = chicken_envs.game_spec("dice", target=1000, opening=0), np.load("positions.npz")
print([chicken_envs.load_agent(path, spec).act(given["seen"], given["masks"]).tolist() for path in sys.argv[1:]])
"""
WITHOUT_US = """
import sys
sys.modules.update(dict.fromkeys(["chicken_envs", "chicken_agents"]))
import numpy as np, sb3_contrib
model, given = sb3_contrib.MaskablePPO.load(sys.argv[1]), np.load("positions.npz")
print(model.predict(given["seen"], action_masks=given["masks"], deterministic=True)[0].tolist())
"""


def positions(game):
    """Observations and masks from random play."""
    games, seen = chicken_envs.batch(game, 32, seed=0, **RULES[game]), []
    agent = load_agent("random", games)
    for _ in range(12):
        seen.append((games.observations.copy(), games.masks.astype(bool)))
        games.step(agent.act(games.observations, games.masks, games.keys))
    return tuple(np.concatenate(part) for part in zip(*seen, strict=True))


def printed(script, *arguments, cwd):
    command = [sys.executable, "-W", "error::UserWarning", "-W", "ignore::DeprecationWarning", "-c", script, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def users_model(path, kind=MaskablePPO, game="dice", **keywords):
    model = kind("MlpPolicy", sb3_vec_env(game, 1, **RULES[game]), seed=0, **keywords)
    model.save(path)
    return model


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for each, data in parts.items():
            archive.writestr(each, change(data) if each == name else data)


class MakesAFolder:
    """Shows whether it has been unpickled."""

    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("game", SPECS)
def test_the_fast_policy_has_the_stock_policys_results_and_gradients(game):
    torch.manual_seed(0)
    spaces = SPECS[game].observation_space, SPECS[game].action_space
    fast, stock = (kind(*spaces, lambda _: 1e-3) for kind in (FastMaskablePolicy, MaskableActorCriticPolicy))
    torch.nn.init.normal_(fast.action_net.weight)
    stock.load_state_dict(fast.state_dict())
    seen, masks = map(torch.tensor, positions(game))
    actions, _, sampled_logs = fast(seen, action_masks=masks.numpy())
    assert masks[torch.arange(len(masks)), actions].all()
    found, weights = [], torch.randn(3, len(masks))
    for policy in (fast, stock):
        results = policy.evaluate_actions(seen, actions, masks.float())
        loss = sum((part.flatten() * row).mean() for part, row in zip(results, weights, strict=True))
        found.append([*results, *torch.autograd.grad(loss, list(policy.parameters()))])
    torch.testing.assert_close(found[0], found[1], atol=1e-5, rtol=1e-4)
    torch.testing.assert_close(sampled_logs, found[1][1], atol=1e-5, rtol=1e-4)


def test_the_fast_policy_treats_masked_actions_and_empty_masks_as_the_stock_policy_does():
    spaces = DICE.observation_space, DICE.action_space
    fast, stock = (kind(*spaces, lambda _: 1e-3) for kind in (FastMaskablePolicy, MaskableActorCriticPolicy))
    stock.load_state_dict(fast.state_dict())
    seen, masks = map(torch.tensor, positions("dice"))
    actions = masks.int().argmax(1)
    actions[5] = masks[5].int().argmin()
    results = [policy.evaluate_actions(seen, actions, masks) for policy in (fast, stock)]
    torch.testing.assert_close(*results)
    assert results[0][1][5] < -1e7
    masks[:100] = False
    actions, _, logs = fast(seen, action_masks=masks.numpy())
    assert len(set(actions[:100].tolist())) > 20
    torch.testing.assert_close(logs, stock.evaluate_actions(seen, actions, masks)[1])


def test_legal_actions_are_drawn_at_their_odds():
    torch.manual_seed(0)
    logits, mask = torch.tensor([1.0, 9.0, 6.0, 3.0]).log() + 200, np.array([True, False, True, True])
    drawn = LegalActions(logits.expand(40_000, 4), np.tile(mask, (40_000, 1))).sample()
    assert (np.bincount(drawn) / 40_000).tolist() == pytest.approx([0.1, 0, 0.6, 0.3], abs=0.01)


def test_a_ppo_run_makes_the_same_moves_without_torch_and_as_an_sb3_model_without_us(tmp_path, finished):
    seen, masks = positions("dice")
    np.savez(tmp_path / "positions.npz", seen=seen, masks=masks)
    moves = printed(WITHOUT_US, finished / "model.zip", cwd=tmp_path)
    assert len(set(moves)) > 5
    assert printed(WITHOUT_TORCH, finished / "latest.safetensors", finished / "model.zip", cwd=tmp_path) == [moves] * 2


def test_a_ppo_runs_model_trains_on_in_a_users_own_loop(finished):
    model = MaskablePPO.load(finished / "model.zip", sb3_vec_env("dice", 2, on_illegal="raise", **RULES["dice"]))
    before = model.policy.action_net.weight.clone()
    assert (model.learn(16).policy.action_net.weight != before).any()


@pytest.mark.parametrize("name", ["model.zip", "best.safetensors"])
def test_a_runs_files_name_the_rules_that_they_are_not_for(finished, name):
    with pytest.raises(BadInput, match="target=1000, not 10000"):
        load_agent(finished / name, chicken_envs.game_spec("dice", opening=0))


def test_training_leaves_the_global_generators_alone(tmp_path, no_curves):
    before = pickle.dumps(np.random.get_state()), torch.get_rng_state().tolist()
    for algo in ALGOS:
        finish(*tiny(tmp_path / algo, algo=algo))
    assert (pickle.dumps(np.random.get_state()), torch.get_rng_state().tolist()) == before


@pytest.mark.parametrize(
    ("kind", "game", "keywords"),
    [
        (MaskablePPO, "dice", {}),
        (MaskablePPO, "chickenfoot", {"policy_kwargs": {"net_arch": [50, 7], "activation_fn": torch.nn.ReLU}}),
        (PPO, "dice", {"policy_kwargs": {"net_arch": {"pi": [], "vf": [8]}}}),
        (DQN, "chickenfoot", {"buffer_size": 10}),
    ],
)
def test_a_users_zip_makes_its_models_best_legal_move(tmp_path, kind, game, keywords):
    model, (seen, masks) = users_model(tmp_path / "mine.zip", kind, game, **keywords), positions(game)
    given = torch.tensor(seen)
    scores = model.q_net(given) if kind is DQN else model.policy.get_distribution(given).distribution.logits
    scores = np.where(masks, scores.detach().numpy(), -np.inf)
    moves = load_agent(tmp_path / "mine.zip", SPECS[game]).act(seen, masks)
    assert scores[np.arange(len(moves)), moves] == pytest.approx(scores.max(axis=1), abs=2e-6)


@pytest.mark.filterwarnings("ignore")
def test_a_zips_settings_are_not_unpickled(tmp_path):
    users_model(path := tmp_path / "mine.zip")
    extra = {"extra": {":serialized:": base64.b64encode(pickle.dumps(MakesAFolder(tmp_path / "unpickled"))).decode()}}
    rewritten(path, "data", lambda data: json.dumps(json.loads(data) | extra))
    load_agent(path, DICE)
    assert not (tmp_path / "unpickled").exists()
    MaskablePPO.load(path)
    assert (tmp_path / "unpickled").exists()


def test_a_zips_tensors_are_not_unpickled(tmp_path):
    model = users_model(path := tmp_path / "mine.zip")
    torch.save(model.policy.state_dict() | {"extra": MakesAFolder(tmp_path / "unpickled")}, file := BytesIO())
    rewritten(path, "policy.pth", lambda _: file.getvalue())
    with pytest.raises(BadInput, match="extra is not a tensor"):
        load_agent(path, DICE)
    assert not (tmp_path / "unpickled").exists()


def test_zips_that_cannot_play_say_why(tmp_path):
    users_model(path := tmp_path / "mine.zip", policy_kwargs={"activation_fn": torch.nn.ELU})
    with pytest.raises(BadInput, match=r"ELU.*module:factory"):
        load_agent(path, DICE)
    users_model(path, game="chickenfoot")
    with pytest.raises(BadInput, match="inputs"):
        load_agent(path, DICE)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(BadInput, match="damaged"):
        load_agent(path, DICE)


class ReluPolicy(MaskableActorCriticPolicy):
    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, activation_fn=torch.nn.ReLU, **keywords)


def plain_envs(**rules):
    return sb3_vec_env("dice", 2, **RULES["dice"] | rules)


def normalised_envs():
    env = gymnasium.make("chicken_envs:ChickenDice-v0", **RULES["dice"])
    return DummyVecEnv([lambda: gymnasium.wrappers.NormalizeObservation(env)])


@pytest.mark.filterwarnings("ignore:An illegal action was replaced")
@pytest.mark.parametrize(
    ("kind", "policy", "make_envs", "warning"),
    [
        (MaskablePPO, "MlpPolicy", normalised_envs, "was trained on scaled observations, as NormalizeObservation"),
        (MaskablePPO, "MlpPolicy", lambda: VecNormalize(plain_envs()), "probably.*VecNormalize"),
        (DQN, "MlpPolicy", lambda: VecNormalize(plain_envs()), "probably.*VecNormalize"),
        (MaskablePPO, ReluPolicy, plain_envs, "policy class of its own"),
        (MaskablePPO, "MlpPolicy", partial(plain_envs, target=2000), "other rules"),
        (MaskablePPO, "MlpPolicy", lambda: VecNormalize(plain_envs(), norm_obs=False), None),
        (MaskablePPO, FastMaskablePolicy, plain_envs, None),
        (DQN, "MlpPolicy", plain_envs, None),
    ],
)
def test_a_zip_warns_only_where_it_may_play_otherwise_than_it_trained(tmp_path, kind, policy, make_envs, warning):
    small = {"buffer_size": 20} if kind is DQN else {"n_steps": 8, "batch_size": 8, "n_epochs": 1}
    kind(policy, make_envs(), seed=0, **small).learn(8).save(tmp_path / "mine.zip")
    with pytest.warns(UserWarning, match=f"{warning}.*module:factory") if warning else catch_warnings(action="error"):
        load_agent(tmp_path / "mine.zip", DICE)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_masks_hold_in_subprocesses_with_a_neural_opponent(finished, method):
    """An illegal move would raise. The opponent has played here first, so that its threads exist before the fork."""
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system cannot {method}")
    (opponent := load_agent(finished, DICE, threads=2)).act(*positions("dice"))
    make = partial(
        gymnasium.make, "chicken_envs:ChickenDice-v0", opponent=opponent, on_illegal="raise", **RULES["dice"]
    )
    envs = SubprocVecEnv([make] * (2 if method == "fork" else 1), start_method=method)  # a spawn is slow
    try:
        model = MaskablePPO("MlpPolicy", envs, n_steps=128 // envs.num_envs, n_epochs=1, seed=0).learn(256)
        assert len(np.unique(model.rollout_buffer.action_masks.reshape(128, -1), axis=0)) > 5
        assert model.rollout_buffer.rewards.any()
    finally:
        envs.close()
