"""The games in a data folder: the server's database, and record files such as the terminal's."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from chicken_agents.apps.names import person_in
from chicken_agents.apps.store import FILE_NAME, Store
from chicken_agents.apps.study.study_file import Study
from chicken_envs import BadInput, Record, read_records
from chicken_envs.saves import distinct_games


class Roster(NamedTuple):
    study: Study
    names: list[str]  # of everyone who joined, in that order


class Found(NamedTuple):
    records: list[Record]  # those with a person in them
    files: list[Path]
    rosters: dict[str, Roster]  # by a study's id
    without_people: int  # games


def find_games(path: Path) -> Found:
    """Reads a folder, or one file of either kind. A game that is in several counts once, as far as it got."""
    if not path.exists():
        raise BadInput(f"There is no folder {path}. Name the --data folder of serve or play, like chicken-data.")
    files = sorted(file for file in path.iterdir() if _holds_games(file)) if path.is_dir() else [path]
    stored = next((_stored(file) for file in files if file.name == FILE_NAME), Found([], [], {}, 0))
    latest: dict[object, Record] = {}
    for file in sorted(files, key=lambda file: file.name == FILE_NAME):  # the database has the last word
        records = stored.records if file.name == FILE_NAME else list(read_records(file))
        for record in distinct_games(records):
            latest[_whole_game(record)] = record  # a copy in another file is an export, and needs no warning
    games = distinct_games(latest.values())
    records = [game for game in games if any(person_in(player) is not None for player in game.players)]
    if not records and not stored.rosters:
        raise BadInput(f"{path} has no game with a person in it. Games come from evaluate.py serve and play.")
    return Found(records, files, stored.rosters, len(games) - len(records))


def study_games(store: Store, only: str | None = None) -> Found:
    """One study's games and people, or else all that the database holds."""
    rosters = {
        stored.id: Roster(Study.from_design(stored.title, stored.design), [row.person.name for row in rows])
        for stored in store.studies()
        if only in (None, stored.id) and (rows := store.progress(stored.id))
    }
    return Found([store.game(game).record for game in store.game_ids(only)], [store.path], rosters, 0)


def _whole_game(record: Record) -> tuple[object, ...]:
    return str(record.notes.get("id")), replace(record, notes={}).to_json()


def _holds_games(file: Path) -> bool:
    return file.name == FILE_NAME or (file.suffix.lower() == ".jsonl" and not file.name.startswith("."))


def _stored(file: Path) -> Found:
    with closing(Store(file.parent, read_only=True)) as store:
        try:
            return study_games(store)
        except sqlite3.DatabaseError as error:
            raise BadInput(f"Cannot read the games database {file}: {error}.") from None
