"""evaluate.py play"""

import argparse
import os
import shlex
import sys
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from chicken_agents.apps.cli.common import INTERRUPTED, add_game, given_options, spec_from, whole
from chicken_agents.apps.names import HUMAN
from chicken_agents.apps.terminal.saves import pick_game, saved_games
from chicken_agents.apps.terminal.seating import seats_in, take_seats
from chicken_agents.apps.terminal.session import Session
from chicken_agents.core.reports.console import new_console, rules_text
from chicken_agents.core.reports.text import printable
from chicken_envs import BadInput, Record, RecordWriter, Table, game_spec
from chicken_envs.errors import quoted

PACE, SLOWEST = 0.6, 10.0


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= SLOWEST:
            return float(text)
    raise argparse.ArgumentTypeError(f"needs seconds from 0 to {SLOWEST:g}, not {quoted(text)}")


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
    parser.add_argument("--pace", type=_seconds, metavar="SECONDS", help=f"after each agent's move; default: {PACE}")
    parser.add_argument("--shots", action="store_true", help="show the drinking game's tally")


def run(arguments: argparse.Namespace) -> int:
    path = arguments.record or Path(arguments.resume or arguments.data / "games.jsonl")
    table, names, notes = _new_game(arguments) if arguments.resume is None else _saved_game(arguments, path)
    seats, console = take_seats(table.game_spec, names), new_console()
    RecordWriter(path).close()  # a file that cannot take the game is refused before it is played
    pace = PACE * console.is_terminal if arguments.pace is None else arguments.pace
    session = Session(table, seats, notes["hints"], console, pace, arguments.shots)
    console.print(f"{rules_text(table.game_spec)}: {', '.join(session.names)}", style="bold")
    console.print("Type a move or its number. Also: hint, help, quit.\n", style="dim")
    status = 0
    with session.stopper.watching():
        try:
            session.run()
        except (EOFError, KeyboardInterrupt) as stop:
            status = INTERRUPTED * isinstance(stop, KeyboardInterrupt)
        finally:
            with suppress(KeyboardInterrupt), session.stopper.held_off():
                record = table.record([seat.player for seat in seats], **notes, seats=[seat.given for seat in seats])
                _save(record, path)
            then = "For the coach's review: {} review {}" if table.over else "To go on: {} play --resume {}"
            command = then.format(os.path.basename(sys.argv[0]), shlex.quote(str(path)))
            console.print(f"\nSaved. {printable(command)}", soft_wrap=True)
    return status


def _save(record: Record, path: Path) -> None:
    try:
        with RecordWriter(path) as writer:
            writer.write(record)
    except (BadInput, OSError):
        print(f"The game could not be saved. To keep it, put this line in a file:\n{record.to_json()}", file=sys.stderr)
        raise


def _new_game(arguments: argparse.Namespace) -> tuple[Table, list[str], dict[str, Any]]:
    if not arguments.game:
        raise BadInput("Name the game, dice or chickenfoot, or go on with one by --resume.")
    if arguments.number or (arguments.seats and arguments.name):
        raise BadInput("--game goes with --resume." if arguments.number else "With --seats, write a name as human:Ann.")
    spec = spec_from(arguments, **({"players": len(arguments.seats)} if arguments.seats else {}))
    person, rival = HUMAN + (arguments.name or "Player"), arguments.opponent or "heuristic"
    names = arguments.seats or [person, *[rival] * (spec.players - 1)]
    started = datetime.now(UTC).isoformat(timespec="seconds")
    notes = {"source": "terminal", "id": uuid.uuid4().hex, "hints": [0] * spec.players, "started": started}
    return Table(spec, arguments.seed), names, notes


def _saved_game(arguments: argparse.Namespace, path: Path) -> tuple[Table, list[str], dict[str, Any]]:
    source = arguments.resume or path
    record = _unfinished(saved_games(source), arguments, source)
    given, spec = given_options(argparse.Namespace(**vars(arguments) | {"game": record.spec.game})), record.spec
    if game_spec(spec.game, **spec.options | given) != spec or arguments.seed not in (None, record.seed):
        raise BadInput("A saved game keeps its own rules and seed. Leave out --rule, --rules and --seed.")
    hints, name = record.notes.get("hints"), record.notes.get("id")
    counted = isinstance(hints, list) and len(hints) == spec.players and all(type(count) is int for count in hints)
    notes = {
        "source": "terminal",
        "id": name if isinstance(name, str) else uuid.uuid4().hex,
        "hints": hints if counted else [0] * spec.players,
        "started": record.notes.get("started"),
    }
    return Table.from_record(record), arguments.seats or seats_in(record, arguments.opponent), notes


def _unfinished(games: list[Record], arguments: argparse.Namespace, source: Path | str) -> Record:
    kind = game_spec(arguments.game).game if arguments.game else None
    for record in [pick_game(games, arguments.number, source)] if arguments.number else reversed(games):
        if record.result is None and kind in (None, record.spec.game) and not Table.from_record(record).over:
            return record
    which = f"Game {arguments.number} of {source} is not an" if arguments.number else f"{source} has no"
    raise BadInput(f"{which} unfinished game{f' of {kind}' if kind else ''}. Leave out --resume to start a new one.")
