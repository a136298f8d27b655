"""evaluate.py tournament: a round robin, with ratings."""

import argparse
import hashlib
import sys
from pathlib import Path

from chicken_agents.apps.cli.common import print_json, spec_from, stdout_to_stderr, whole
from chicken_agents.apps.cli.playing import add_playing
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.matches.match import MOST_GAMES
from chicken_agents.evaluation.tournaments import journal
from chicken_agents.evaluation.tournaments.report import FILES, REPORT, fault_lines, save_standings, standings_text
from chicken_agents.evaluation.tournaments.tournament import play_tournament
from chicken_envs import BadInput, Spec
from chicken_envs.errors import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_playing(parser, "a run's folder enters all its checkpoints")
    parser.add_argument(
        "--games", type=whole(1, MOST_GAMES), default=1000, metavar="N", help="for each pair (default: 1,000)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the reports and saved work (default: a folder under tournaments/)"
    )
    parser.add_argument("--fresh", action="store_true", help="play every game again, rather than resuming")
    parser.add_argument("--anchor", metavar="AGENT", help="rate this agent 0 (default: the mean rating is 0)")
    parser.add_argument(
        "--checkpoints", type=whole(1), metavar="N", help="enter only N of each run's, spread evenly up to its last"
    )


def _default_folder(spec: Spec, arguments: argparse.Namespace) -> Path:
    """The same for the same command, so that repeating it resumes."""
    asked = ascii((spec.options, sorted(arguments.agents), arguments.games, arguments.seed))
    return Path("tournaments") / f"{spec.game}-{hashlib.sha256(asked.encode()).hexdigest()[:8]}"


def _check_folder(folder: Path) -> None:
    if not (folder / journal.NAME).exists() and (taken := [name for name in FILES if (folder / name).exists()]):
        raise BadInput(f"{folder} holds no tournament, and its {taken[0]} would be replaced. Give another --out.")


def run(arguments: argparse.Namespace) -> None:
    require("reports", "choix", "matplotlib")
    spec = spec_from(arguments)
    folder = arguments.out or _default_folder(spec, arguments)
    _check_folder(folder)
    try:
        with stdout_to_stderr():
            standings = play_tournament(
                spec,
                arguments.agents,
                arguments.games,
                arguments.seed,
                workers=arguments.workers,
                ray=arguments.ray,
                folder=folder,
                fresh=arguments.fresh,
                anchor=arguments.anchor,
                checkpoints=arguments.checkpoints,
                show_progress=True,
            )
    except KeyboardInterrupt:
        print(printable(f"Finished games are saved in {folder}. The same command resumes."), file=sys.stderr)
        raise
    save_standings(standings, folder)
    remarks = [f"The report, JSON and CSV are in {folder}: open {folder / REPORT}"]
    if standings.resumed:
        remarks.insert(0, f"{standings.resumed:,} games were saved from an earlier run. --fresh plays them again.")
    if arguments.json:
        print_json(standings.to_dict())
        print(*map(printable, [*fault_lines(standings), *remarks]), sep="\n", file=sys.stderr)
    else:
        print(standings_text(standings), *map(printable, remarks), sep="\n")
