"""The games database: one SQLite file, in which every change is on the disk before its call returns."""

import json
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from chicken_envs import BadInput, Record
from chicken_envs.records import Move

FILE_NAME = "games.sqlite3"
APPLICATION, VERSION = 0x43484B4E, 1  # "CHKN"

_SCHEMA = f"""
BEGIN;
CREATE TABLE studies (name TEXT PRIMARY KEY, token TEXT NOT NULL, plan TEXT NOT NULL);
CREATE TABLE people (
    token TEXT PRIMARY KEY, study TEXT NOT NULL REFERENCES studies, number INTEGER NOT NULL, name TEXT NOT NULL,
    UNIQUE (study, number)
);
CREATE TABLE games (
    id TEXT PRIMARY KEY, head TEXT NOT NULL, result TEXT, started REAL NOT NULL, moved REAL NOT NULL,
    person TEXT REFERENCES people, place INTEGER, UNIQUE (person, place)
);
CREATE INDEX open_games ON games (moved) WHERE result IS NULL;
CREATE TABLE seats (
    game TEXT NOT NULL REFERENCES games, seat INTEGER NOT NULL, name TEXT NOT NULL, agent TEXT, token TEXT UNIQUE,
    PRIMARY KEY (game, seat)
);
CREATE TABLE moves (
    game TEXT NOT NULL REFERENCES games, number INTEGER NOT NULL, seat INTEGER NOT NULL, move TEXT NOT NULL,
    outcome TEXT, made REAL NOT NULL, PRIMARY KEY (game, number)
) WITHOUT ROWID;
CREATE TABLE hints (
    game TEXT NOT NULL REFERENCES games, number INTEGER NOT NULL, seat INTEGER NOT NULL, PRIMARY KEY (game, number)
) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Seat(NamedTuple):
    name: str  # as the table shows it
    agent: str | None = None  # an agent's name on this server, or
    token: str | None = None  # the secret in a person's link


class Person(NamedTuple):
    token: str
    study: str
    number: int  # in order of joining, from 0
    name: str


class NewMoves(NamedTuple):
    game: str
    made: int  # how many come before them
    moves: Sequence[Move]
    result: dict[str, Any] | None


@dataclass(frozen=True)
class StoredGame:
    id: str
    record: Record
    seats: tuple[Seat, ...]
    person: str | None = None  # in a study: the person's token,
    place: int | None = None  # and how many of their games come before this one


class Store:
    """Safe to call from any thread."""

    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self.path, self._lock = folder / FILE_NAME, threading.RLock()
        try:
            self._db = self._connect(read_only)
            self._prepare(read_only)
        except sqlite3.Error as error:
            raise BadInput(f"Cannot open the games database {self.path}: {error}.") from None

    def _connect(self, read_only: bool) -> sqlite3.Connection:
        address = f"{self.path.resolve().as_uri()}?mode={'ro' if read_only else 'rwc'}"
        return sqlite3.connect(address, uri=True, check_same_thread=False)

    def _prepare(self, read_only: bool) -> None:
        if not read_only and not self._rows("SELECT 1 FROM sqlite_master"):
            self._db.executescript(_SCHEMA)
        if self._rows("PRAGMA application_id") != [(APPLICATION,)]:
            raise BadInput(f"{self.path} is not a games database. Move it away, or choose another folder.")
        if self._rows("PRAGMA user_version")[0][0] > VERSION:
            raise BadInput(f"{self.path} has a version past {VERSION}, the latest known here. Upgrade chicken-envs.")
        if not read_only:
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _change(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._db:
            yield self._db

    def add_game(self, game: StoredGame) -> None:
        """Adds a game that has no moves yet."""
        now, seats = time.time(), [(game.id, number, *seat) for number, seat in enumerate(game.seats)]
        with self._change() as db:
            row = game.id, game.record.to_json(), now, now, game.person, game.place
            db.execute("INSERT INTO games VALUES (?, ?, NULL, ?, ?, ?, ?)", row)
            db.executemany("INSERT INTO seats VALUES (?, ?, ?, ?, ?)", seats)

    def add_moves(self, batch: Sequence[NewMoves]) -> None:
        """Adds moves to any number of games, all or none, with one wait for the disk."""
        now = time.time()
        rows = [(new.game, number, *move, now) for new in batch for number, move in enumerate(new.moves, new.made + 1)]
        games = [(now, new.result and json.dumps(new.result), new.game) for new in batch]
        with self._change() as db:
            db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", rows)
            db.executemany("UPDATE games SET moved = ?, result = ? WHERE id = ?", games)

    def add_hint(self, game: str, made: int, seat: int) -> None:
        """Counts a hint, once for each position."""
        with self._change() as db:
            db.execute("INSERT OR IGNORE INTO hints VALUES (?, ?, ?)", (game, made + 1, seat))

    def seat_of(self, token: str) -> tuple[str, int] | None:
        return next(iter(self._rows("SELECT game, seat FROM seats WHERE token = ?", token)), None)

    def games_open_since(self, moment: float) -> int:
        return self._rows("SELECT count(*) FROM games WHERE result IS NULL AND moved > ?", moment)[0][0]

    def game_ids(self) -> list[str]:
        return [game for (game,) in self._rows("SELECT id FROM games ORDER BY started")]

    def game(self, game: str) -> StoredGame:
        with self._change() as db:
            db.execute("BEGIN")  # one snapshot, while a server goes on writing
            query = "SELECT head, result, started, person, place FROM games WHERE id = ?"
            ((head, result, started, person, place),) = self._rows(query, game)
            seats = self._rows("SELECT name, agent, token FROM seats WHERE game = ? ORDER BY seat", game)
            moves = self._rows("SELECT seat, move, outcome FROM moves WHERE game = ? ORDER BY number", game)
            hints = dict(self._rows("SELECT seat, count(*) FROM hints WHERE game = ? GROUP BY seat", game))
        record = Record.from_json(head)
        notes = record.notes | {
            "source": "browser",
            "id": game,
            "hints": [hints.get(seat, 0) for seat in range(len(seats))],
            "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
        }
        whole = replace(record, moves=tuple(map(Move._make, moves)), result=result and json.loads(result), notes=notes)
        return StoredGame(game, whole, tuple(map(Seat._make, seats)), person, place)

    def study(self, name: str) -> tuple[str, dict[str, Any]] | None:
        """A study's token and plan."""
        rows = self._rows("SELECT token, plan FROM studies WHERE name = ?", name)
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def set_study(self, name: str, token: str, plan: dict[str, Any]) -> None:
        with self._change() as db:
            db.execute("REPLACE INTO studies VALUES (?, ?, ?)", (name, token, json.dumps(plan)))

    def people_by_study(self) -> Counter[str]:
        return Counter(dict(self._rows("SELECT study, count(*) FROM people GROUP BY study")))

    def add_person(self, person: Person) -> None:
        with self._change() as db:
            db.execute("INSERT INTO people VALUES (?, ?, ?, ?)", person)

    def person(self, token: str) -> Person | None:
        return next(map(Person._make, self._rows("SELECT * FROM people WHERE token = ?", token)), None)

    def games_of(self, person: str) -> list[tuple[str, int, dict[str, Any] | None]]:
        """The link's token, the seat and the result of each game that a person in a study has begun, in order."""
        query = "SELECT token, seat, result FROM games JOIN seats ON game = id WHERE person = ? AND token NOT NULL"
        rows = self._rows(f"{query} ORDER BY place", person)
        return [(token, seat, result and json.loads(result)) for token, seat, result in rows]
