"""The games database: one SQLite file, in which every change is on the disk before its call returns."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from chicken_agents.apps import database
from chicken_envs import BadInput, Record
from chicken_envs.records import Move

FILE_NAME = "games.sqlite3"


class Seat(NamedTuple):
    name: str  # as the table shows it
    agent: str | None = None  # an agent's name on this server, or
    token: str | None = None  # the secret in a person's link


class Person(NamedTuple):
    token: str
    study: str
    number: int  # in order of joining, from 0
    name: str


class StoredStudy(NamedTuple):
    id: str  # its first title, unless its file gave another
    token: str  # the secret in the link for joining
    design: dict[str, Any]
    title: str
    teacher: str | None  # the secret in the teacher's link; None until the study is next started
    file: str | None
    agents: dict[str, str]  # by opponent, a fingerprint of the agent behind that name


class StudyGame(NamedTuple):
    token: str
    seat: int
    result: dict[str, Any] | None
    hens: list[str]  # the opponent's names at the table


class Progress(NamedTuple):
    person: Person
    begun: int  # games
    finished: int
    moved: float | None  # when the latest move in any of them was made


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
    """Safe to call from any thread. With `read_only`, it is a private copy of the database as it is now."""

    def __init__(self, folder: Path, read_only: bool = False) -> None:
        self.path, self._lock = folder / FILE_NAME, threading.RLock()
        try:
            self._db = database.snapshot(self.path) if read_only else database.open_to_write(self.path)
        except sqlite3.Error as error:
            raise BadInput(f"Cannot open the games database {self.path}: {error}.") from None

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

    def game_ids(self, study: str | None = None) -> list[str]:
        query = "SELECT id FROM games LEFT JOIN people ON token = person WHERE ? IS NULL OR study = ? ORDER BY started"
        return [game for (game,) in self._rows(query, study, study)]

    def game(self, game: str) -> StoredGame:
        with self._change() as db:
            db.execute("BEGIN")  # one snapshot, while a server goes on writing
            query = "SELECT head, result, started, person, place FROM games WHERE id = ?"
            ((head, result, started, person, place),) = self._rows(query, game)
            seats = self._rows("SELECT name, agent, token FROM seats WHERE game = ? ORDER BY seat", game)
            moves = self._rows("SELECT seat, move, outcome FROM moves WHERE game = ? ORDER BY number", game)
            hints = dict(self._rows("SELECT seat, count(*) FROM hints WHERE game = ? GROUP BY seat", game))
            query = "SELECT title FROM studies JOIN people ON study = studies.name WHERE people.token = ?"
            titles = self._rows(query, person)
        record = Record.from_json(head)
        notes = record.notes | {
            "source": "browser",
            "id": game,
            "hints": [hints.get(seat, 0) for seat in range(len(seats))],
            "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
        }
        if titles:  # the record's own names are the study's id and the agent's version
            notes |= {"study_title": titles[0][0], "opponent": next(agent for _, agent, _ in seats if agent)}
        whole = replace(record, moves=tuple(map(Move._make, moves)), result=result and json.loads(result), notes=notes)
        return StoredGame(game, whole, tuple(map(Seat._make, seats)), person, place)

    def studies(self) -> list[StoredStudy]:
        """The one that was started last comes last."""
        rows = self._rows("SELECT name, token, plan, title, teacher, file, agents FROM studies ORDER BY rowid")
        return [
            StoredStudy(key, token, json.loads(design), title, teacher, file, json.loads(agents))
            for key, token, design, title, teacher, file, agents in rows
        ]

    def set_study(self, study: StoredStudy) -> None:
        row = *study[:2], json.dumps(study.design), study.title, study.teacher, study.file, json.dumps(study.agents)
        with self._change() as db:
            db.execute("REPLACE INTO studies VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def joined(self, study: str) -> int:
        return self._rows("SELECT count(*) FROM people WHERE study = ?", study)[0][0]

    def progress(self, study: str) -> list[Progress]:
        """Of everyone who has joined, in that order."""
        query = "SELECT people.*, count(id), count(result), max(moved) FROM people LEFT JOIN games ON person = token"
        rows = self._rows(f"{query} WHERE study = ? GROUP BY number ORDER BY number", study)
        return [Progress(Person(*row[:4]), *row[4:]) for row in rows]

    def add_person(self, person: Person) -> None:
        with self._change() as db:
            db.execute("INSERT INTO people VALUES (?, ?, ?, ?)", person)

    def person(self, token: str) -> Person | None:
        return next(map(Person._make, self._rows("SELECT * FROM people WHERE token = ?", token)), None)

    def games_of(self, person: str) -> list[StudyGame]:
        """The games that a person in a study has begun, in order."""
        hens = "SELECT json_group_array(name) FROM seats WHERE game = id AND agent NOT NULL"
        query = f"SELECT token, seat, result, ({hens}) FROM games JOIN seats ON game = id"
        rows = self._rows(f"{query} WHERE person = ? AND token NOT NULL ORDER BY place", person)
        return [StudyGame(token, seat, end and json.loads(end), json.loads(hens)) for token, seat, end, hens in rows]
