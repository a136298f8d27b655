"""Runs the examples, and fails unless each does its job: `python examples/check.py [WORD]` runs those with the word."""

import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STARTS = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]
SMALL_DICE = f"--rules={ROOT / 'examples' / 'small_dice.toml'}"
# Each agent: the script to run first, its match, and the win rate that the whole of its interval must pass.
AGENTS = [
    ("cloning.py", ["dice", "examples.cloning:Agent", "heuristic", "--games=10000"], 0.45),
    ("expectimax.py", ["dice", "examples.expectimax:Agent", "optimal", SMALL_DICE, "--luck-free=yes"], 0.498),
    ("attention.py", ["chickenfoot", "examples.attention:Agent", "heuristic", "--games=4000"], 0.4),
    (None, ["chickenfoot", "examples.ismcts:Agent", "heuristic", "--games=200"], 0.5),
]
TRAINERS = [
    "maskable_ppo.py",
    "selfplay_ppo.py",
    *(f"sb3_subprocesses.py {method}" for method in STARTS),
    *(f"{name}.py {game}" for name in ("rllib_ppo", "tianshou_dqn", "torchrl_ppo") for game in ("dice", "chickenfoot")),
]
RESULT = re.compile(r"^(?:Before|After): .*? ([\d.]+% \(([\d.]+)% to ([\d.]+)%\))", re.MULTILINE)


def run(folder, script, *arguments):
    """What a script of the repository prints, when it is run in `folder`."""
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    words = [sys.executable, ROOT / script, *arguments]
    settings = {"cwd": folder, "env": os.environ | {"PYTHONPATH": path}, "capture_output": True, "text": True}
    return subprocess.run(words, check=True, **settings).stdout


def wins(folder, script, match, least):
    """Whether the agent clearly wins more than `least` of its games, with the luck taken out where that is asked."""
    print(run(folder, f"examples/{script}") if script else "", end="")
    result = json.loads(run(folder, "evaluate.py", "match", *match, "--seed=20261", "--workers=1", "--json"))
    counted = result["agents"][0]
    rate = counted["adjusted"] if "--luck-free=yes" in match else counted
    (low, high), verdict = rate["interval"], "" if rate["interval"][0] > least else f", which is not over {least:.2%}"
    print(f"{match[1]}: {rate['win_rate']:.2%} ({low:.2%} to {high:.2%}) of {result['games']:,} games{verdict}")
    return not verdict


def learns(folder, command):
    """Whether it ends clearly above both its untrained network and `random`."""
    printed = run(folder, *f"examples/{command}".split())
    (before, _, highest_before), (after, lowest_after, _) = RESULT.findall(printed)
    learned = float(lowest_after) > max(50, float(highest_before))
    print(f"{command}: from {before} to {after}{'' if learned else ', which is not learning'}")
    return learned


def passes(check, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        try:
            return check(folder, *arguments)
        except subprocess.CalledProcessError as error:
            print(f"{' '.join(map(str, error.cmd[1:]))} failed:\n{error.stderr[-3000:]}")
            return False


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    checks = [*((wins, *agent) for agent in AGENTS), *((learns, command) for command in TRAINERS)]
    results = [passes(*check) for check in checks if all(word in str(check[1:]) for word in sys.argv[1:])]
    sys.exit(0 if results and all(results) else 1)
