import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from chicken_envs import BadInput, Table, game_spec, read_records, write_records
from chicken_envs.files import write_whole
from chicken_envs.saves import distinct_games, export_records, pick_game, saved_games
from chicken_envs.stored_work import check_outputs

pytestmark = pytest.mark.filterwarnings("error")


def game(number, moves=10_000, **notes):
    table = Table(game_spec("dice", target=500), 0, number)
    while not table.over and len(table.actions) < moves:
        table.play(table.legal_actions()[-1])
    return table.record(**notes)


def test_one_id_merges_only_a_game_and_its_continuation():
    others = [game(number, id="a") for number in range(1, 11)]
    assert distinct_games([game(0, 2, id="a"), *others, game(0, id="a"), game(0, 3, id="a")]) == [
        *others,
        game(0, id="a"),
    ]


def test_a_resumed_game_may_have_other_players_but_two_ids_are_two_games():
    resumed = replace(game(0, id="a"), players=("Ann", "Ben"))
    assert distinct_games([game(0, 2, id="a"), resumed, game(0, id="b")]) == [resumed, game(0, id="b")]


def test_a_game_recorded_twice_counts_once_and_says_so():
    by_others = replace(game(0), players=("Ann", "Ben"))
    with pytest.warns(UserWarning, match="2 records repeat games"):
        games = distinct_games([game(0), game(1, id="a"), by_others, game(0), game(1, id="a")])
    assert games == [by_others, game(0), game(1, id="a")]


def test_picking_a_game_replays_only_that_one(tmp_path):
    write_records(path := tmp_path / "games.jsonl", [replace(game(0), moves=game(0).moves[1:]), game(1)])
    games = saved_games(path, check=False)
    assert pick_game(games, None, path) == game(1)
    with pytest.raises(BadInput, match="game 1: Move 1"):
        pick_game(games, 1, path)


def test_an_export_replaces_only_games_that_it_keeps(tmp_path):
    export_records(path := tmp_path / "all.jsonl", [game(0, 2, id="a"), game(1)])
    export_records(path, kept := [game(1), game(0, id="a"), game(2)])
    for fewer in ([game(1), game(2)], [game(1), game(0, 2, id="a"), game(2)]):
        with pytest.raises(BadInput, match="1 of its games would be lost"):
            export_records(path, fewer)
    assert list(read_records(path)) == kept


def make_database(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE games (id)")


def make_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("data", "{}")


STORED = {
    "games": lambda path: write_records(path, [game(0)]),
    "typed games": lambda path: path.write_text('\n[{"game": "dice",\n "Format" : "chicken-record"}]', "utf-16"),
    "database": make_database,
    "weights": lambda path: save_file({"0.bias": np.zeros(2)}, path),
    "model": make_zip,
    "journal": lambda path: path.write_text('{"format": "chicken-tournament-journal", "version": 1}\n'),
    "run": lambda path: path.write_text('{\n  "format": "chicken-run"\n}'),
}


@pytest.mark.parametrize("kind", STORED)
def test_no_output_replaces_stored_work_whatever_its_name(tmp_path, kind):
    STORED[kind](path := tmp_path / "report.csv")
    before = path.read_bytes()
    for write in (check_outputs, lambda path: write_whole(path, "a,b"), lambda path: export_records(path, [game(1)])):
        with pytest.raises(BadInput, match="left as it is"):
            write(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_outputs_must_be_files_of_their_own(tmp_path):
    write_whole(report := tmp_path / "report.html", "<html>")
    check_outputs(report, None, records=tmp_path / "new.jsonl")
    for cause, arguments, sources in [
        ("a folder", [tmp_path], []),
        ("two", [report] * 2, []),
        ("read", [report], [report]),
    ]:
        with pytest.raises(BadInput, match=cause):
            check_outputs(*arguments, sources=sources)
