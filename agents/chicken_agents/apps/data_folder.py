"""The games that `play` and `serve` keep in a data folder."""

import heapq
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from chicken_agents.apps.store import FILE_NAME, Store
from chicken_envs import BadInput, Record
from chicken_envs.errors import quoted
from chicken_envs.files import AnyPath
from chicken_envs.record_files import read_records
from chicken_envs.saves import distinct_games, saved_games

RECORD_FILE = "games.jsonl"


def games_in(path: AnyPath) -> list[Record]:
    """Reads the games of a record file or a data folder, each once and as far as it got. None is replayed yet.

    Args:
        path: A record file, a server's database, or a folder with the games of `play`, of `serve` or of both.

    Returns:
        The games in the order in which `review --game` counts them, the latest last.

    Raises:
        BadInput: If there is no game, or a file cannot be read.
    """
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"Games come from a record file or a data folder, not {quoted(path)}.")
    given = Path(path)
    if given.name == FILE_NAME:
        games = _served_games(given)
    elif given.is_dir():
        typed = read_records(given / RECORD_FILE, check=False) if (given / RECORD_FILE).exists() else ()
        served = _served_games(given / FILE_NAME) if (given / FILE_NAME).exists() else ()
        games = distinct_games(heapq.merge(typed, served, key=lambda game: str(game.notes.get("started") or "")))
    else:
        return saved_games(path, check=False)
    if not games:
        raise BadInput(f"{path} has no game in it. Name a record file, or the --data folder of play or serve.")
    return games


def _served_games(database: Path) -> list[Record]:
    """Leaves out tables at which nobody has moved."""
    with closing(Store(database.parent, read_only=True)) as store:
        try:
            games = [store.game(game).record for game in store.game_ids()]
        except sqlite3.DatabaseError as error:
            raise BadInput(f"Cannot read the games database {database}: {error}.") from None
    return [game for game in games if game.moves]
