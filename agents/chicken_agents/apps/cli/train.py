"""train.py: starts or resumes a run."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from chicken_agents.apps.cli.common import (
    INTERRUPTED,
    Parser,
    add_game,
    add_json,
    exit_status,
    print_json,
    spec_from,
    stdout_to_stderr,
    whole,
)
from chicken_agents.core.provenance import next_command
from chicken_agents.core.workers.pool import MOST_WORKERS
from chicken_agents.training.formatting import results_text
from chicken_agents.training.run import MOST_SEEDS
from chicken_agents.training.settings import OPTIONS, OTHER_NAMES, check_settings, users_of
from chicken_agents.training.stopping import Saved
from chicken_agents.training.train import Job, prepare
from chicken_envs import BadInput
from chicken_envs.files import read_toml


def main(argv: Sequence[str] | None = None) -> int:
    return exit_status(lambda: _run(list(sys.argv[1:] if argv is None else argv)))


def _parser() -> Parser:
    parser = Parser(description="Trains an agent, and measures it against the baselines as it learns.")
    add_game(parser, optional=True)
    parser.add_argument("--out", metavar="DIR", help="a new folder for the run (default: runs/GAME-ALGO-N)")
    parser.add_argument("--resume", metavar="DIR", help="go on with a run that was stopped")
    parser.add_argument("--settings", "--config", metavar="FILE.toml", help="settings as top-level keys; flags win")
    add_json(parser)
    settings = parser.add_argument_group("settings", "Their defaults suit the game and the learner.")
    for name, option in OPTIONS.items():
        flags = [f"--{each.replace('_', '-')}" for each in (name, *OTHER_NAMES.get(name, ())) if each[-1] != "_"]
        meaning = f"{', '.join(users)}: {option.meaning}" if (users := users_of(name)) else option.meaning
        settings.add_argument(*flags, dest=name, metavar="|".join(option.choices) or "X", help=meaning)
    several = parser.add_argument_group("several seeds")
    several.add_argument("--seeds", type=whole(1, MOST_SEEDS), metavar="N", help="train N seeds, from --seed up")
    several.add_argument(
        "--workers", type=whole(1, MOST_WORKERS), metavar="N", help="seeds at once; default: one a core"
    )
    several.add_argument("--ray", metavar="ADDRESS", help="train them on a Ray cluster: HOST:PORT, auto, or local")
    return parser


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    flags = check_settings({name.strip("_"): getattr(arguments, name) for name in OPTIONS})
    table = read_toml(arguments.settings) if arguments.settings else {}
    try:
        in_file = check_settings(table)
    except BadInput as error:
        raise BadInput(f"{arguments.settings}: {error}") from None
    if flags.keys() & {"minutes", "steps"}:
        in_file |= {"minutes": None, "steps": None}
    return in_file | flags


def _job(arguments: argparse.Namespace, command: str) -> Job:
    if arguments.resume is not None and (arguments.rule or arguments.rules):
        raise BadInput("A resumed run keeps its settings, so --rule and --rules cannot go with --resume.")
    settings, has_rules = _settings(arguments), bool(arguments.rule or arguments.rules)
    if settings.get("task") and has_rules:
        raise BadInput("A task has its own rules, so --rule and --rules cannot go with --task.")
    game = spec_from(arguments) if arguments.game and has_rules else arguments.game
    places = arguments.out, arguments.resume, arguments.seeds, arguments.workers, arguments.ray
    return prepare(game, *places, settings, command)


def _run(words: list[str]) -> int | None:
    arguments = _parser().parse_intermixed_args(words)
    with stdout_to_stderr():
        job = _job(arguments, next_command("train", *words))
        run = job.run
        resume = next_command("train", "--resume", run.folder, *(["--ray", arguments.ray] if arguments.ray else []))
        print(f"Training in {run.folder}. Ctrl-C saves and stops.")
        try:
            job.train(None, show_progress=True)
        except Saved:
            pass
        except KeyboardInterrupt:
            print(f"Stopped. Go on from the last save with: {resume}")
            return INTERRUPTED
        except OSError as error:
            reason = error.strerror or error
            raise BadInput(
                f"Cannot save in {run.folder}: {reason}. The last save is whole; go on with: {resume}"
            ) from None
    if arguments.json:
        print_json(run.results)
    if not run.finished:
        print(f"Saved. Go on with: {resume}", file=sys.stderr)
        return INTERRUPTED
    if not arguments.json:
        print(results_text(run))
        print(
            f"\nThe learning curve is {run.folder / 'curve.png'}. Give {run.runs[0].folder} wherever an agent is named."
        )
    return None
