"""evaluate.py review"""

import argparse
from pathlib import Path

from chicken_agents.apps.cli.common import add_json, print_json, whole
from chicken_agents.apps.cli.judging import add_judge, judge_settings
from chicken_agents.apps.coach.console import print_review
from chicken_agents.apps.coach.review import review_game
from chicken_agents.apps.data_folder import games_in
from chicken_agents.core.reports.console import new_console
from chicken_agents.core.reports.text import printable
from chicken_envs import BadInput
from chicken_envs.saves import pick_game
from chicken_envs.stored_work import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a record file, or the data folder of play or serve")
    parser.add_argument("--game", type=whole(1), metavar="N", help="which of its games, from 1; default: the last")
    parser.add_argument("--replay", action="store_true", help="then step through the game")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page, with the replay in pictures")
    add_judge(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.json and arguments.replay:
        raise BadInput("--json prints only JSON, so leave out --replay.")
    check_outputs(arguments.html, sources=[arguments.file])
    games = games_in(arguments.file)
    review = review_game(pick_game(games, arguments.game, arguments.file), **judge_settings(arguments))
    if arguments.html:
        review.save_html(arguments.html)
    if arguments.json:
        return print_json(review.to_dict())
    console = new_console()
    if len(games) > 1:
        console.print(f"Game {arguments.game or len(games)} of {len(games)}; --game picks another.")
    print_review(console, review)
    if arguments.html:
        console.print(f"\nPage: {printable(arguments.html)}", soft_wrap=True)
    if arguments.replay:
        review.replay()
    elif not arguments.html:
        console.print("\nTo step through the game, add --replay, or --html FILE.", style="dim")
