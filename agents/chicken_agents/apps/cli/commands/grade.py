"""evaluate.py grade"""

import argparse
import os

from chicken_agents.apps.cli.common import add_json, add_rules, print_json, spec_from, stdout_to_stderr, whole
from chicken_agents.apps.cli.judging import add_judge, judge_settings
from chicken_agents.apps.data_folder import games_in
from chicken_agents.core.reports.console import new_console
from chicken_agents.evaluation.grading.grades import (
    ESTIMATED_GAMES,
    EXACT_GAMES,
    MOST_GAMES,
    MOST_LISTED,
    grade_agent,
    grade_records,
)
from chicken_agents.evaluation.grading.report import print_grade
from chicken_agents.evaluation.grading.totals import Grade
from chicken_envs import GAMES, BadInput, load_agent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game", metavar="GAME|FILE", help=f"{' or '.join(GAMES)}; or a record file or data folder, to grade its players"
    )
    parser.add_argument("agents", metavar="AGENT", nargs="*", help="a name, run folder, weights file or module:factory")
    games = f"default: {EXACT_GAMES:,} where values are exact, and {ESTIMATED_GAMES} elsewhere"
    parser.add_argument("--games", type=whole(1, MOST_GAMES), metavar="N", help=games)
    parser.add_argument("--seed", type=whole(), metavar="S", help="default: 0")
    parser.add_argument("--against", metavar="AGENT", help="the other seats; default: optimal, or else heuristic")
    parser.add_argument("--costliest", type=whole(0, MOST_LISTED), default=5, metavar="N", help="positions to list")
    add_judge(parser)
    add_rules(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    with stdout_to_stderr():
        grades = _grades(arguments)
    if arguments.json:
        return print_json({"grades": [grade.to_dict() for grade in grades]})
    console = new_console()
    for place, grade in enumerate(grades):
        console.line(2 * bool(place))
        print_grade(console, grade)


def _grades(arguments: argparse.Namespace) -> list[Grade]:
    settings = judge_settings(arguments) | {"costliest": arguments.costliest}
    if arguments.agents:
        spec = spec_from(arguments)
        playing = {"games": arguments.games, "seed": arguments.seed or 0, "against": arguments.against}
        for name in arguments.agents[1:]:  # a mistyped name should not wait for the others' games
            load_agent(name, spec)
        return [grade_agent(spec, name, **playing, **settings) for name in arguments.agents]
    if arguments.game.lower() in GAMES and not os.path.isfile(arguments.game):
        raise BadInput(f"Name the agent to grade, like: grade {arguments.game} heuristic.")
    for flag in ("games", "seed", "against", "rule", "rules"):
        if getattr(arguments, flag) not in (None, []):
            raise BadInput(f"--{flag} is for playing an agent. A record file's games are graded as they are.")
    return grade_records(games_in(arguments.game), **settings)
