"""The database and the server's socket, as other systems would treat them."""

import socket
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from chicken_agents.apps import database
from chicken_agents.apps.store import Store
from chicken_agents.apps.web.server import listen
from chicken_envs import BadInput


def test_a_windows_network_path_reaches_sqlite_whole(tmp_path, monkeypatch):
    path = PureWindowsPath(r"\\school\class 9#\games.sqlite3")
    monkeypatch.chdir(tmp_path)  # here that text is the name of one file, and SQLite must find just that file
    database.open_to_write(tmp_path / str(path)).close()
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
    with closing(sqlite3.connect(database.read_only_uri(path), uri=True)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (database.VERSION,)


def test_commits_ask_macos_to_empty_the_drives_cache(tmp_path):
    with closing(database.open_to_write(tmp_path / "games")) as db:
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("fullfsync", "synchronous")] == [1, 2]


def test_a_reader_sees_the_changes_of_a_server_that_is_running(tmp_path):
    with closing(database.open_to_write(tmp_path / "games.sqlite3")) as db:
        db.executescript("INSERT INTO studies (name, token, plan) VALUES ('Trial', '', '{}')")
        with closing(Store(tmp_path, read_only=True)) as reader:
            assert [study.id for study in reader.studies()] == ["Trial"]


@pytest.mark.parametrize("code", [-2, 8, 11001], ids=["Linux", "macOS", "Windows"])
def test_an_unknown_host_is_called_that(monkeypatch, code):
    def not_found(*arguments, **keywords):
        raise socket.gaierror(code, "not known")

    monkeypatch.setattr(socket, "getaddrinfo", not_found)
    with pytest.raises(BadInput, match=r"no such address\. Check --host"):
        listen("localhost", 0)
