"""The benchmark's leaderboard: the built-in agents, and each learner after the same CPU time on one core.

Each result is kept in `--out` as it comes, so a run that is stopped goes on from there. Only learning is on the clock:
compiling and scoring are not.
"""

import argparse
import json
import time
from itertools import count, product
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from chicken_agents import TASKS, Run, sb3_vec_env
from chicken_agents.core.reports import plots
from chicken_agents.evaluation.matches.entrants import enter
from chicken_agents.evaluation.tasks import TaskScore, score_on, score_text
from chicken_agents.training.league import League
from chicken_agents.training.learners import LEARNERS
from chicken_agents.training.settings import settings_for
from chicken_envs import BadInput
from chicken_envs.files import write_whole

AGENTS = ("random", "novice", "heuristic", "rollouts", "learned", "search", "optimal")
OURS = ("value", "ppo", "selfplay-ppo")
STOCK = "MaskablePPO"
SEEDS = (1, 2, 3)
MARKS = (0.1, 0.3, 0.6, 1.0)  # shares of the budget at which a learner is scored
SNAPSHOTS = 20  # that join a league, as at a run's default checkpoints
# Games or hands, where the whole of a task takes long. A curve's earlier points have smaller samples still.
SIZES = {"dice": 4000, "chickenfoot": 600}
CURVE_SIZES = {"chickenfoot-small": 100, "chickenfoot": 60}
SLOW_SIZES = {
    ("rollouts", "chickenfoot-small"): 200,
    ("search", "chickenfoot-small"): 100,
    ("search", "chickenfoot"): 100,
}


class Ours:
    """A learner at its default settings, as `train.py --algo` has them."""

    def __init__(self, algo, spec, seed, folder):
        settings, self.folder, self.numbers = settings_for(spec, algo=algo, seed=seed, threads=1), folder, count()
        self.learner, self.league = (
            resolve_name(LEARNERS[algo].home)(spec, settings),
            League(Run(folder, spec, settings)),
        )
        self.snapshots = 0

    def learn(self, done):
        if int(done * SNAPSHOTS) > self.snapshots:
            self.snapshots = int(done * SNAPSHOTS)
            self.learner.weights().save(self.folder / (name := f"snapshot-{self.snapshots}.safetensors"))
            self.league.add_snapshot(name)
        iteration = self.learner.learn(number := next(self.numbers), 1 - done, self.league.draw(number))
        self.league.record(iteration.results)
        return iteration.choices

    def save(self):
        self.learner.weights().save(path := self.folder / "latest.safetensors")
        return path


class Stock:
    """sb3-contrib's MaskablePPO and its own MlpPolicy, with the settings of examples/maskable_ppo.py."""

    def __init__(self, _, spec, seed, folder):
        envs, self.folder = sb3_vec_env(spec, 512, opponent="heuristic", reward="points", seed=seed), folder
        settings = {"learning_rate": 3e-3, "n_steps": 16, "batch_size": 1024, "n_epochs": 2, "gamma": 0.9}
        self.model = MaskablePPO("MlpPolicy", envs, **settings, seed=seed, device="cpu")

    def learn(self, done):
        steps = self.model.n_envs * self.model.n_steps
        self.model.learn(steps, log_interval=None, reset_num_timesteps=False)
        return steps

    def save(self):
        self.model.save(path := self.folder / "model.zip")
        return path


def learn(name, task, seed, seconds, folder):
    """The points of one run's curve."""
    kind, points, spent, choices = Stock if name == STOCK else Ours, [], 0.0, 0
    folder.mkdir(parents=True, exist_ok=True)
    if seed == SEEDS[0]:  # compiles
        for done in (0.0, 0.5):
            kind(name, task.spec, seed, folder).learn(done)
    learner = kind(name, task.spec, seed, folder)
    for mark in MARKS:
        while spent < mark * seconds:
            start = time.process_time()
            choices += learner.learn(spent / seconds)
            spent += time.process_time() - start
        size = SIZES.get(task.name) if mark == 1 else CURVE_SIZES.get(task.name, task.checkpoint_size)
        scored = score_on(task, enter(learner.save(), task.spec), size=size, seed=20263 + seed)
        points.append(scored.to_dict() | {"seconds": spent, "choices": choices})
    return points


def play(name, task):
    try:
        entrant = enter(name, task.spec)
    except BadInput:
        return None
    return score_on(task, entrant, size=SLOW_SIZES.get((name, task.name), SIZES.get(task.name))).to_dict()


def measure(arguments):
    for name, task in product(arguments.only, (TASKS[each] for each in arguments.tasks)):
        for seed in [None] if name in AGENTS else SEEDS:
            if not (file := arguments.out / f"{name}.{task.name}.{seed}.json").exists():
                start, folder = time.process_time(), file.with_suffix("")
                result = play(name, task) if name in AGENTS else learn(name, task, seed, arguments.seconds, folder)
                write_whole(file, json.dumps(result))
                print(f"{file.stem}: {time.process_time() - start:.0f} CPU seconds", flush=True)


def results(folder, name, task):
    return [json.loads(file.read_text()) for file in sorted(folder.glob(f"{name}.{task}.*.json"))]


def cell(folder, name, task):
    if not any(found := results(folder, name, task)):
        return ""
    if name in AGENTS:
        return score_text(TaskScore(**found[0]))
    scores = [points[-1]["score"] for points in found]
    return f"{np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"


def draw(folder, learners, path):
    figure, panels = plots.new_figure(2, 3, size=(10, 5.6))
    for task, axes in zip(TASKS, panels.flat, strict=False):
        for colour, name in zip(plots.COLOURS, learners, strict=False):
            if found := results(folder, name, task):
                seconds, scores = (
                    np.array([[each[key] for each in run] for run in found]) for key in ("seconds", "score")
                )
                axes.plot(seconds.mean(axis=0), scores.mean(axis=0), marker=".", color=colour, label=name)
                axes.fill_between(
                    seconds.mean(axis=0), scores.min(axis=0), scores.max(axis=0), color=colour, alpha=0.18, linewidth=0
                )
        for found in results(folder, "heuristic", task):
            axes.axhline(found["score"], color=plots.INK, linewidth=0.8, linestyle=":", label="heuristic")
        axes.set(title=task, xlabel="CPU seconds", ylabel="score", xlim=(0, None))
    panels.flat[-1].set_axis_off()
    panels.flat[-1].legend(*panels.flat[0].get_legend_handles_labels(), loc="center", frameon=False)
    plots.save(figure, path)


def main():
    learners = [*OURS, STOCK]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="of CPU time, for each run")
    parser.add_argument("--out", type=Path, default=Path("runs/leaderboard"), metavar="DIR")
    parser.add_argument("--only", nargs="*", choices=[*AGENTS, *learners], default=[*AGENTS, *learners])
    parser.add_argument("--tasks", nargs="+", choices=list(TASKS), default=list(TASKS))
    arguments = parser.parse_args()
    arguments.out /= f"{arguments.seconds:g}-seconds"
    torch.set_num_threads(1)
    measure(arguments)
    print(f"\n| | {' | '.join(f'`{task}`' for task in TASKS)} |\n{'| --- ' * (1 + len(TASKS))}|")
    for name in (*AGENTS, *learners):
        print(f"| `{name}` | {' | '.join(cell(arguments.out, name, task) for task in TASKS)} |")
    draw(arguments.out, learners, arguments.out / "leaderboard.png")


if __name__ == "__main__":
    main()
