"""evaluate.py play"""

import argparse
from pathlib import Path

from chicken_agents.apps.cli.common import add_game, number, spec_from, whole
from chicken_agents.apps.terminal.play import PACE, SLOWEST, play_game, resume_game, unfinished_game
from chicken_envs import GAMES, BadInput, Record, game_spec
from chicken_envs.options import read_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser, optional=True)
    rivals = parser.add_mutually_exclusive_group()
    rivals.add_argument("--opponent", metavar="NAME", help="the agent in every seat but yours; default: heuristic")
    rivals.add_argument("--seats", nargs="+", metavar="SEAT", help="in playing order, like human:Ann human:Ben best")
    parser.add_argument("--name", help="yours, where --seats is not given; default: Player")
    parser.add_argument("--seed", type=whole(), metavar="S", help="repeats a game's dice or deals")
    parser.add_argument("--record", type=Path, metavar="FILE", help="games are added to it; default: DIR/games.jsonl")
    parser.add_argument("--data", type=Path, default=Path("chicken-data"), metavar="DIR", help="default: chicken-data")
    resume = "go on with the latest unfinished game in the record file, or in FILE"
    parser.add_argument("--resume", nargs="?", const="", metavar="FILE", help=resume)
    parser.add_argument("--game", dest="number", type=whole(1), metavar="N", help="with --resume: that file's Nth game")
    pace = f"the pause after each agent's move; default: {PACE}"
    parser.add_argument("--pace", type=number(0, SLOWEST), metavar="SECONDS", help=pace)
    parser.add_argument("--shots", action="store_true", help="show the drinking game's tally")


def run(arguments: argparse.Namespace) -> None:
    path = arguments.record or Path(arguments.resume or arguments.data / "games.jsonl")
    settings = {name: getattr(arguments, name) for name in ("seats", "opponent", "pace", "shots")}
    if arguments.resume is not None:
        saved = unfinished_game(arguments.resume or path, arguments.number, arguments.game)
        _check_unchanged(saved, arguments)
        resume_game(saved, record=path, **settings)
    elif not arguments.game:
        raise BadInput(f"Name the game, {' or '.join(GAMES)}, or go on with one by --resume.")
    elif arguments.number:
        raise BadInput("--game goes with --resume.")
    else:
        spec = spec_from(arguments, **({"players": len(arguments.seats)} if arguments.seats else {}))
        play_game(spec, name=arguments.name, seed=arguments.seed, record=path, **settings)


def _check_unchanged(saved: Record, arguments: argparse.Namespace) -> None:
    spec = saved.spec
    given = read_options(spec.OPTIONS, arguments.rule, arguments.rules)
    if game_spec(spec.game, **spec.options | spec.with_preset(given)) != spec or arguments.seed not in (
        None,
        saved.seed,
    ):
        raise BadInput("A saved game keeps its own rules and seed. Leave out --rule, --rules and --seed.")
