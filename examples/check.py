"""Runs the examples, and fails unless each learns: `python examples/check.py [WORD]` runs those that have the word."""

import multiprocessing
import re
import subprocess
import sys
import tempfile
from pathlib import Path

STARTS = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]
COMMANDS = [
    "maskable_ppo.py",
    *(f"sb3_subprocesses.py {method}" for method in STARTS),
    *(f"{name}.py {game}" for name in ("rllib_ppo", "tianshou_dqn", "torchrl_ppo") for game in ("dice", "chickenfoot")),
]
RESULT = re.compile(r"^(?:Before|After): .*? ([\d.]+% \(([\d.]+)% to ([\d.]+)%\))", re.MULTILINE)


def learns(command):
    """Whether it ends clearly above both its untrained network and `random`."""
    script, *arguments = command.split()
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, Path(__file__).resolve().with_name(script), *arguments]
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        print(f"{command} failed:\n{done.stderr[-3000:]}", flush=True)
        return False
    (before, _, highest_before), (after, lowest_after, _) = RESULT.findall(done.stdout)
    learned = float(lowest_after) > max(50, float(highest_before))
    print(f"{command}: from {before} to {after}{'' if learned else ', which is not learning'}", flush=True)
    return learned


if __name__ == "__main__":
    results = [learns(command) for command in COMMANDS if all(word in command for word in sys.argv[1:])]
    sys.exit(0 if results and all(results) else 1)
