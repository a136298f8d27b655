"""Choices a second of three PPOs: stock MaskablePPO, the same with `FastMaskablePolicy`, and `--algo selfplay-ppo`.

In a row of the table they have the same networks, games, rollout, epochs and minibatch, and every critic sees the
observation. They take turns, so that a machine whose speed drifts slows them all alike. No forced move is counted.
"""

import argparse
import statistics
import time
from itertools import count

import torch
from sb3_contrib import MaskablePPO
from timing import add_flags, machine, positive, print_table, short, times_threads

from chicken_agents import FastMaskablePolicy, sb3_vec_env
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.learners.selfplay.learner import SelfPlayPpo
from chicken_agents.training.settings import SELF, settings_for
from chicken_envs import GAMES, game_spec

SHARED = ("hidden", "games", "rollout", "epochs", "batch")


def maskable_ppo(policy, game, settings):
    """A function that runs one iteration, and returns its count of choices."""
    model = MaskablePPO(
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

    def iterate():
        model.learn(steps := model.n_envs * model.n_steps, log_interval=None, reset_num_timesteps=False)
        return steps

    return iterate


def selfplay_ppo(threads, game, settings):
    """The same for the self-play learner."""
    shared, numbers = {name: getattr(settings, name) for name in SHARED} | {"critic": "observation"}, count()
    learner = SelfPlayPpo(game_spec(game), settings_for(game, algo="selfplay-ppo", threads=threads, **shared))
    return lambda: learner.learn(next(numbers), 1.0, Opponent(SELF, None)).choices


def rate(iterate, seconds, clock):
    choices, start = 0, clock()
    while not choices or clock() - start < seconds:
        choices += iterate()
    return choices / (clock() - start)


def measure(game, algo, arguments):
    """A row of the table, at the default settings of `algo`."""
    settings, clock = settings_for(game, algo=algo), getattr(time, arguments.clock)
    learners = [maskable_ppo(policy, game, settings) for policy in ("MlpPolicy", FastMaskablePolicy)]
    learners += [selfplay_ppo(threads, game, settings) for threads in (1, 2)[: 1 + times_threads(arguments.clock)]]
    for iterate in learners:
        iterate()  # compiles
    rounds = [[rate(iterate, arguments.seconds, clock) for iterate in learners] for _ in range(arguments.rounds)]
    stock, fast, one, *two = (statistics.median(column) for column in zip(*rounds, strict=True))
    cells = [f"{short(each)} ({each / stock:.1f} times)" for each in (fast, one)]
    return [game, f"`{algo}`", short(stock), *cells, f"{short(two[0])} ({two[0] / one:.2f} times one)" if two else ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_flags(parser, seconds=0.7)
    parser.add_argument("--lessons", dest="rounds", type=positive, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print(machine(arguments.clock), end="\n\n")
    print_table(
        ["game", "settings of", "stock MaskablePPO", "with `FastMaskablePolicy`", "`selfplay-ppo`", "on two cores"],
        [measure(game, algo, arguments) for game in GAMES for algo in ("ppo", "selfplay-ppo")],
    )


if __name__ == "__main__":
    main()
