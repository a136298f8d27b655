"""Self-play by RLlib's PPO on the AEC environment, with one masked module in both seats."""

import sys

import numpy as np
import ray
import torch
from gymnasium import spaces
from pettingzoo.utils import BaseWrapper
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import MultiRLModuleSpec, RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune import register_env

import chicken_envs
from chicken_agents import play_match
from chicken_agents.core.workers.private_cluster import private_cluster

GAME = sys.argv[1] if sys.argv[1:] else "dice"
RULES = {"dice": {"target": 2000, "opening": 0}, "chickenfoot": {"rounds": 3}}[GAME]  # short games


class RLlibMasks(BaseWrapper):
    """RLlib's masking module wants the key `observations`, and a mask of floats."""

    def observation_space(self, agent):
        spec = self.unwrapped.game_spec
        return spaces.Dict(observations=spec.observation_space, action_mask=spaces.Box(0, 1, (spec.actions,)))

    def observe(self, agent):
        seen = super().observe(agent)
        return {"observations": seen["observation"], "action_mask": seen["action_mask"].astype(np.float32)}


class RLlibAgent:
    def __init__(self, module):
        self.module = module

    def act(self, observations, masks, keys=None):
        seen = {"observations": torch.tensor(observations), "action_mask": torch.tensor(masks).float()}
        return self.module.forward_inference({"obs": seen})["action_dist_inputs"].argmax(1).numpy()


module = RLModuleSpec(ActionMaskingTorchRLModule, model_config={"fcnet_hiddens": [64, 64]})
config = (
    PPOConfig()
    .environment("chicken", disable_env_checking=True)  # its check plays unmasked moves
    .env_runners(num_env_runners=0, num_envs_per_env_runner=8)
    .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
    .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs={"shared": module}))
    .training(lr=3e-3, gamma=0.9, lambda_=0.7, train_batch_size_per_learner=1024, minibatch_size=256, num_epochs=4)
    .debugging(seed=0)
)
with private_cluster([1]) as (head,):  # on loopback, with Ray's outside look-ups off
    ray.init(head.gcs_address, include_dashboard=False)
    register_env("chicken", lambda _: PettingZooEnv(RLlibMasks(chicken_envs.env(GAME, reward="points", **RULES))))
    algorithm = config.build_algo()
    spec, agent = chicken_envs.game_spec(GAME, **RULES), RLlibAgent(algorithm.get_module("shared"))
    print("Before:", repr(play_match(spec, [agent, "random"], games=1000, seed=1)))
    for _ in range(20):
        algorithm.train()
    print("After:", repr(play_match(spec, [agent, "random"], games=1000, seed=1)))
    algorithm.stop()
    ray.shutdown()
