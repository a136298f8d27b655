"""evaluate.py match: agents against each other, one a seat."""

import argparse
import tempfile
from contextlib import suppress
from dataclasses import fields

from chicken_agents.apps.cli.common import given_options, number, print_result, stdout_to_stderr, whole
from chicken_agents.apps.cli.playing import add_playing
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.matches.chunks import Fault
from chicken_agents.evaluation.matches.match import MOST_GAMES, AgentFault, play_match
from chicken_agents.evaluation.matches.sprt import Sprt
from chicken_envs import BadInput, RecordWriter, Spec, game_spec
from chicken_envs.games.interface import MOST_SEATS

GAMES, SPRT_GAMES = 1000, 1_000_000
LUCK_FREE = {"auto": None, "yes": True, "no": False}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_playing(parser, f"one for each of 2 to {MOST_SEATS} seats")
    parser.add_argument(
        "--games",
        type=whole(1, MOST_GAMES),
        metavar="N",
        help=f"rounded up to whole rotations (default: {GAMES:,}; with --sprt, at most {SPRT_GAMES:,})",
    )
    parser.add_argument("--record", metavar="FILE", help="add every game to this JSON Lines file")
    parser.add_argument(
        "--luck-free",
        type=str.lower,
        choices=LUCK_FREE,
        default="auto",
        help="two-player dice: also show win rates with the luck taken out (default: auto, once the game is solved)",
    )
    test = parser.add_argument_group("sequential test")
    test.add_argument("--sprt", action="store_true", help="stop once it is known whether the first agent is better")
    test.add_argument("--elo0", type=number(), help=f"a lead that does not count as better (default: {Sprt.elo0:g})")
    test.add_argument("--elo1", type=number(), help=f"a lead that must not be missed (default: {Sprt.elo1:g})")
    test.add_argument("--alpha", type=number(), help=f"the chance to pass an agent at elo0 (default: {Sprt.alpha})")
    test.add_argument("--beta", type=number(), help=f"the chance to fail an agent at elo1 (default: {Sprt.beta})")


def _spec(arguments: argparse.Namespace) -> Spec:
    options, seats = given_options(arguments), len(arguments.agents)
    if not 2 <= seats <= MOST_SEATS:
        raise BadInput(f"A match needs one agent for each of 2 to {MOST_SEATS} seats, not {seats}.")
    if options.setdefault("players", seats) != seats:
        raise BadInput(f"The rules say players={options['players']}, but {seats} agents are named. Name one a seat.")
    return game_spec(arguments.game, **options)


def _sprt(arguments: argparse.Namespace) -> Sprt | None:
    given = {part.name: value for part in fields(Sprt) if (value := getattr(arguments, part.name)) is not None}
    if given and not arguments.sprt:
        raise BadInput(f"--{next(iter(given))} belongs to the sequential test. Add --sprt.")
    return Sprt(**given) if arguments.sprt else None


def _keep_record(fault: Fault, path: str | None) -> str:
    """Saves the game in which an agent failed, and says where."""
    if fault.record and path:
        with RecordWriter(path) as writer:
            writer.write(fault.record)
        return f" The game up to there is the last in {path}."
    if fault.record:
        with (
            suppress(OSError),
            tempfile.NamedTemporaryFile(prefix="chicken-fault-", suffix=".jsonl", delete=False) as file,
        ):
            file.write(f"{fault.record}\n".encode())
            return f" The game up to there is in {file.name}."
    return ""


def run(arguments: argparse.Namespace) -> None:
    spec, sprt = _spec(arguments), _sprt(arguments)
    try:
        with stdout_to_stderr():
            result = play_match(
                spec,
                arguments.agents,
                arguments.games or (SPRT_GAMES if sprt else GAMES),
                arguments.seed,
                workers=arguments.workers,
                luck=LUCK_FREE[arguments.luck_free],
                ray=arguments.ray,
                record=arguments.record,
                sprt=sprt,
                show_progress=True,
            )
    except AgentFault as error:
        raise BadInput(printable(f"{error.fault}{_keep_record(error.fault, arguments.record)}")) from None
    print_result(result, arguments.json)
