"""Record files, as docs/records.md describes them."""

import json
from dataclasses import replace

import pytest

import paths
from chicken_envs import (
    BadInput,
    IllegalMove,
    Record,
    RecordWriter,
    Table,
    game_spec,
    read_records,
    record_files,
    write_records,
)
from playing import GAMES, SHORT, finished

SAMPLE = paths.SAMPLES / "records-v1.jsonl"
LINES = SAMPLE.read_text(encoding="utf-8").splitlines()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


@pytest.fixture(scope="module")
def games():
    return list(read_records(SAMPLE))


def test_the_sample_of_version_1_opens(games):
    assert [(record.spec.game, record.players, record.result) for record in games] == [
        ("dice", ("Zo\u00eb", "heuristic"), {"scores": [2000, 3300], "winners": [1], "truncated": False}),
        ("chickenfoot", ("novice", "Zo\u00eb"), {"scores": [7, 0], "winners": [1], "truncated": False}),
        ("dice", ("player_0", "player_1"), None),
    ]
    assert games[0].notes == {"event": "club night"}
    assert [record.to_json() for record in games] == LINES


@pytest.mark.parametrize("game", GAMES)
def test_a_replay_needs_no_seed(game):
    table = finished(game_spec(game, **SHORT[game]), 3)
    for seed in (None, 4):
        assert Table.from_record(replace(table.record(), seed=seed)).view(1, reveal=True) == table.view(1, reveal=True)


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_and_actions_make_the_same_record(game):
    table = finished(game_spec(game, **SHORT[game]), 3, 8)
    assert Table.from_actions(table.game_spec, 3, 8, table.actions).record() == table.record()
    with pytest.raises(IllegalMove, match="Move 3: "):
        Table.from_actions(table.game_spec, 3, 8, [*table.actions[:2], 9999])
    with pytest.raises(IllegalMove, match="whole numbers"):
        Table.from_actions(table.game_spec, 3, 8, [0.5])


def test_a_game_typed_by_hand_needs_only_its_moves():
    moves = [[0, "Roll", "6,1,1,1,2,c"], [0, "keep 1 1 1 c"], [0, "BANK"]]
    record = Record.from_dict({"Format": "chicken-record", "version": 1, "game": "Dice", "moves": moves})
    assert Table.from_record(record).view(0)["scores"] == [2000, 0]


TYPED = '{"format": "chicken-record", "version": "1", "game": "dice", %s}'


def test_typed_numbers_are_read_as_in_any_other_file():
    record = Record.from_json(TYPED % '"rules": {"Target": "2,000", "bonus": 500.0, "final-round": "no"}, "seed": 1e3')
    assert (record.spec, record.seed) == (game_spec("dice", target=2000, bonus=500, final_round=False), 1000)
    with pytest.raises(BadInput, match="write 10000"):
        Record.from_json(TYPED % '"rules": {"max_turns": 10.000}')


def test_a_typed_result_may_give_its_numbers_as_text():
    record = Record.from_json(TYPED % '"result": {"scores": ["1,050", "0"], "winners": ["0"]}')
    assert record.result == {"scores": [1050, 0], "winners": [0]}


def test_a_slip_in_a_game_typed_over_several_lines_is_given_its_own_line(path):
    path.write_text(TYPED % '\n\n"moves": [\n[0, "roll", "1 1 1 2 6 C"]\n[0, "bank"]]')
    with pytest.raises(BadInput, match=r"line 5 is not valid JSON: Expecting ',' delimiter, in .*bank"):
        list(read_records(path))


@pytest.mark.parametrize(("slip", "key"), [("rule", "rules"), ("move", "moves"), ("palyers", "players")])
def test_a_mistyped_key_is_refused_with_the_nearest(slip, key):
    with pytest.raises(BadInput, match=f"'{slip}'. Did you mean '{key}'"):
        Record.from_json(TYPED % f'"{slip}": []')


@pytest.mark.parametrize("key", ["date", "name", "started"])
def test_a_key_of_the_writers_own_is_left_out_with_a_warning(key):
    with pytest.warns(UserWarning, match=f"'{key}'.*left out"):
        assert Record.from_json(TYPED % f'"{key}": "Friday"').spec == game_spec("dice")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n \n"])
def test_a_file_is_read_and_added_to_however_it_was_saved(path, games, encoding, line_end):
    path.write_bytes(line_end.join(LINES).encode(encoding))
    assert list(read_records(path)) == games
    with RecordWriter(path) as writer:
        writer.write(games[0])
    assert list(read_records(path)) == [*games, games[0]]


def test_any_name_survives(path, games):
    record = replace(games[0], players=('a\n"b"\u2028\x85\\', "\ud800\U0001f414"))
    write_records(path, [record, record])
    assert list(read_records(path)) == [record, record]


@pytest.mark.parametrize("kept", [1, 9, 40, LINES[0].index("\u00eb") + 1, -2, -1])
@pytest.mark.parametrize("whole", [0, 2])
def test_a_cut_off_last_line_loses_only_that_game(path, games, whole, kept):
    path.write_bytes("".join(f"{line}\n" for line in LINES[:whole]).encode() + LINES[0].encode()[:kept])
    with pytest.warns(UserWarning, match=f"line {whole + 1} is cut off"):
        assert list(read_records(path)) == games[:whole]
    with RecordWriter(path) as writer, pytest.warns(UserWarning, match="has been removed"):
        writer.write(games[2])
    assert list(read_records(path)) == [*games[:whole], games[2]]


def test_a_line_may_be_cut_off_anywhere(path, games):
    line = replace(games[2], notes={"odd": [-1.5e-30, None, True, '\x01"\\']}).to_json()
    for kept in range(1, len(line)):
        path.write_text(line[:kept])
        with pytest.warns(UserWarning, match="cut off"):
            assert list(read_records(path)) == []


def test_a_typing_slip_in_the_last_line_is_an_error_and_the_line_is_kept(path, games):
    slip = LINES[2].replace("]]}", "],]}")
    path.write_text(f"{LINES[2]}\n{slip}")
    with pytest.raises(BadInput, match="line 2: This is not a whole line of JSON"):
        list(read_records(path))
    with RecordWriter(path) as writer:
        writer.write(games[2])
    assert path.read_text().splitlines() == [LINES[2], slip, LINES[2]]


def test_a_cut_off_line_before_the_last_is_an_error(path):
    path.write_text(f"{LINES[2][:50]}\n{LINES[2]}\n")
    with pytest.raises(BadInput, match="line 1: This is not a whole line of JSON"):
        list(read_records(path))


ROLL = [0, "roll", "1 2 3 4 6 -"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"moves": [ROLL, [0, "keep 5"]]}, r"Move 2 \('keep 5'\).*throw 1 2 3 4 6 -.*Legal: keep 1"),
        ({"moves": [ROLL, [1, "keep 1"]]}, "Move 2 .*Seat 1 moves, but it is seat 0's turn"),
        ({"moves": [ROLL, [0, "kepp 1"]]}, "Move 2 .*Did you mean"),
        ({"moves": [ROLL, [0, "keep 1", "1"]]}, "Move 2 .*no throw or deal"),
        ({"moves": [[0, "roll"]]}, "Move 1 .*needs its throw"),
        ({"moves": [[0, "roll", "1 2 3 C"]]}, "Move 1 .*cannot come from 5 dice"),
        ({"moves": ["roll"]}, "Move 1 must look like"),
        ({"moves": [[False, "roll", "1 2 3 4 6 -"]]}, "Move 1 must look like"),
        ({"result": {"winners": [0]}}, "The record's result is .* but its moves give none"),
        ({"players": ["Ann"]}, "A record's players must be 2 names"),
        ({"rules": {"target": 7}}, "target must be"),
        ({"rules": {"target": "2,5"}}, "target must be .*decimal point"),
        ({"target": 2000}, "target is a rule, so it belongs inside"),
        ({"game": "chess"}, "Unknown game"),
        ({"version": 2}, "This record's version is past 1.*Upgrade"),
        ({"format": "pgn"}, "This is not a game record"),
    ],
)
def test_a_wrong_game_is_named_with_its_line_after_the_good_ones_are_read(path, games, changes, message):
    path.write_text(f"{LINES[0]}\n\n{json.dumps(json.loads(LINES[2]) | changes)}\n", encoding="utf-8")
    records = read_records(path)
    assert next(records) == games[0]
    with pytest.raises(BadInput, match=f"games.jsonl line 3: {message}"):
        next(records)


def test_a_finished_game_is_checked_to_its_end(games):
    dice, chickenfoot, _ = games
    first_tile, second_tile = chickenfoot.start.split()[:2]
    for record, message in [
        (replace(dice, result=dice.result | {"scores": [0, 0]}), "but its moves give"),
        (replace(dice, moves=(*dice.moves, dice.moves[0])), "the game is over"),
        (replace(chickenfoot, start=None), "The start needs its"),
        (replace(chickenfoot, start=chickenfoot.start.replace(first_tile, second_tile)), "must have it once"),
        (replace(chickenfoot, start=chickenfoot.start.replace("|", "", 1)), "A deal is 2 hands"),
    ]:
        with pytest.raises(BadInput, match=message):
            Table.from_record(record)


@pytest.mark.parametrize("content", ["Dear diary", '{\n  "theme": "dark"\n}', '{"format": "other"}\n{', "\x89PNG\0\1"])
def test_games_are_never_added_to_another_kind_of_file(path, content):
    path.write_bytes(content.encode("latin-1"))
    with pytest.raises(BadInput, match="left as it is"):
        RecordWriter(path)
    assert path.read_bytes() == content.encode("latin-1")


def test_each_game_is_in_the_file_as_soon_as_it_is_written(tmp_path, games):
    with RecordWriter(tmp_path / "new" / "games.jsonl") as writer:
        writer.write(games[1])
        assert list(read_records(writer.path)) == [games[1]]


def test_a_line_past_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr(record_files, "LONGEST_LINE", 100)
    path.write_text(LINES[2])
    with pytest.raises(BadInput, match="line 1 is longer than the limit of 100"):
        list(read_records(path))


def test_a_path_that_cannot_be_used_is_named(tmp_path):
    for call in (RecordWriter, lambda path: write_records(path, []), lambda path: list(read_records(path))):
        with pytest.raises(BadInput, match=r"Cannot (read|write)"):
            call(tmp_path)
    with pytest.raises(BadInput, match="not a file's path"):
        list(read_records(0))


def test_games_may_be_spread_over_lines_as_one_object_or_a_list(path):
    games, data = list(read_records(SAMPLE)), [json.loads(line) for line in LINES]
    for content, expected in ((data, games), (data[0], games[:1])):
        path.write_text(json.dumps(content, indent=1), encoding="utf-16")
        assert list(read_records(path)) == expected
        with pytest.raises(BadInput, match="left as it is"):
            RecordWriter(path)
    path.write_text(json.dumps([data[0], data[0] | {"moves": [[0, "jump"]]}]))
    with pytest.raises(BadInput, match="game 2: Move 1"):
        list(read_records(path))
