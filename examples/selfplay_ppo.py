"""Self-play PPO in plain torch, to copy and change. It plots its distance from perfect play as it trains.

One policy plays every seat and learns from all of their choices. The learning takes either game and any number of
seats. Only `distance_from_perfect` needs two-player dice. Each field of `Settings` is a flag.
"""

import argparse
from dataclasses import dataclass, fields

import torch
from matplotlib.figure import Figure
from torch import nn
from torch.distributions import Categorical

import chicken_envs
from chicken_agents import play_match


@dataclass
class Settings:
    target: int = 2000  # the points that win; the full game has 10,000
    seed: int = 0
    iterations: int = 200
    num_envs: int = 1024
    num_steps: int = 8
    update_epochs: int = 1
    minibatch_size: int = 512
    learning_rate: float = 3e-3
    gae_lambda: float = 0.5
    clip_coef: float = 0.2
    ent_coef: float = 0.1
    vf_coef: float = 0.5
    max_grad_norm: float = 0.5
    plot: str = "selfplay_ppo.png"


def network(inputs, outputs):
    layers = nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, outputs)
    nn.init.normal_(layers[-1].weight, std=0.01)
    return nn.Sequential(*layers)


class Agent(nn.Module):
    def __init__(self, spec):
        super().__init__()
        games = chicken_envs.batch(spec, 4096, seed=0)
        for _ in range(50):  # random play shows how far each input varies
            games.step(games.ask(chicken_envs.load_agent("random", spec)))
        seen = torch.tensor(games.observations)
        self.register_buffer("mean", seen.mean(0))
        self.register_buffer("std", seen.std(0).clamp_min(0.1))
        self.actor, self.critic = network(spec.features, spec.actions), network(spec.features, spec.players)

    def policy(self, observations, masks):
        logits = self.actor((observations - self.mean) / self.std)
        return Categorical(logits=logits.where(masks, -1e9), validate_args=False)

    def values(self, observations):
        """One for each seat, in order of play from the seat that chooses."""
        return self.critic((observations - self.mean) / self.std)

    @torch.no_grad()
    def act(self, observations, masks, keys=None):
        """Its most likely moves. With this method it can play in matches."""
        return self.policy(torch.tensor(observations), torch.tensor(masks)).logits.argmax(1).numpy()


@torch.no_grad()
def play(agent, games, steps):
    """A rollout, with tensors of shape (steps, games, ...). A step is a choice by whichever seat is to move."""
    rows = []
    for _ in range(steps):
        observations, masks, seats = map(torch.tensor, (games.observations, games.masks, games.to_move))
        policy = agent.policy(observations, masks)
        actions = policy.sample()
        rewards, terminated, truncated = map(torch.tensor, games.step(actions.numpy()))
        row = {"observations": observations, "masks": masks, "seats": seats, "actions": actions}
        row |= {"log_probs": policy.log_prob(actions), "values": agent.values(observations)}
        rows.append(row | {"rewards": rewards, "terminated": terminated, "truncated": truncated})
    return {name: torch.stack([row[name] for row in rows]) for name in rows[0]}


def rolled(values, places):
    """Each row of `values`, starting from its own place."""
    return values.gather(1, (torch.arange(values.shape[1]) + places[:, None]) % values.shape[1])


@torch.no_grad()
def add_advantages(rollout, agent, games, gae_lambda):
    """GAE with a trace for each seat, so a seat may move many times running, and be paid while others move."""
    returns = torch.zeros_like(rollout["values"])
    ahead = rolled(agent.values(torch.tensor(games.observations)), -torch.tensor(games.to_move))  # by seat number
    for step in reversed(range(len(returns))):
        seats, values = rollout["seats"][step], rollout["values"][step]
        gains = rolled(rollout["rewards"][step] + ahead * ~rollout["terminated"][step, :, None], seats)
        returns[step] = values.where(rollout["truncated"][step, :, None], gains)  # a cut game teaches nothing more
        ahead = rolled(values.lerp(returns[step], gae_lambda), -seats)
    advantages = (returns - rollout["values"])[..., 0]
    rollout |= {"returns": returns, "advantages": (advantages - advantages.mean()) / (advantages.std() + 1e-8)}


def update(agent, optimizer, rollout, settings, left):
    """The learning rate and the entropy bonus fall with the share of the run that is `left`."""
    choices = {name: tensor.flatten(0, 1) for name, tensor in rollout.items()}
    optimizer.param_groups[0]["lr"] = settings.learning_rate * left
    for _ in range(settings.update_epochs):
        for chosen in torch.randperm(len(choices["actions"])).split(settings.minibatch_size):
            batch = {name: tensor[chosen] for name, tensor in choices.items()}
            policy = agent.policy(batch["observations"], batch["masks"])
            ratios = (policy.log_prob(batch["actions"]) - batch["log_probs"]).exp()
            clipped = ratios.clamp(1 - settings.clip_coef, 1 + settings.clip_coef)
            policy_loss = -torch.min(ratios * batch["advantages"], clipped * batch["advantages"]).mean()
            value_loss = (agent.values(batch["observations"]) - batch["returns"]).square().mean()
            entropy = policy.entropy().mean()
            optimizer.zero_grad()
            (policy_loss + settings.vf_coef * value_loss - settings.ent_coef * left * entropy).backward()
            nn.utils.clip_grad_norm_(agent.parameters(), settings.max_grad_norm)
            optimizer.step()
    return f"entropy {entropy:.3f}, value loss {value_loss:.4f}"


def distance_from_perfect(agent, spec):
    """By how many points of win rate it falls short of 50% against `optimal`, and the ends of the 95% interval."""
    rate = play_match(spec, [agent, "optimal"], games=1000, seed=2).agents[0].adjusted  # with the luck taken out
    return [100 * (0.5 - each) for each in (rate.win_rate, *rate.interval)]


def plot(curve, path):
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes, (choices, distances, highs, lows) = figure.subplots(), zip(*curve, strict=True)
    axes.plot(choices, distances, marker=".")
    axes.fill_between(choices, lows, highs, alpha=0.2)
    axes.set(xlabel="millions of choices", ylabel="points of win rate below perfect play", ylim=(0, None))
    figure.savefig(path)


def main(settings):
    torch.manual_seed(settings.seed)
    torch.set_num_threads(1)  # the matrices are small
    spec = chicken_envs.game_spec("dice", target=settings.target)
    games = chicken_envs.batch(spec, settings.num_envs, seed=1000 + settings.seed, skip_forced=True)
    agent = Agent(spec)
    optimizer = torch.optim.Adam(agent.parameters(), betas=(0.9, 0.99), fused=True)
    print("Before:", play_match(spec, [agent, "random"], games=1000, seed=1, luck=False))
    curve = [(0, *distance_from_perfect(agent, spec))]
    for iteration in range(1, settings.iterations + 1):
        rollout = play(agent, games, settings.num_steps)
        add_advantages(rollout, agent, games, settings.gae_lambda)
        figures = update(agent, optimizer, rollout, settings, left=1 - (iteration - 1) / settings.iterations)
        if iteration % 20 == 0 or iteration == settings.iterations:
            choices = iteration * settings.num_envs * settings.num_steps
            curve.append((choices / 1e6, *distance_from_perfect(agent, spec)))
            print(f"{choices:,} choices: {curve[-1][1]:.1f} points below perfect play, {figures}", flush=True)
            plot(curve, settings.plot)
    print("After:", play_match(spec, [agent, "random"], games=1000, seed=1, luck=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for field in fields(Settings):
        parser.add_argument(f"--{field.name.replace('_', '-')}", type=field.type, default=field.default)
    main(Settings(**vars(parser.parse_args())))
