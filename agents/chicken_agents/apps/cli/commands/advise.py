"""evaluate.py advise"""

import argparse
from typing import Any

from chicken_agents.apps.cli.common import add_game, add_json, print_result, spec_from
from chicken_agents.apps.cli.judging import add_judge, judge_settings, scores
from chicken_agents.apps.coach.advice import advise
from chicken_agents.games import support
from chicken_envs import GAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    order = "yours, then the others' in playing order; in a game of rounds, the totals before this round"
    parser.add_argument("--scores", type=scores, metavar="MINE,THEIRS", help=order)
    parser.set_defaults(details=(names := []))
    for game in GAMES:
        group = parser.add_argument_group(game)
        for detail in support(game).advisor().details:
            if detail.name not in names:
                names.append(detail.name)
                words = "+" if detail.has_spaces else None
                group.add_argument(detail.flag, nargs=words, metavar=detail.form, help=detail.meaning)
    add_judge(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    spec = spec_from(arguments, **({"players": len(arguments.scores)} if arguments.scores else {}))
    given = {name: getattr(arguments, name) for name in arguments.details}
    details: dict[str, Any] = {
        name: " ".join(value) if isinstance(value, list) else value for name, value in given.items()
    }
    print_result(advise(spec, arguments.scores, **judge_settings(arguments), **details), arguments.json)
