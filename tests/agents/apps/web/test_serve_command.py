import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import paths
from chicken_agents.apps.cli.evaluate import main
from chicken_agents.apps.serving import _house_rules
from chicken_agents.apps.store import FILE_NAME, Store
from chicken_agents.apps.web.site import Settings
from chicken_envs import GAMES, BadInput, Table
from serving import Chair, client_for, new_game, serving

ROOT = paths.ROOT
SAMPLE = ROOT / "tests/samples/games.v1.sqlite3"


@contextmanager
def killed_afterwards(*flags):
    command = [sys.executable, ROOT / "evaluate.py", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with client_for(re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]) as client:
                yield client
        finally:
            process.kill()


def test_killing_the_server_loses_no_move_and_repeats_none(tmp_path):
    flags = "--data", tmp_path, "--agent", "Granny=chicken_agents.catalog:novice", "--rule", "target=5000"
    with killed_afterwards(*flags) as first:
        (ann,) = new_game(first, seats=["Ann", "@Granny"], rules={})
        before = ann.play(3)
        answered = ann.move(before)
    with serving(tmp_path, agents={"Granny": "novice"}) as second:
        again = Chair(second, ann.token)
        assert again.look()["rules"]["target"] == 5000
        assert (
            again.get("/news", after=before["made"]).json()["frames"][: len(answered["frames"])] == answered["frames"]
        )
        assert again.post("/moves", after=before["made"], moves=["roll"]).status_code == 409
        assert again.play()["over"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--rule", "targt=500"], "Did you mean 'target'"),
        (["--rule", "opening=600", "--rule", "target=500"], "opening must be"),
        (["--agent", "no/such/run"], "no run folder"),
        (["--agent", "novice=heuristic"], "is taken"),
        (["--study", "missing.toml"], "Cannot read"),
        (["--study", str(ROOT / "examples/study.toml"), "--rule", "target=500"], "go in its file"),
        (["--data", __file__], "is a file"),
    ],
)
def test_a_mistake_stops_the_start(tmp_path, capsys, flags, words):
    assert main(["serve", "--port", "0", "--data", str(tmp_path), *flags]) == 2
    assert words in capsys.readouterr().err


def test_a_port_or_folder_in_use_is_refused(server, tmp_path, capsys):
    assert main(["serve", "--port", str(server.base_url.port), "--data", str(tmp_path)]) == 2
    assert "--port" in capsys.readouterr().err
    assert main(["serve", "--port", "0", "--data", str(server.site.settings.data)]) == 2
    assert "Another server" in capsys.readouterr().err


def test_the_sample_database_opens_and_its_open_game_goes_on(tmp_path):
    shutil.copy(SAMPLE, tmp_path / FILE_NAME)
    with serving(tmp_path) as server:
        games = [server.site.store.game(game) for game in server.site.store.game_ids()]
        assert [Table.from_record(game.record).over for game in games] == [True, True, True, False]
        assert Chair(server, next(seat.token for seat in games[-1].seats if seat.token)).play()["over"]


@pytest.mark.parametrize(
    ("change", "words"),
    [("PRAGMA user_version = 99", "Upgrade"), ("PRAGMA application_id = 1", "not a games database")],
)
def test_another_database_is_refused_and_left_alone(tmp_path, change, words):
    path = Path(shutil.copy(SAMPLE, tmp_path / FILE_NAME))
    with closing(sqlite3.connect(path)) as database:
        database.execute(change)
    before = path.read_bytes()
    with pytest.raises(BadInput, match=words):
        Store(tmp_path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("game", GAMES)
def test_a_preset_of_either_game_sets_the_house_rules(game):
    for name, options in GAMES[game].PRESETS.items():
        settings = Settings(Path(), rules=_house_rules({"preset": name}))
        assert settings.rules_for(game) == options
        assert not any(settings.rules_for(other) for other in GAMES if other != game)
