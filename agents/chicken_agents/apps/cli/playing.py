"""The flags that `match` and `tournament` share."""

import argparse

from chicken_agents.apps.cli.common import add_game, add_json, whole
from chicken_agents.core.workers.pool import MOST_WORKERS

AGENTS = "a name such as heuristic, a run's folder, a weights file, or module:factory"


def add_playing(parser: argparse.ArgumentParser, agents: str) -> None:
    add_game(parser)
    parser.add_argument("agents", metavar="AGENT", nargs="+", help=f"{AGENTS}; {agents}")
    parser.add_argument("--seed", type=whole(0, 2**128 - 1), default=0, metavar="S", help="picks the luck (default: 0)")
    parser.add_argument(
        "--workers", type=whole(1, MOST_WORKERS), metavar="N", help="default: one a core; results are the same for any"
    )
    parser.add_argument("--ray", metavar="ADDRESS", help="play on a Ray cluster: HOST:PORT, auto, or local")
    add_json(parser)
