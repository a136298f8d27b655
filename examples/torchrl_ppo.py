"""Self-play by TorchRL's PPO on the AEC environment, with one network in both seats.

TorchRL observes and pays every seat at every step, so each seat's returns are its own. Only the seat that `mask` marks
has really moved, and only its rows go into the loss.
"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import ExplorationType, PettingZooWrapper, set_exploration_type
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value.functional import generalized_advantage_estimate

import chicken_envs
from chicken_agents import play_match

GAME = sys.argv[1] if sys.argv[1:] else "dice"
RULES = {"dice": {"target": 2000, "opening": 0}, "chickenfoot": {"rounds": 3}}[GAME]  # short games
OBSERVATION = "observation", "observation"


class TorchRLAgent:
    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def act(self, observations, masks, keys=None):
        return self.network(torch.tensor(observations)).masked_fill(~torch.tensor(masks), -torch.inf).argmax(1).numpy()


torch.manual_seed(0)
game = chicken_envs.env(GAME, reward="points", **RULES)
spec = game.game_spec
env = PettingZooWrapper(game, use_mask=True, group_map={"seats": game.possible_agents}, seed=0)
network = MLP(spec.features, spec.actions, num_cells=[64, 64])
actor = ProbabilisticActor(
    TensorDictModule(network, [OBSERVATION], ["logits"]),
    in_keys={"logits": "logits", "mask": "action_mask"},
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
policy = TensorDictModule(lambda seats: actor(seats.copy()), ["seats"], ["seats"])
critic = TensorDictModule(MLP(spec.features, 1, num_cells=[64, 64]), [OBSERVATION], ["state_value"])
loss = ClipPPOLoss(actor, critic, normalize_advantage=True)
optimizer = torch.optim.Adam(loss.parameters(), lr=3e-3)

print("Before:", repr(play_match(spec, [TorchRLAgent(network), "random"], games=1000, seed=1)))
for _ in range(30):
    with torch.no_grad(), set_exploration_type(ExplorationType.RANDOM):
        steps = env.rollout(512, policy, break_when_any_done=False)
        now, after = critic(steps["seats"]), critic(steps["next", "seats"])
        now["advantage"], now["value_target"] = generalized_advantage_estimate(
            0.9,
            0.7,
            now["state_value"],
            after["state_value"],
            after["reward"],
            after["done"],
            after["terminated"],
            time_dim=0,
        )
    moves = now[now["mask"]]
    for _ in range(4):
        for rows in torch.randperm(len(moves)).split(128):
            parts = loss(moves[rows])
            optimizer.zero_grad()
            (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
            optimizer.step()

print("After:", repr(play_match(spec, [TorchRLAgent(network), "random"], games=1000, seed=1)))
