"""MaskablePPO's steps per second with the stock policy and with ours: same settings, same environment, one core.

The two take turns, a lesson each, and are timed by the CPU's clock, so that a busy machine slows both alike.
"""

import argparse
import statistics
import time

import torch
from sb3_contrib import MaskablePPO

from chicken_agents import FastMaskablePolicy, sb3_vec_env
from chicken_agents.training.settings import settings_for
from chicken_envs import GAMES


def new_model(policy, game, settings):
    return MaskablePPO(
        policy,
        sb3_vec_env(game, settings.games, opponent="heuristic", reward="points", seed=0),
        n_steps=settings.rollout,
        batch_size=settings.batch,
        n_epochs=settings.epochs,
        ent_coef=settings.ent_coef,
        policy_kwargs={"net_arch": list(settings.hidden), "activation_fn": torch.nn.ReLU},
        device="cpu",
        seed=0,
    )


def steps_per_second(model):
    steps, start = model.n_envs * model.n_steps, time.process_time()
    model.learn(steps, log_interval=None, reset_num_timesteps=False)
    return steps / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=9, help="for each policy and game")
    lessons = parser.parse_args().lessons
    torch.set_num_threads(1)
    for game in GAMES:
        settings = settings_for(game, algo="ppo")
        models = [new_model(policy, game, settings) for policy in ("MlpPolicy", FastMaskablePolicy)]
        _, *rates = ([steps_per_second(model) for model in models] for _ in range(1 + lessons))  # the first compiles
        stock, fast = (statistics.median(column) for column in zip(*rates, strict=True))
        print(f"{game}: stock {stock:,.0f} steps/s, fast {fast:,.0f} steps/s, {fast / stock:.2f} times", flush=True)


if __name__ == "__main__":
    main()
