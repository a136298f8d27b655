"""evaluate.py solve"""

import argparse
from pathlib import Path

from chicken_agents.apps.cli.common import add_game, add_json, print_result, spec_from
from chicken_agents.apps.cli.judging import scores
from chicken_agents.core.reports.text import printable
from chicken_agents.core.solved_game import check_plot
from chicken_agents.evaluation.solving import solve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    rows = "list every amount to bank or steal at these scores; repeatable"
    parser.add_argument("--scores", type=scores, action="append", default=[], metavar="MINE,THEIRS", help=rows)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the charts, as .png or .svg")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    spec = spec_from(arguments)
    if arguments.plot:
        check_plot(arguments.plot)
    solved = solve(spec, arguments.scores, show_progress=True)
    if arguments.plot:
        solved.plot(arguments.plot)
    print_result(solved, arguments.json)
    if arguments.plot and not arguments.json:
        print(f"Picture: {printable(arguments.plot)}")
