"""Each command's function in Python gives what the command prints, under the usual rules and under house rules."""

import io
from contextlib import closing
from dataclasses import replace

import pytest

import chicken_agents as agents
from chicken_agents.apps.store import NewMoves, Seat, Store, StoredGame
from chicken_agents.apps.terminal.menu import Menu
from chicken_agents.core.reports.console import cost
from chicken_envs import BadInput, Table, game_spec, load_agent, write_records
from judged import SMALL, SMALL_RULES, as_json, evaluate, played, refusal
from playing import deal, staged
from remembering import Remembering, assert_played_from_memory

FARKLE = game_spec("dice", preset="farkle", target=2000)
FARKLE_RULES = ("--rule", "preset=farkle", "--rule", "target=2000")
FOREVER = "1\n" * 2000


@pytest.fixture(autouse=True)
def typing(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


def test_a_function_gives_what_its_command_prints():
    write_records("games.jsonl", [played(SMALL, "novice", "heuristic", number=number) for number in range(2)])
    solved = agents.solve(SMALL, [(500, 900)])
    for result, words in (
        (solved, ("solve", "dice", "--scores", "500,900")),
        (agents.advise(SMALL, [500, 900], throw=[1, 1, 4, 4, 6, "C"]), "advise dice --scores 500,900 --throw 11446c"),
        (agents.play_match(SMALL, ["novice", "random"], 20), "match dice novice random --games 20"),
        (agents.grade_agent(SMALL, "novice", games=4), "grade dice novice --games 4"),
    ):
        words = words.split() if isinstance(words, str) else words
        assert evaluate(*words, *SMALL_RULES).out.split() == str(result).split()
    review = agents.review_game("games.jsonl", 1)
    assert as_json("review", "games.jsonl", "--game", 1) == review.to_dict()
    assert " ".join(str(review).split()).startswith("Chicken Dice (target=2000, opening=500): novice, heuristic")
    with pytest.raises(BadInput, match="holds recorded games"):
        review.save_html("games.jsonl")


def test_with_a_games_name_the_agents_set_the_seats():
    assert agents.play_match("dice", ["novice"] * 3, games=3).spec.players == 3


def test_no_picture_replaces_recorded_games():
    write_records("charts.svg", [played(SMALL, "novice", "novice")])
    assert "holds recorded games" in refusal("solve", "dice", *SMALL_RULES, "--plot", "charts.svg")


@pytest.mark.parametrize("scores", ["1200,1500", "1,200/1,500", "1,200 1,500", "1,200, 1,500", "1_200-1.5e3"])
def test_scores_and_offers_are_read_as_they_were_meant(scores):
    advice = as_json("advise", "dice", *SMALL_RULES, "--scores", scores, "--offer", "1,000,2,C")
    assert advice == agents.advise(SMALL, [1200, 1500], offer=[1000, 2, "C"]).to_dict()


def test_a_game_recorded_twice_is_graded_once():
    for _ in range(2):
        evaluate("match", "dice", "novice", "random", *SMALL_RULES, "--games", 4, "--record", "games.jsonl")
    assert "4 records repeat games" in (done := evaluate("grade", "games.jsonl")).errors
    assert ": 4 games" in done.out
    with pytest.warns(UserWarning, match="counts once"):
        assert agents.grade_records([played(SMALL, "novice", "random")] * 2)[0].games == 1


def test_review_replays_only_the_game_that_it_is_asked_for():
    good = played(SMALL, "novice", "random")
    write_records("games.jsonl", [replace(good, moves=good.moves[1:]), good])
    assert len(as_json("review", "games.jsonl")["moves"]) == len(good.moves)
    assert "game 1: Move 1" in refusal("review", "games.jsonl", "--game", 1)
    assert "Game 1: Move 1" in refusal("grade", "games.jsonl")


def test_a_data_folder_has_the_games_of_the_browser_and_of_the_terminal(tmp_path):
    assert "no game in it" in refusal("review", tmp_path)
    served = replace(played(SMALL, "novice", "random"), players=("human:Ann", "random"))
    with closing(Store(tmp_path)) as store:
        for name in ("played", "untouched"):
            store.add_game(StoredGame(name, replace(served, moves=(), result=None), (Seat("Ann"), Seat("random"))))
        store.add_moves([NewMoves("played", 0, served.moves, served.result)])
    assert as_json("review", tmp_path)["players"] == ["human:Ann", "random"]
    write_records("games.jsonl", [replace(played(SMALL, "novice", "novice"), notes={"started": "2001-01-01"})])
    assert [game.players[0] for game in agents.games_in(tmp_path)] == ["novice", "human:Ann"]
    assert [grade["name"] for grade in as_json("grade", tmp_path)["grades"]] == ["novice", "human:Ann", "random"]


def test_farkle_is_advised_on_and_charted():
    text = evaluate("advise", "dice", *FARKLE_RULES, "--scores", "0,0", "--throw", "223344").out
    assert "keep 2 2 3 3 4 4 (three pairs), then" in text and "steal" not in text
    assert "preset=farkle" in refusal("advise", "dice", *SMALL_RULES, "--scores", "0,0", "--throw", "223344")
    solved = agents.solve(FARKLE, [(500, 500)])
    assert str(solved).startswith("Chicken Dice (preset=farkle, target=2000)") and list(solved.charts) == ["bank"]
    for cell in (cell for cell in solved.charts["bank"][0] if cell.least and cell.least > 50):
        best = [
            agents.advise(FARKLE, [500, 500], turn=turn, dice_left=cell.dice).moves[0].move
            for turn in (cell.least - 50, cell.least)
        ]
        assert best == ["roll", "bank"]


def test_a_least_bank_is_explained_and_bounds_the_charts():
    spec = game_spec(SMALL, opening=0, least_bank=400)
    advice = agents.advise(spec, [500, 500], turn=350, dice_left=1)
    assert [move.move for move in advice.moves] == ["roll"] and "No bank may be under 400." in str(advice)
    cells = [cell for rows in agents.solve(spec).charts.values() for row in rows for cell in row]
    assert min(cell.least for cell in cells if cell.least) == 400
    with pytest.raises(BadInput, match="no bank may be under 400"):
        Menu(Table.from_position(spec, {"turn_points": 350})).read("bank")


@pytest.mark.parametrize(
    "spec",
    [FARKLE, game_spec("chickenfoot", opening_double="set_out", draw="until_fit", toes=2, rounds=1)],
    ids=["farkle", "boxed"],
)
def test_house_rules_are_played_hinted_and_graded(spec, typing, capsys):
    typing("help\n" + "hint\n1\n" * 6 + FOREVER)
    game = agents.play_game(spec, seed=1, record="games.jsonl")
    assert game.result and "chance to win  costs" in (out := capsys.readouterr().out)
    assert ("Three pairs: 1,500" if spec == FARKLE else " on the ") in out
    assert agents.grade_records("games.jsonl", effort=30)[0].total.moves


def test_a_combination_is_named_on_the_menu():
    table = Table.from_position(FARKLE, {"throw": "1 2 3 4 5 6"})
    assert Menu(table).read("keep 1 2 3 4 5 6 (straight)") == FARKLE.parse_action("keep 1 2 3 4 5 6")


def test_a_tile_is_told_with_the_end_that_touches():
    table = staged("chickenfoot", "play 6-6", start=deal("6-6 1-0 2-2", "6-3 6-2 2-1"), hand_size=3, rounds=1)
    advice = agents.advise(table, effort=30)
    assert {move.spoken for move in advice.moves} == {"play 6-3 on the 6", "play 6-2 on the 6"}
    table.play(Menu(table).read("play 6-3 on the 6"))
    for text in (str(advice), str(agents.review_game(table.record(), effort=30))):
        assert "search-v" not in text and "worlds" not in text


def test_a_rival_is_named_without_its_version_or_settings(capsys):
    agents.play_game(game_spec("chickenfoot", players=3), opponent="search:worlds=2", seed=0)
    assert "Player, search 1, search 2" in (out := capsys.readouterr().out) and "worlds" not in out


@pytest.mark.parametrize(
    ("loss", "error", "text"),
    [(0.00002, 0, "under 0.01%"), (0.0003, 0.00005, "0.03% ± 0.01%"), (0.02, 0.001, "2.0% ± 0.2%"), (0, 0, "0.00%")],
)
def test_a_real_loss_never_reads_as_nothing(loss, error, text):
    assert cost(loss, error) == text


def test_an_agent_with_memory_is_graded_on_the_moves_of_a_plain_loop():
    loops = []
    for number in range(4):
        table, seats = Table(SMALL, 0, number), [load_agent("heuristic", SMALL)] * 2
        seats[number % 2] = Remembering()
        while not table.over:
            table.play(table.ask(seats[table.to_move]))
        loops.append(table.record([seat.name for seat in seats]))
    graded, looped = (
        agents.grade_agent(SMALL, Remembering(), games=4, against="heuristic"),
        agents.grade_records(loops)[0],
    )
    assert (graded.total.moves, graded.costliest) == (looped.total.moves, looped.costliest)
    assert graded.total.loss_per_game.mean == pytest.approx(looped.total.loss_per_game.mean)


@pytest.mark.parametrize("spec", [SMALL, game_spec("chickenfoot", rounds=2, players=3)], ids=str)
def test_an_agent_with_memory_plays_alike_at_the_terminal_and_after_resuming(spec, typing):
    typing(FOREVER)
    whole = agents.play_game(spec, opponent=Remembering(), seed=3, record="whole.jsonl")
    assert_played_from_memory(whole, range(1, spec.players))
    typing("1\n" * (sum(move.seat == 0 for move in whole.moves) * 2 // 3))
    part = agents.play_game(spec, opponent=Remembering(), seed=3, record="parts.jsonl")
    assert part.result is None and any(move.seat for move in part.moves)
    typing(FOREVER)
    assert agents.resume_game("parts.jsonl", opponent=Remembering()).moves == whole.moves
