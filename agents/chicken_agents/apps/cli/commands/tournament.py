"""evaluate.py tournament: a round robin, with ratings."""

import argparse
import hashlib
import sys
from pathlib import Path

from chicken_agents.apps.cli.common import print_json, spec_from, stdout_to_stderr, whole
from chicken_agents.apps.cli.playing import add_playing
from chicken_agents.core.provenance import next_command, rule_flags
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.matches.match import MOST_GAMES
from chicken_agents.evaluation.tournaments.report import REPORT, fault_lines
from chicken_agents.evaluation.tournaments.tournament import play_tournament
from chicken_envs import Spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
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


def _resuming(spec: Spec, arguments: argparse.Namespace, folder: Path) -> str:
    """The command that was given, without --fresh."""
    given = {name: getattr(arguments, name) for name in ("games", "seed", "anchor", "checkpoints", "workers", "ray")}
    flags = [word for name, value in given.items() if value is not None for word in (f"--{name}", value)]
    flags += [*rule_flags(spec), "--out", folder, *["--json"] * arguments.json]
    return next_command("evaluate", "tournament", spec.game, *arguments.agents, *flags)


def run(arguments: argparse.Namespace) -> None:
    """Plays the tournament, and prints its standings."""
    spec = spec_from(arguments)
    folder = arguments.out or _default_folder(spec, arguments)
    try:
        with stdout_to_stderr():
            standings = play_tournament(
                spec,
                arguments.agents,
                arguments.games,
                arguments.seed,
                workers=arguments.workers,
                ray=arguments.ray,
                out=folder,
                fresh=arguments.fresh,
                anchor=arguments.anchor,
                checkpoints=arguments.checkpoints,
                show_progress=True,
            )
    except KeyboardInterrupt as stop:
        for saved in getattr(stop, "__notes__", ()):  # none before the journal is open, while --fresh is still to do
            print(printable(f"{saved} To resume: {_resuming(spec, arguments, folder)}"), file=sys.stderr)
        raise
    remarks = [f"The report, JSON and CSV are in {folder}: open {folder / REPORT}"]
    if standings.resumed:
        remarks.insert(0, f"{standings.resumed:,} games were saved from an earlier run. --fresh plays them again.")
    if arguments.json:
        print_json(standings.to_dict())
        print(*map(printable, [*fault_lines(standings), *remarks]), sep="\n", file=sys.stderr)
    else:
        print(standings, *map(printable, remarks), sep="\n")
