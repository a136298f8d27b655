import numpy as np
import pytest

from chicken_agents import action_values, advise, grade_agent, review_game
from chicken_agents.apps.coach.hints import hint
from chicken_envs import BadInput, Table, game_spec, write_records
from judged import as_json, evaluate, played, refusal
from playing import positions

SHORT = game_spec("chickenfoot", rounds=1)
ASKED = ("advise", "chickenfoot", "--hand", "6-4 6-1 5-0 4-4 4-1 3-2", "--moves", "6-6, 6-5, 6-3", "--effort", 60)


def test_every_legal_move_has_a_value_and_no_other():
    shown = [table.observe()[:2] for table in positions(SHORT) if not table.over][:8]
    observations, masks = map(np.array, zip(*shown, strict=True))
    values = action_values(SHORT, observations, masks)
    assert (np.isnan(values) == (masks == 0)).all()
    assert 0 <= np.nanmin(values) < np.nanmax(values) <= 1


def test_a_hint_ignores_where_the_unseen_tiles_lie():
    choices = [table.copy() for table in positions(SHORT) if len(table.legal_actions()) > 1][:3]
    for table in choices:
        fork = table.fork(table.to_move, seed=1)
        assert fork.view(0, reveal=True)["hands"] != table.view(0, reveal=True)["hands"]
        assert hint(fork, effort=40) == hint(table, effort=40)


def test_with_nothing_hidden_a_result_is_the_deal_and_the_losses_exactly():
    spec, blunders = game_spec("chickenfoot", max_pip=4, hand_size=7, rounds=1), 0
    for number in range(8):
        review = review_game(played(spec, "random", "random", number=number), effort=30)
        open_moves = [move for move in review.moves[1:] if move.position.endswith("boneyard 0")]
        if open_moves:
            first = open_moves[0]
            chance = review.moves[first.number - 2].chances[first.seat]
            swing = sum(-move.loss if move.seat == first.seat else move.loss for move in open_moves)
            assert chance + swing == pytest.approx(review.seats[first.seat].result)
            assert not any(move.error for move in open_moves)
            blunders += sum(move.grade == "blunder" for move in open_moves)
    assert blunders


def test_random_play_is_graded_under_search():
    poor, good = (grade_agent(SHORT, name, games=8, effort=60) for name in ("random", "search:worlds=60"))
    assert (poor.exact, poor.against_perfect_play) == (False, None)
    assert [part.kind for part in poor.parts] == ["with a boneyard", "boneyard empty"]
    assert poor.total.loss_per_move.mean > 2 * good.total.loss_per_move.mean
    assert poor.costliest
    assert all(slip.loss > 3 * slip.error for slip in poor.costliest)


def test_a_review_blames_no_move_inside_the_noise(tmp_path):
    record = played(SHORT, "random", "random", seed=1)
    review = review_game(record, effort=30)
    doubtful = [move for move in review.moves if 0.005 < move.loss < 3 * move.error]
    assert doubtful
    assert not any(move.grade or move.better for move in doubtful)
    assert [seat.adjusted + seat.luck for seat in review.seats] == pytest.approx([seat.result for seat in review.seats])
    write_records(tmp_path / "games.jsonl", [record])
    assert "Values are estimates" in evaluate("review", tmp_path, "--effort", 30, "--html", tmp_path / "page.html").out
    assert "Values are estimates" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_advice_shows_its_uncertainty():
    answer = as_json(*ASKED)
    assert not answer["exact"]
    assert sorted(move["move"] for move in answer["moves"]) == ["play 6-1", "play 6-4"]
    assert answer["moves"][1]["error"] > 0
    assert "% ± " in evaluate(*ASKED).out
    assert "Give your tiles" in refusal("advise", "chickenfoot")
    assert "from 30 to" in refusal(*ASKED, "--effort", 2)


def test_advice_says_what_the_rival_probably_holds():
    assert advise("chickenfoot", hand="6-6 6-1 5-0 4-4 4-1 3-2 1-0", effort=30).guess is None
    advice = advise("chickenfoot", hand="6-4 6-1 5-0 4-4 4-1 3-2", moves="6-6, 6-5, draw", effort=30)
    assert advice.guess.startswith("Your rival has no 6")
    assert advice.guess in str(advice)
    guesses = [hint(table, effort=30)["guess"] for table in positions(SHORT) if len(table.legal_actions()) > 1]
    assert any("probably holds" in guess for guess in guesses if guess)


def test_the_judge_reads_the_plays_of_a_history():
    table = [table.copy() for table in positions(SHORT) if len(table.legal_actions()) > 1][3]
    observation, mask, key = table.observe()
    unread, read = (
        action_values(SHORT, [observation], [mask], [key], histories)
        for histories in (None, [table.history(table.to_move)])
    )
    assert np.nanmax(np.abs(read - unread)) > 0
    with pytest.raises(BadInput, match="does not lead to the position"):
        action_values(SHORT, [observation], [mask], [key], [Table(SHORT, 5).history(0)])
