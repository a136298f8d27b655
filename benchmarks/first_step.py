"""Prints the seconds from the first import to the end of the first step: `first_step.py CLOCK INTERFACE GAME`."""

import sys
import time


def aec(game: str) -> None:
    import chicken_envs

    env = chicken_envs.env(game)
    env.reset(seed=0)
    env.step(env.action_space(env.agent_selection).sample(env.last()[0]["action_mask"]))


def batch(game: str) -> None:
    import chicken_envs

    games = chicken_envs.batch(game, 1024, seed=0)
    games.step(chicken_envs.load_agent("random", games).act(games.observations, games.masks, games.keys))


def make_vec(game: str) -> None:
    import gymnasium

    envs = gymnasium.make_vec(f"chicken_envs:{'ChickenDice' if game == 'dice' else 'Chickenfoot'}-v0", 1024)
    envs.step(envs.reset(seed=0)[1]["action_mask"].argmax(axis=1))


INTERFACES = {step.__name__: step for step in (aec, batch, make_vec)}

if __name__ == "__main__":
    clock, interface, game = sys.argv[1:]
    start = getattr(time, clock)()
    INTERFACES[interface](game)
    print(getattr(time, clock)() - start)
