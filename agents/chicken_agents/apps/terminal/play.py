"""A game in the terminal, from taking the seats to saving it."""

import sys
import uuid
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from chicken_agents.apps.names import HUMAN
from chicken_agents.apps.terminal.seating import Seat, must_be_named, seats_in, take_seats
from chicken_agents.apps.terminal.session import Session
from chicken_agents.core.provenance import next_command
from chicken_agents.core.reports.console import new_console
from chicken_agents.core.reports.text import printable
from chicken_envs import BadInput, Record, RecordWriter, Spec, Table, game_spec
from chicken_envs.agents import spec_of
from chicken_envs.files import AnyPath
from chicken_envs.saves import pick_game, saved_games
from chicken_envs.typed_numbers import read_number

SAVED_GAMES = "chicken-data/games.jsonl"
PACE, SLOWEST = 0.6, 10.0  # seconds


def play_game(
    game: Spec | str,
    seats: Sequence[Any] | None = None,
    *,
    opponent: Any = None,
    name: str | None = None,
    seed: int | None = None,
    record: AnyPath = SAVED_GAMES,
    pace: float | None = None,
    shots: bool = False,
) -> Record:
    """Plays one game in the terminal, reading people's moves from the keyboard.

    However the game stops, it is saved. Ctrl-C then raises `KeyboardInterrupt` as usual.

    Args:
        game: A game's name, or a spec for other rules.
        seats: Everyone, in playing order: `"human:Ann"` for a person, or an agent or its name. With a game's name,
            they set the number of players.
        opponent: Without `seats`, the agent in every seat but yours, which is the first. By default, `heuristic`.
        name: Without `seats`, your name. By default, Player.
        seed: Repeats a game's dice or deals.
        record: The record file to which the game is added.
        pace: The seconds to pause after an agent's move. By default 0.6 in a terminal, and none in a pipe.
        shots: Whether to show the drinking game's tally.

    Returns:
        The game as it was saved. Its `result` is `None` if someone quit.

    Examples:
        Two agents need no keyboard. For people, write `play_game("chickenfoot", ["human:Ann", "human:Ben", "best"])`.

        >>> from chicken_envs import game_spec
        >>> short = game_spec("dice", target=500)
        >>> game = play_game(short, ["novice", "heuristic"], seed=0, record="watched.jsonl")  # doctest: +ELLIPSIS
        Chicken Dice: novice, heuristic
        ...
        >>> game.players
        ('novice', 'heuristic')
    """
    if seats is not None and (opponent is not None or name is not None):
        raise BadInput("The seats name everyone, so leave out the opponent and the name. Write a name as human:Ann.")
    if isinstance(seats, str):
        raise BadInput("The seats are a list, like ['human:Ann', 'best'].")
    spec = game_spec(game, players=len(seats)) if isinstance(game, str) and seats else spec_of(game)
    if seats is None:
        seats = [HUMAN + (name or "Player"), *["heuristic" if opponent is None else opponent] * (spec.players - 1)]
    notes = _notes(spec, {"started": datetime.now(UTC).isoformat(timespec="seconds")})
    return _play(Table(spec, seed), take_seats(spec, seats), notes, record, pace, shots)


def resume_game(
    saved: Record | AnyPath = SAVED_GAMES,
    number: int | None = None,
    *,
    seats: Sequence[Any] | None = None,
    opponent: Any = None,
    record: AnyPath | None = None,
    pace: float | None = None,
    shots: bool = False,
) -> Record:
    """Goes on with an unfinished game in the terminal, under its own rules and with the luck that it would have had.

    A saved game can name only built-in agents, so that resuming someone's file runs none of their code.

    Args:
        saved: A record, or a record file.
        number: Which of the file's games, from 1. By default, the latest that is unfinished.
        seats: Everyone, if not those of the saved game.
        opponent: An agent to take every seat that an agent had.
        record: The record file to which the game is added. By default, the one that it came from.
        pace: As for `play_game`.
        shots: As for `play_game`.

    Returns:
        The game as it was saved.
    """
    game = saved if isinstance(saved, Record) else unfinished_game(saved, number)
    if (table := Table.from_record(game)).over:
        raise BadInput("That game is over, so it cannot be resumed.")
    path = record or (SAVED_GAMES if isinstance(saved, Record) else saved)
    taken = take_seats(game.spec, seats or seats_in(game, opponent))
    return _play(table, taken, _notes(game.spec, game.notes), path, pace, shots)


def unfinished_game(path: AnyPath, number: int | None = None, game: str | None = None) -> Record:
    """Game `number` of a file, or else its latest unfinished one, of `game` if that is named."""
    games, kind = saved_games(path, check=False), game_spec(game).game if game else None
    with_no_result = (place for place in range(len(games), 0, -1) if games[place - 1].result is None)
    for place in with_no_result if number is None else [number]:
        record = pick_game(games, place, path)
        if kind in (None, record.spec.game) and not Table.from_record(record).over:
            return record
    which = f"Game {number} of {path} is not an" if number else f"{path} has no"
    raise BadInput(f"{which} unfinished game{f' of {kind}' if kind else ''}. Leave out --resume to start a new one.")


def _notes(spec: Spec, earlier: dict[str, Any]) -> dict[str, Any]:
    """Those of the earlier notes that are sound, since anyone may have written them."""
    hints, name = earlier.get("hints"), earlier.get("id")
    counted = isinstance(hints, list) and len(hints) == spec.players and all(type(count) is int for count in hints)
    return {
        "source": "terminal",
        "id": name if isinstance(name, str) else uuid.uuid4().hex,
        "hints": list(earlier["hints"]) if counted else [0] * spec.players,
        "started": earlier.get("started"),
    }


def _play(
    table: Table, seats: list[Seat], notes: dict[str, Any], path: AnyPath, pace: float | None, shots: bool
) -> Record:
    console = new_console()
    pace = PACE * console.is_terminal if pace is None else read_number("pace", pace, 0, SLOWEST)
    RecordWriter(path).close()  # a file that cannot take the game is refused before it is played
    session = Session(table, seats, notes["hints"], console, pace, shots)
    console.print(f"{table.game_spec.title}: {', '.join(session.names)}", style="bold")
    console.print("Type a move or its number. Also: hint, help (with the rules), quit.\n", style="dim")
    with session.stopper.watching():
        try:
            with suppress(EOFError):
                session.run()
        finally:
            with suppress(KeyboardInterrupt), session.stopper.held_off():
                record = table.record([seat.player for seat in seats], **notes, seats=[seat.given for seat in seats])
                _save(record, path)
            console.out(f"\nSaved. {printable(_what_next(table, seats, path))}")
    return record


def _save(record: Record, path: AnyPath) -> None:
    try:
        with RecordWriter(path) as writer:
            writer.write(record)
    except (BadInput, OSError):
        print(f"The game could not be saved. To keep it, put this line in a file:\n{record.to_json()}", file=sys.stderr)
        raise


def _what_next(table: Table, seats: list[Seat], path: AnyPath) -> str:
    if table.over:
        return f"For the coach's review: {next_command('evaluate', 'review', path)}"
    names = [seat.given for seat in seats]
    again = ["--seats", *names] if any(map(must_be_named, names)) else []
    return f"To go on: {next_command('evaluate', 'play', '--resume', path, *again)}"
