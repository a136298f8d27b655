"""Measures the wins of `random` on each task of the benchmark, which fix the task's score of 0."""

import argparse
import time

from chicken_agents import TASKS
from chicken_agents.evaluation.matches.entrants import enter
from chicken_agents.evaluation.tasks import score_on

SEED = 20262
GAMES = {"optimal": 200_000, "rollouts": 4000, None: None}  # by rival

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    for task in (TASKS[name] for name in parser.parse_args().tasks):
        start = time.process_time()
        scored = score_on(task, enter("random", task.spec), size=GAMES[task.rival], seed=SEED)
        print(f"{task.name}: {scored.wins:.9f}, {scored.method}; score {scored.score:.4f} {scored.interval}")
        print(f"  {time.process_time() - start:.0f} CPU seconds", flush=True)
