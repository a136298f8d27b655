"""An agent with memory: MaskablePPO at Chickenfoot, with attention over the round's history.

python examples/attention.py [--no-memory] [--seed S] [--steps N]
python evaluate.py match chickenfoot examples.attention:Agent heuristic --games 4000
"""

import argparse
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

from chicken_agents import sb3_vec_env

MODEL = Path("runs/attention.zip")
WIDTH, HEADS = 16, 2


class Attention(BaseFeaturesExtractor):
    """The observation, and what it picks out of the history: each head asks its own question of the tokens."""

    def __init__(self, space, has_memory):
        (features,), (length,) = space["observation"].shape, space["history"].shape
        super().__init__(space, features + HEADS * WIDTH)
        self.has_memory, self.queries = has_memory, nn.Linear(features, HEADS * WIDTH)
        self.tokens, self.ages = nn.Embedding(int(space["history"].high[0]) + 1, WIDTH), nn.Embedding(length, WIDTH)

    def forward(self, seen):
        observations, history = seen["observation"], seen["history"].long()
        lengths = (history > 0).sum(1, keepdim=True).clamp(min=1) if self.has_memory else torch.ones(len(history), 1)
        history = history[:, : int(lengths.max())]  # without memory, that leaves the token that starts the round
        ages = lengths.long() - 1 - torch.arange(history.shape[1])  # negative for the padding
        events = self.tokens(history) + self.ages(ages.clamp(min=0))
        scores = self.queries(observations).view(-1, HEADS, WIDTH) @ events.mT / WIDTH**0.5
        recalled = scores.masked_fill(ages[:, None] < 0, -1e9).softmax(-1) @ events
        return torch.cat([observations, recalled.flatten(1)], 1)


class Agent:
    def __init__(self, spec, seed):
        self.model = MaskablePPO.load(MODEL)

    def act(self, observations, masks, keys=None, context=None):
        seen = {"observation": observations, "history": context.histories}
        return self.model.predict(seen, action_masks=masks, deterministic=True)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--no-memory", action="store_true", help="the same network and training, shown no moves")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int, default=400_000)
    given = parser.parse_args()
    torch.set_num_threads(1)
    envs = sb3_vec_env("chickenfoot", 512, opponent="heuristic", reward="points", history=True, seed=given.seed)
    network = {"features_extractor_class": Attention, "features_extractor_kwargs": {"has_memory": not given.no_memory}}
    settings = {"n_steps": 16, "batch_size": 1024, "n_epochs": 2, "gamma": 0.9, "seed": given.seed}
    model = MaskablePPO("MultiInputPolicy", envs, lambda left: 4e-3 * left, policy_kwargs=network, **settings)
    MODEL.parent.mkdir(exist_ok=True)
    model.learn(given.steps).save(MODEL)
