"""train.py: starts or resumes a run."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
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
from chicken_agents.core.workers.pool import MOST_WORKERS
from chicken_agents.evaluation.matches.entrants import enter, is_registered
from chicken_agents.training.folder import MOST_SEEDS, Run, free_folder, refuse_used
from chicken_agents.training.formatting import run_text, seeds_text
from chicken_agents.training.history import History
from chicken_agents.training.outputs import results
from chicken_agents.training.settings import LEAGUE, MEANINGS, SELF, check_settings, settings_for
from chicken_agents.training.start import settle_start
from chicken_envs import GAMES, BadInput
from chicken_envs.errors import require
from chicken_envs.files import read_toml

MACHINE_SETTINGS = ("device", "threads")  # the only ones that a resumed run may change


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
    for name, meaning in MEANINGS.items():
        settings.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    several = parser.add_argument_group("several seeds")
    several.add_argument("--seeds", type=whole(1, MOST_SEEDS), metavar="N", help="train N seeds, from --seed up")
    several.add_argument(
        "--workers", type=whole(1, MOST_WORKERS), metavar="N", help="seeds at once; default: one a core"
    )
    several.add_argument("--ray", metavar="ADDRESS", help="train them on a Ray cluster: HOST:PORT, auto, or local")
    return parser


def _command(*words: object) -> str:
    program = os.path.basename(sys.argv[0])
    parts = [*(["python", program] if program == "train.py" else ["chicken-train"]), *map(str, words)]
    return subprocess.list2cmdline(parts) if os.name == "nt" else shlex.join(parts)


def _flags(arguments: argparse.Namespace) -> dict[str, Any]:
    return check_settings({name: getattr(arguments, name) for name in MEANINGS})


def _file_settings(path: str) -> dict[str, Any]:
    table = read_toml(path)
    try:
        return check_settings(table)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def _new_run(arguments: argparse.Namespace) -> Run:
    if arguments.game is None:
        raise BadInput(f"Name a game, {' or '.join(GAMES)}, or give --resume DIR. See --help.")
    spec, flags = spec_from(arguments), _flags(arguments)
    given = _file_settings(arguments.settings) if arguments.settings else {}
    if flags.keys() & {"minutes", "steps"}:
        given |= {"minutes": None, "steps": None}
    settings = settings_for(spec.game, **given | flags)
    settings = settle_start(spec, settings, keep_hidden="hidden" in given | flags)
    path = Path(arguments.out).expanduser() if arguments.out else free_folder(f"{spec.game}-{settings.algo}")
    refuse_used(path)
    if (opponent := settings.opponent) not in (SELF, LEAGUE):
        enter(opponent, spec)
        if not is_registered(opponent) and os.path.exists(file := os.path.expanduser(opponent)):
            settings = replace(settings, opponent=os.path.abspath(file))  # so that it resumes from any folder
    return Run(path, spec, settings, arguments.seeds or 1)


def _old_run(arguments: argparse.Namespace) -> Run:
    run, flags = Run.open(Path(arguments.resume).expanduser()), _flags(arguments)
    fixed = [name for name in ("rule", "rules", "out", "settings", "seeds") if getattr(arguments, name)]
    fixed += [
        name for name, value in flags.items() if name not in MACHINE_SETTINGS and value != getattr(run.settings, name)
    ]
    if arguments.game and arguments.game.strip().lower() != run.spec.game:
        raise BadInput(f"{run.path} is a run of {run.spec.game}. Give --resume without a game.")
    if fixed:
        raise BadInput(f"A resumed run keeps its settings, so --{fixed[0].replace('_', '-')} cannot go with --resume.")
    return replace(run, settings=replace(run.settings, **flags))


def _check_machine(run: Run, arguments: argparse.Namespace) -> None:
    if run.seeds == 1 and (arguments.ray or arguments.workers):
        raise BadInput("--ray and --workers share out seeds: add --seeds N, with N of 2 or more. See also --threads.")
    require("train", "torch", "sb3_contrib", "tensorboard", "matplotlib")
    if arguments.ray is None:
        from chicken_agents.training.learners.learner import pick_device

        pick_device(run.settings.device)
    else:
        from chicken_agents.core.workers.cluster import check_address

        require("ray", "ray")
        if arguments.ray.strip() not in ("auto", "local"):
            check_address(arguments.ray.strip())


def _train(run: Run, arguments: argparse.Namespace, command: str) -> list[History]:
    from chicken_agents.training.seeds import train_seeds
    from chicken_agents.training.train import train

    if run.seeds > 1:
        return train_seeds(run, arguments.workers, arguments.ray, command, show_progress=True)
    return [train(run, show_progress=True)]


def _report(run: Run, histories: list[History], as_json: bool) -> None:
    from chicken_agents.training.seeds import runs_of

    runs = runs_of(run) if run.seeds > 1 else [run]
    if as_json:
        parts = [
            {"folder": str(each.path)} | results(each, history) for each, history in zip(runs, histories, strict=True)
        ]
        print_json({"folder": str(run.path), "seeds": parts} if run.seeds > 1 else parts[0])
    elif all(history.final for history in histories):
        print(seeds_text(run, histories) if run.seeds > 1 else run_text(run, histories[0]))
        print(f"\nThe learning curve is {run.path / 'curve.png'}. Give {runs[0].path} wherever an agent is named.")


def _run(words: list[str]) -> int | None:
    arguments = _parser().parse_intermixed_args(words)
    with stdout_to_stderr():
        run = _new_run(arguments) if arguments.resume is None else _old_run(arguments)
        _check_machine(run, arguments)
        if arguments.resume is None:
            run.create(_command(*words))
        resume = _command("--resume", run.path, *(["--ray", arguments.ray] if arguments.ray else []))
        print(f"Training in {run.path}. Ctrl-C saves and stops.")
        try:
            histories = _train(run, arguments, _command(*words))
        except KeyboardInterrupt:
            print(f"Stopped. Go on from the last save with: {resume}")
            return INTERRUPTED
        except OSError as error:
            reason = error.strerror or error
            raise BadInput(
                f"Cannot save in {run.path}: {reason}. The last save is whole; go on with: {resume}"
            ) from None
    _report(run, histories, arguments.json)
    if all(history.final for history in histories):
        return None
    print(f"Saved. Go on with: {resume}", file=sys.stderr)
    return INTERRUPTED
