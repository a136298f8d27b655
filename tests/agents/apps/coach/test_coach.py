import io
import json
import re

import numpy as np
import pytest

from chicken_agents.apps.coach.hints import hint
from chicken_agents.apps.coach.review import review_game
from chicken_envs import BadInput, game_spec, write_records
from judged import SMALL, as_json, evaluate, played, refusal
from playing import staged

# Ben has the game won, rolls on, and busts.
THROWN_AWAY = (
    *("roll = 1 1 1 1 2 -", "keep 1 1 1 1", "bank"),
    *("roll = 1 1 1 1 5 -", "keep 1 1 1 1 5", "roll = 2 2 3 4 6 -"),
)
BUST = 600 / 7776 * 2 / 3


@pytest.fixture
def games(tmp_path):
    record = staged("dice", *THROWN_AWAY, **SMALL.rules).record(["human:<b>Ann\x1b[2J", "human:Ben"])
    write_records(tmp_path / "games.jsonl", [played(SMALL, "optimal", "optimal"), record])
    return tmp_path / "games.jsonl"


def test_a_blunder_is_priced_by_its_risk_and_the_bust_is_luck():
    review = review_game(staged("dice", *THROWN_AWAY, **SMALL.rules).record())
    blunder, ben = review.moves[-1], review.seats[1]
    assert review.exact
    assert review.start == pytest.approx([0.560913, 0.439087], abs=1e-6)
    assert (blunder.grade, blunder.better, blunder.loss) == ("blunder", "bank", pytest.approx(BUST))
    assert (review.moves[-2].chances, blunder.chances) == ([0, 1], [1, 0])
    assert (ben.result, ben.loss, ben.unforced, ben.costliest) == (0, pytest.approx(BUST), 2, [6])
    assert ben.luck == pytest.approx(BUST - 0.439087 - review.seats[0].loss, abs=1e-6)


def test_luck_is_what_the_throws_did_and_is_nothing_on_average():
    reviews = [review_game(played(SMALL, "novice", "heuristic", number=number)) for number in range(150)]
    for review in reviews[:20]:
        before = [review.start, *(move.chances for move in review.moves)]
        throws = [
            move.chances[0] - (chances[0] + (move.loss if move.seat else -move.loss))
            for move, chances, made in zip(review.moves, before, review.record.moves, strict=False)
            if made.outcome
        ]
        assert review.seats[0].luck == pytest.approx(sum(throws), abs=1e-5)
    luck = np.array([review.seats[0].luck for review in reviews])
    assert abs(luck.mean()) < 3 * luck.std() / np.sqrt(len(luck))


@pytest.mark.parametrize("moves", [0, 2])
@pytest.mark.parametrize("players", [2, 3])
def test_an_unfinished_game_is_reviewed_as_far_as_it_goes(players, moves, tmp_path):
    record = staged("dice", *THROWN_AWAY[:moves], **SMALL.rules | {"players": players}).record()
    review = review_game(record, effort=30)
    assert (len(review.moves), review.seats[0].result, review.exact) == (moves, None, players == 2)
    write_records(tmp_path / "games.jsonl", [record])
    assert "no result" in evaluate("review", tmp_path, "--effort", 30, "--html", tmp_path / "page.html").out


def test_a_truncated_game_has_no_result():
    review = review_game(played(game_spec("dice", **SMALL.rules, max_turns=2), "novice", "novice", seed=2))
    assert [seat.result for seat in review.seats] == [None, None]
    json.dumps(review.to_dict(), allow_nan=False)


def test_a_hint_leaves_the_game_as_it_is():
    table = staged("dice", *THROWN_AWAY[:5], **SMALL.rules)
    before = table.games.tobytes()
    assert [(move["move"], move["worse"]) for move in hint(table)["moves"]] == [("bank", False), ("roll", True)]
    assert table.games.tobytes() == before
    table.play("bank")
    with pytest.raises(BadInput, match="game is over"):
        hint(table)


def test_the_command_reviews_the_last_game_or_the_one_named(games):
    text = evaluate("review", games).out
    assert "Values are exact" in text
    assert "Move 6, Ben: roll. A blunder. Better was bank, by 5.14%." in text
    assert "\x1b" not in text
    assert "No move gave away anything" in evaluate("review", games, "--game", 1).out
    assert as_json("review", games.parent)["seats"][1]["costliest"] == [6]


def test_the_replay_steps_forward_back_and_to_graded_moves(games, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nb\n99\n4\nm\n\n\n"))
    text = evaluate("review", games, "--replay").out
    assert re.findall(r"Move (\d) of 6", text) == [*"123246"]
    assert "Moves run from 1 to 6" in text


def test_the_page_has_every_step_and_keeps_names_as_text(games):
    evaluate("review", games, "--html", games.with_name("review.html"))
    page = games.with_name("review.html").read_text(encoding="utf-8")
    assert set(re.findall(r'href="#(.*?)"', page)) == set(re.findall(r'id="(move.*?)"', page))
    assert page.count('class="step"') == 7
    assert "<b>Ann" not in page
    assert "&lt;b&gt;Ann" in page


def test_mistakes_are_refused_and_lose_nothing(games):
    kept = games.read_bytes()
    assert "holds recorded games" in refusal("review", games, "--html", games)
    assert "no game 3" in refusal("review", games, "--game", 3)
    assert "Cannot read" in refusal("review", games.with_name("absent.jsonl"))
    assert games.read_bytes() == kept
    games.write_text("\n")
    assert "no game in it" in refusal("review", games)
