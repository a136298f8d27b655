"""The names that `chicken_agents` exports."""

import subprocess
import sys

import chicken_agents

EXTRAS = ["torch", "sb3_contrib", "stable_baselines3", "scipy", "matplotlib", "choix", "fastapi", "uvicorn", "ray"]


def test_dir_lists_the_exports():
    assert {"play_match", "play_tournament", "Sprt", "transitions", "judge", "sb3_vec_env"} <= set(dir(chicken_agents))


def test_every_name_is_imported_on_first_use_and_without_the_extras():
    program = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS}))
import chicken_agents
assert "numba" not in sys.modules
from chicken_agents import *
assert all(callable(each) for each in (play_match, play_tournament, Sprt, transitions, review_game))
"""
    subprocess.run([sys.executable, "-c", program], check=True)
