"""Chicken Dice's tasks in the benchmark. `benchmarks/anchors.py` measures the wins of `random`."""

from functools import partial

from chicken_agents.core.task import Task

_task = partial(Task, version=1, game="dice", rival="optimal", games=20_000, checkpoint_size=1000, hides="nothing")

TASKS = (
    _task(name="dice-short", options={"target": 2000, "opening": 500}, random_wins=0.111),
    _task(name="dice", options={}, random_wins=0.0114),
)
