"""evaluate.py benchmark"""

import argparse

from chicken_agents.apps.cli.common import add_json, number, print_result, stdout_to_stderr, whole
from chicken_agents.apps.cli.playing import AGENTS
from chicken_agents.core.workers.pool import MOST_LOCAL_WORKERS
from chicken_agents.evaluation.tasks import TASKS
from chicken_agents.training.benchmark import MINUTES, benchmark


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help=f"{AGENTS}; {{task}} in it stands for the task's name")
    tasks = f"of {', '.join(TASKS)}; default: all that the agent can play"
    parser.add_argument("--tasks", "--task", nargs="+", action="extend", metavar="NAME", help=tasks)
    minutes = f"about the most for a task, which limits only a slow agent (default: {MINUTES:g})"
    parser.add_argument("--minutes", type=number(0.001, 1e6), default=MINUTES, metavar="M", help=minutes)
    parser.add_argument("--workers", type=whole(1, MOST_LOCAL_WORKERS), metavar="N", help="default: one a core")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = {"minutes": arguments.minutes, "workers": arguments.workers}
    with stdout_to_stderr():
        scored = benchmark(arguments.agent, arguments.tasks, **settings, show_progress=True)
    print_result(scored, arguments.json)
