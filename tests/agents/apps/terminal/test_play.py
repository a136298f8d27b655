import io

import pytest
from rich.console import Console

from chicken_agents.apps.terminal.board import board
from chicken_agents.apps.terminal.menu import Menu
from chicken_envs import BadInput, Table, game_spec, write_records
from chicken_envs.saves import saved_games
from judged import SMALL, SMALL_RULES, evaluate, refusal
from playing import deal, positions, staged

FOREVER = "1\n" * 2000


@pytest.fixture(autouse=True)
def typing(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def saved():
    return saved_games("chicken-data/games.jsonl")


def meaning(table, typed):
    return table.game_spec.action_name(Menu(table).read(typed))


def test_a_number_that_is_also_a_keep_means_that_keep():
    table = staged("dice", "roll = 1 1 1 5 5 C")
    assert len(table.legal_actions()) > 15
    typed = ("1", "5", "11", "15", "c", "1 5 c")
    assert [meaning(table, text) for text in typed] == [
        f"keep {' '.join(text.upper().replace(' ', ''))}" for text in typed
    ]
    assert sorted(Menu(table).actions) == table.legal_actions()


def test_a_tile_may_be_typed_either_way_round():
    table = staged("chickenfoot", "play 6-6", start=deal("6-6 1-0", "6-3 2-1"), hand_size=2)
    assert meaning(table, "3-6") == meaning(table, "play 6 3") == meaning(table, "") == "play 6-3"
    for typed, reason in (("2-1", "does not fit"), ("6-5", "not in your hand"), ("d", "must play")):
        with pytest.raises(BadInput, match=reason):
            meaning(table, typed)


@pytest.mark.parametrize(
    ("moves", "typed", "reason"),
    [
        (1, "bank", "keep some dice first"),
        (1, "keep 5", "not in the throw"),
        (1, "keep 4", "each must score"),
        (1, "", "a number from 1 to 2"),
        (2, "b", "a turn of 1000 to get on the board"),
    ],
)
def test_a_wrong_move_is_told_why(moves, typed, reason):
    with pytest.raises(BadInput, match=reason):
        meaning(staged("dice", *["roll = 1 1 3 4 6 -", "keep 1"][:moves]), typed)


@pytest.mark.parametrize("options", [{"rounds": 1}, {"rounds": 1, "max_pip": 12, "players": 4}], ids=str)
def test_the_board_shows_every_tile_laid_and_no_rivals_tile(options):
    spec = game_spec("chickenfoot", **options)
    for table in (table for table in positions(spec) if table.moves_made % 9 == 0 and not table.over):
        console, view = Console(file=io.StringIO(), width=80), table.view(0)
        console.print(board(view, [*"ABCD"[: spec.players]]))
        text = console.file.getvalue()
        assert all(f"[{tile.replace('-', '|')}]" in text for tile in view["table"])
        assert [tile for hand in table.view(0, reveal=True)["hands"] for tile in hand if f"[{tile}]" in text] == view[
            "hand"
        ]


@pytest.mark.parametrize("width", [40, 80])
def test_a_long_hand_wraps_under_its_first_tile(width):
    console, table = Console(file=io.StringIO(), width=width), next(positions(game_spec("chickenfoot", hand_size=13)))
    console.print(board(table.view(0), ["Ann", "Ben"]))
    starts = [line.index("[") for line in console.file.getvalue().splitlines() if "[" in line]
    assert len(starts) > 1
    assert len(set(starts)) == 1


@pytest.mark.parametrize("game", [("dice", *SMALL_RULES), ("chickenfoot", "--rule", "rounds=1")], ids=str)
def test_a_resumed_game_goes_as_it_would_have(game, typing):
    for words, lines in (
        ([*game, "--seed", 5], FOREVER),
        ([*game, "--seed", 5], "1\n1\n1\nquit\n"),
        (["--resume"], FOREVER),
    ):
        typing(lines)
        assert evaluate("play", *words).status == 0
    whole, resumed = saved()
    assert whole.result
    assert (resumed.moves, resumed.result) == (whole.moves, whole.result)
    assert resumed.notes["started"] >= whole.notes["started"]
    assert "no unfinished game" in refusal("play", "--resume")


def test_a_player_is_told_the_tile_that_they_drew(typing):
    record = staged("chickenfoot", "play 6-6", start=deal("6-6 1-0", "3-3 2-1", top="5-4"), hand_size=2)
    write_records("games.jsonl", [record.record(["novice", "human:Ann"])])
    typing("draw\n")
    assert "Ann draws\n  It is the 5-4.\n" in evaluate("play", "--resume", "games.jsonl").out


def test_shots_are_shown_only_on_request():
    watch = ("play", "dice", "--seats", "heuristic", "heuristic", "--seed", 1)
    assert "shot" not in evaluate(*watch).out
    assert "takes a shot" in evaluate(*watch, "--shots").out


def test_a_saved_game_cannot_name_code_to_run():
    write_records("games.jsonl", [Table(SMALL, 0).record(["human:Ann", "playing:LastLegal"])])
    assert "not built in" in refusal("play", "--resume", "games.jsonl")
    assert evaluate("play", "--resume", "games.jsonl", "--opponent", "playing:LastLegal").status == 0


def test_the_game_is_saved_when_an_agent_fails(typing, monkeypatch):
    monkeypatch.setattr("playing.LastLegal.act", lambda *_: 1 / 0)
    typing(FOREVER)
    done = evaluate("play", "dice", "--opponent", "playing:LastLegal")
    assert (done.status, done.errors.count("\n")) == (2, 1)
    assert "playing:LastLegal failed with ZeroDivisionError" in done.errors
    assert Table.from_record(*saved()).to_move == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Name the game"),
        ("dice --opponent heurstic", "Did you mean 'heuristic'"),
        ("dice --seats human:Ann", "players"),
        ("dice --seats human:Ann novice --rule players=3", "3 seats"),
        ("dice --seats human: novice", "A name has 1 to"),
        ("dice --pace fast", "--pace: must be a number from 0 to 10"),
        ("dice --pace 0,5", "decimal point"),
        ("dice --record notes.txt", "left as it is"),
        ("--resume", "Cannot read"),
    ],
)
def test_a_mistake_is_refused_before_the_game_starts(words, cause, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes\n")
    assert cause in refusal("play", *words.split())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("notes.txt", "my notes\n")]
