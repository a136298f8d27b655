"""The games in a data folder: the server's database, and record files such as the terminal's."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from chicken_agents.apps.names import person_in
from chicken_agents.apps.store import FILE_NAME, Store
from chicken_envs import BadInput, Record, read_records


class Found(NamedTuple):
    records: list[Record]  # those with a person in them
    files: list[Path]
    joined: dict[str, int]  # people, by study
    without_people: int  # games


def find_games(path: Path) -> Found:
    """Reads a folder, or one file of either kind. A game that is in several counts once, as far as it got."""
    if not path.exists():
        raise BadInput(f"There is no folder {path}. Name the --data folder of serve or play, like chicken-data.")
    files = sorted(file for file in path.iterdir() if _holds_games(file)) if path.is_dir() else [path]
    games: dict[object, Record] = {}
    joined: dict[str, int] = {}
    for file in sorted(files, key=lambda file: file.name == FILE_NAME):  # the database has the last word
        for record in _stored(file, joined) if file.name == FILE_NAME else read_records(file):
            key = record.notes["id"] if isinstance(record.notes.get("id"), str) else record.to_json()
            if key not in games or len(record.moves) >= len(games[key].moves):
                games[key] = record
    records = [game for game in games.values() if any(person_in(player) is not None for player in game.players)]
    if not records:
        raise BadInput(f"{path} has no game with a person in it. Games come from evaluate.py serve and play.")
    return Found(records, files, joined, len(games) - len(records))


def _holds_games(file: Path) -> bool:
    return file.name == FILE_NAME or (file.suffix.lower() == ".jsonl" and not file.name.startswith("."))


def _stored(file: Path, joined: dict[str, int]) -> list[Record]:
    with closing(Store(file.parent, read_only=True)) as store:
        try:
            joined |= store.people_by_study()
            return [store.game(game).record for game in store.game_ids()]
        except sqlite3.DatabaseError as error:
            raise BadInput(f"Cannot read the games database {file}: {error}.") from None
