"""evaluate.py review"""

import argparse
from pathlib import Path

from chicken_agents.apps.cli.common import add_json, print_json, whole
from chicken_agents.apps.cli.judging import add_judge
from chicken_agents.apps.coach.console import print_review, replay
from chicken_agents.apps.coach.formatting import names_in
from chicken_agents.apps.coach.page import review_page
from chicken_agents.apps.coach.review import review_game
from chicken_agents.core.reports.console import new_console, rules_text
from chicken_agents.core.reports.text import printable
from chicken_envs import BadInput
from chicken_envs.files import write_whole
from chicken_envs.saves import pick_game, saved_games
from chicken_envs.stored_work import check_outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a record file, or the --data folder of play")
    parser.add_argument("--game", type=whole(1), metavar="N", help="which of its games, from 1; default: the last")
    parser.add_argument("--replay", action="store_true", help="then step through the game")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page, with the replay in pictures")
    add_judge(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    path = arguments.file / "games.jsonl" if arguments.file.is_dir() else arguments.file
    if arguments.json and arguments.replay:
        raise BadInput("--json prints only JSON, so leave out --replay.")
    check_outputs(arguments.html, sources=[path])
    games = saved_games(path, check=False)
    record = pick_game(games, arguments.game, path)
    review = review_game(record, effort=arguments.effort, threads=arguments.threads, show_progress=True)
    if arguments.html:
        write_whole(arguments.html, review_page(review))
    if arguments.json:
        return print_json(review.to_dict())
    console = new_console()
    console.print(f"{rules_text(record.spec)}: {', '.join(names_in(review))}", style="bold")
    if len(games) > 1:
        console.print(f"Game {arguments.game or len(games)} of {len(games)} in this file; --game picks another.")
    print_review(console, review)
    if arguments.html:
        console.print(f"\nPage: {printable(arguments.html)}", soft_wrap=True)
    if arguments.replay:
        replay(console, review)
    elif not arguments.html:
        console.print("\nTo step through the game, add --replay, or --html FILE.", style="dim")
