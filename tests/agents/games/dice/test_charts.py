import pytest

from chicken_agents.games.dice.advice import dice_position
from chicken_agents.games.dice.charts import cell, chart
from chicken_agents.games.dice.solution import solution
from chicken_envs import load_agent
from judged import SMALL, SMALL_RULES, as_json, evaluate, refusal


def within(spans, points):
    return any(low <= points <= (high or points) for low, high in spans)


def test_the_charts_say_what_optimal_does():
    optimal, solved = load_agent("optimal", SMALL), solution(SMALL)
    for move in ("bank", "steal"):
        for entry in chart(solved, move, [(500, 1500), (1200, 800)])[0 if move == "steal" else 1]:
            scores, hand = (entry.own, entry.rival), (entry.dice, entry.chicken)
            for points in range(50, 1501, 100):
                asked = {"turn": points, "dice_left": hand} if move == "bank" else {"offer": (points, hand)}
                chosen = dice_position(SMALL, scores, **asked).ask(optimal)
                assert (SMALL.action_name(chosen) == move) == within(entry.spans, points), (entry, points)


def test_a_bank_that_hands_over_the_game_is_marked():
    level = cell(solution(SMALL), "bank", 1000, 1000, 3, False)
    assert level.stops_short
    assert within(level.spans, 950)
    assert not within(level.spans, 1000)


def test_solve_prints_both_charts_and_draws_them(tmp_path):
    done = evaluate("solve", "dice", *SMALL_RULES, "--plot", tmp_path / "charts.svg")
    assert "The first player wins 56.0913% of games." in done.out
    assert done.out.count("5+C") == 2
    assert max(len(line) for line in done.out.splitlines() if str(tmp_path.parent) not in line) <= 80
    assert "Steal: 2 dice + chicken die" in (tmp_path / "charts.svg").read_text()


def test_solve_lists_every_amount_for_given_scores():
    answer = as_json("solve", "dice", *SMALL_RULES, "--scores", "1000,1000")
    assert answer["first_player_wins"] == pytest.approx(0.560913, abs=1e-6)
    (spans,) = (entry["spans"] for entry in answer["bank"] if (entry["dice"], entry["chicken"]) == (2, False))
    assert f"{spans[0][0]}-950" in evaluate("solve", "dice", *SMALL_RULES, "--scores", "1000,1000").out


@pytest.mark.parametrize("rules", ["steal=false", "exact=true", "opening=500", "dice=1", "chicken_faces=0"])
def test_any_two_player_rules_are_charted(rules):
    done = evaluate("solve", "dice", "--rule", "target=500", "--rule", "opening=100", "--rule", rules)
    assert "Bank once" in done.out
    assert ("Steal an offer" in done.out) == (rules not in ("steal=false", "opening=500"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["chickenfoot"], "only for two-player Chicken Dice"),
        (["dice", "--rule", "players=3"], "agent best"),
        (["dice", "--scores", "0,10000"], "last turn"),
        (["dice", "--plot", "charts.doc"], ".png or .svg"),
    ],
)
def test_mistakes_are_refused_before_solving(words, cause):
    assert cause in refusal("solve", *words)
