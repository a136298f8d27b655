"""MaskablePPO under SB3's SubprocVecEnv: `python examples/sb3_subprocesses.py [fork|spawn]`.

`sb3_vec_env` is far faster. Subprocesses suit a stack of Gymnasium wrappers, or an opponent that is slow in Python.
"""

import sys

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import SubprocVecEnv

from chicken_agents import play_match
from chicken_envs import game_spec

RULES = {"target": 2000, "opening": 0}


def make_env() -> gymnasium.Env:
    return gymnasium.make("chicken_envs:ChickenDice-v0", opponent="heuristic", reward="points", **RULES)


if __name__ == "__main__":
    envs = SubprocVecEnv([make_env] * 4, start_method=sys.argv[1] if sys.argv[1:] else None)
    model = MaskablePPO(
        "MlpPolicy", envs, learning_rate=3e-3, n_steps=256, batch_size=256, n_epochs=4, gamma=0.9, seed=0
    )
    spec = game_spec("dice", **RULES)
    model.save("dice_subprocesses.zip")
    print("Before:", repr(play_match(spec, ["dice_subprocesses.zip", "random"], games=1000, seed=1)))
    model.learn(25_000).save("dice_subprocesses.zip")
    print("After:", repr(play_match(spec, ["dice_subprocesses.zip", "random"], games=1000, seed=1)))
    envs.close()
