"""evaluate.py serve: a table in the browser."""

import argparse
import signal
from pathlib import Path

from chicken_agents.apps.cli.common import add_rules, whole
from chicken_agents.apps.serving import house_options, serve
from chicken_agents.apps.web.game_manager import MOST_GAMES
from chicken_agents.apps.web.solves import MOST_SOLVES
from chicken_agents.evaluation.grading.judges import LEAST_EFFORT, MOST_EFFORT
from chicken_envs.options import read_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; 0.0.0.0 lets other machines in")
    add("--port", type=whole(0, 65535), default=8000, help="default 8000; 0 takes any free port")
    add("--data", type=Path, default=Path("chicken-data"), metavar="DIR", help="where games are kept")
    add("--agent", action="append", default=[], metavar="[NAME=]AGENT", help="offer a run or other agent; repeatable")
    add("--study", metavar="FILE.toml", help="run a study in place of free play")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name for this server; repeatable")
    add("--max-games", type=whole(1, 100_000), default=MOST_GAMES, metavar="N", help=f"open at once ({MOST_GAMES})")
    add(
        "--max-solves",
        type=whole(0, 1000),
        default=MOST_SOLVES,
        metavar="N",
        help=f"new solutions ({MOST_SOLVES})",
    )
    add("--effort", type=whole(LEAST_EFFORT, MOST_EFFORT), metavar="N", help="futures behind the coach's estimates")
    add_rules(parser)


def run(arguments: argparse.Namespace) -> None:
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # a `kill` too leaves the database in one file
    try:
        serve(
            arguments.data,
            host=arguments.host,
            port=arguments.port,
            study=arguments.study,
            agents=arguments.agent,
            rules=read_options(house_options(), arguments.rule, arguments.rules),
            allow_hosts=arguments.allow_host,
            max_games=arguments.max_games,
            max_solves=arguments.max_solves,
            effort=arguments.effort,
        )
    finally:
        signal.signal(signal.SIGTERM, previous)
