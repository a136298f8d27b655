"""Behaviour cloning: a network learns dice from recorded games. The teacher is `learned`; any record file would do.

python examples/cloning.py
python evaluate.py match dice examples.cloning:Agent heuristic --games 10000
"""

import tempfile
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn

from chicken_agents import play_match, transitions
from chicken_envs import game_spec, read_records

WEIGHTS = Path("runs/clone.safetensors")
GAMES, HELD_OUT, EPOCHS, BATCH = 3000, 300, 12, 512


class Network(nn.Sequential):
    def __init__(self, spec):
        width = 128
        super().__init__(nn.Linear(spec.features, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.append(nn.Linear(width, spec.actions))

    def logits(self, observations, masks):
        return self(observations).masked_fill(~masks, -1e9)


class Agent:
    def __init__(self, spec, seed):
        self.network = Network(spec)
        self.network.load_state_dict(load_file(WEIGHTS))

    @torch.no_grad()
    def act(self, observations, masks, keys=None):
        return self.network.logits(torch.tensor(observations), torch.tensor(masks)).argmax(1).numpy()


if __name__ == "__main__":
    torch.manual_seed(0)
    spec = game_spec("dice")
    with tempfile.TemporaryDirectory() as folder:
        play_match(spec, ["learned", "learned"], games=GAMES, record=f"{folder}/games.jsonl")
        moves = {name: torch.tensor(rows) for name, rows in transitions(read_records(f"{folder}/games.jsonl")).items()}
    observations, masks, actions = moves["observations"], moves["masks"], moves["actions"].long()
    train = (~moves["forced"] & (moves["games"] >= HELD_OUT)).nonzero()[:, 0]
    test = (~moves["forced"] & (moves["games"] < HELD_OUT)).nonzero()[:, 0]

    network = Network(spec)
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, EPOCHS * len(train.split(BATCH)))
    for _ in range(EPOCHS):
        for rows in train[torch.randperm(len(train))].split(BATCH):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network.logits(observations[rows], masks[rows]), actions[rows]).backward()
            optimiser.step()
            schedule.step()
    agrees = network.logits(observations[test], masks[test]).argmax(1) == actions[test]
    print(f"Trained on {len(train):,} choices. Agrees in {agrees.float().mean():.1%} of {len(test):,} others.")
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_file(network.state_dict(), WEIGHTS)
