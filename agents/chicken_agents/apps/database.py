"""The games database as a file: its tables, its versions, and opening it to write or only to read."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from chicken_envs import BadInput

APPLICATION = 0x43484B4E  # "CHKN"

# Each script makes a version out of the one before, the first out of an empty file.
_MIGRATIONS = (
    f"""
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
    """,
    """
    ALTER TABLE studies ADD COLUMN title TEXT;
    ALTER TABLE studies ADD COLUMN teacher TEXT;
    ALTER TABLE studies ADD COLUMN file TEXT;
    ALTER TABLE studies ADD COLUMN agents TEXT NOT NULL DEFAULT '{}';
    UPDATE studies SET title = name;
    """,
)
VERSION = len(_MIGRATIONS)


def open_to_write(path: Path) -> sqlite3.Connection:
    """Makes the file, or brings it up to this version."""
    db = sqlite3.connect(path, check_same_thread=False)
    db.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")  # macOS's fsync stops at the drive's cache
    _migrate(db, path, may_create=True)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON")
    return db


def snapshot(path: Path) -> sqlite3.Connection:
    """A private copy in this version, taken while a server may be writing. Nothing is added to the file's folder."""
    db = sqlite3.connect("", check_same_thread=False)
    with tempfile.TemporaryDirectory(prefix="chicken-") as scratch:
        source = path
        if not Path(f"{path}-shm").exists():  # no server has it open, and even a reader would make this file
            source = Path(shutil.copyfile(path, Path(scratch, path.name)))
            if Path(f"{path}-wal").exists():
                shutil.copyfile(f"{path}-wal", f"{source}-wal")
        with closing(sqlite3.connect(read_only_uri(source), uri=True)) as original:
            original.backup(db)
    _migrate(db, path, may_create=False)
    return db


def read_only_uri(path: PurePath) -> str:
    """Slashes are escaped too, since SQLite refuses the host in a network path's usual URI."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode=ro"


def _migrate(db: sqlite3.Connection, path: Path, may_create: bool) -> None:
    application, version = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if may_create and not db.execute("SELECT 1 FROM sqlite_master").fetchall():
        version = 0
    elif application != APPLICATION:
        raise BadInput(f"{path} is not a games database. Move it away, or choose another folder.")
    if version > VERSION:
        raise BadInput(f"{path} has a version past {VERSION}, the latest known here. Upgrade chicken-envs.")
    if version < VERSION:
        db.executescript(f"BEGIN; {''.join(_MIGRATIONS[version:])} PRAGMA user_version = {VERSION}; COMMIT")
