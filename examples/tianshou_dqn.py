"""Self-play by Tianshou's DQN on the AEC environment, with one network in both seats.

Tianshou's next observation is that of whoever moves next. So its value is negated when that is the other seat, and only
then: a seat often moves many times running.
"""

import sys

import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Batch, Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import chicken_envs
from chicken_agents import play_match

GAME = sys.argv[1] if sys.argv[1:] else "dice"
RULES = {"dice": {"target": 2000, "opening": 0}, "chickenfoot": {"rounds": 3}}[GAME]  # short games
AT_ONCE = 32


class MoversReward(PettingZooEnv):
    """Pays the seat that moved, in place of a list of every seat's reward."""

    def step(self, action):
        seat = self.agent_idx[self.env.agent_selection]
        observation, rewards, *rest = super().step(action)
        return observation, rewards[seat], *rest


class ZeroSumDQN(DQN):
    def _target_q(self, buffer, indices):
        same_seat = buffer.obs.agent_id[indices] == buffer.obs_next.agent_id[indices]
        return super()._target_q(buffer, indices) * torch.from_numpy(np.where(same_seat, 1, -1))


class TianshouAgent:
    def __init__(self, policy):
        self.policy = policy

    def act(self, observations, masks, keys=None):
        return self.policy(Batch(obs=Batch(obs=observations, mask=masks), info={})).act


np.random.seed(0)
torch.manual_seed(0)
spec = chicken_envs.game_spec(GAME, **RULES)
envs = DummyVectorEnv([lambda: MoversReward(chicken_envs.env(GAME, reward="points", **RULES))] * AT_ONCE)
envs.seed(0)
network = Net(state_shape=spec.features, action_shape=spec.actions, hidden_sizes=[64, 64])
policy = DiscreteQLearningPolicy(model=network, action_space=spec.action_space, eps_training=0.2)
algorithm = ZeroSumDQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=0.9, target_update_freq=50)
print("Before:", repr(play_match(spec, [TianshouAgent(policy), "random"], games=1000, seed=1)))
algorithm.run_training(
    OffPolicyTrainerParams(
        training_collector=Collector(algorithm, envs, VectorReplayBuffer(50_000, AT_ONCE), exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=30_000,
        collection_step_num_env_steps=8 * AT_ONCE,
        batch_size=256,
        update_step_num_gradient_steps_per_sample=1 / 32,
        show_progress=False,
    )
)
print("After:", repr(play_match(spec, [TianshouAgent(policy), "random"], games=1000, seed=1)))
