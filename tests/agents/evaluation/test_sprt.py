import numpy as np
import pytest

from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.evaluation.matches.sprt import BETTER, NOT_BETTER, UNDECIDED, Sprt, SprtRun, expected_points
from chicken_envs import BadInput, read_records
from judged import SMALL, SMALL_RULES, as_json, evaluate, refusal


@pytest.mark.parametrize(("elo", "wrong", "allowed"), [(0, BETTER, 0.02), (40, NOT_BETTER, 0.1)])
def test_it_errs_about_as_often_as_it_was_told_it_may(elo, wrong, allowed):
    generator, trials, errors = np.random.default_rng(elo), 3000, 0
    for _ in range(trials):
        run = SprtRun(Sprt(0, 40, alpha=0.02, beta=0.1))
        while run.verdict == UNDECIDED:
            run.take(generator.binomial(2, expected_points(elo), 512) / 2)
        errors += run.verdict == wrong
    assert allowed / 2 < errors / trials < allowed + 2 * (allowed / trials) ** 0.5


def test_how_results_arrive_changes_nothing():
    points = np.random.default_rng(1).binomial(2, 0.56, 4000) / 2
    at_once, singly, read = SprtRun(Sprt()), SprtRun(Sprt()), 0
    while singly.verdict == UNDECIDED:
        read += singly.take(points[read : read + 1])
    assert (at_once.take(points), at_once.verdict, at_once.llr) == (read, BETTER, singly.llr)


@pytest.mark.parametrize(
    ("agents", "verdict"),
    [(["heuristic", "novice"], BETTER), (["novice", "heuristic"], NOT_BETTER), (["novice", "novice"], NOT_BETTER)],
)
def test_a_match_stops_at_the_verdict(agents, verdict, tmp_path):
    result = play_match(SMALL, agents, 100_000, sprt=Sprt(), luck=False, record=tmp_path / "games.jsonl")
    assert result.sprt.verdict == verdict and result.games < 1000
    assert len(list(read_records(tmp_path / "games.jsonl", check=False))) == result.games
    assert play_match(SMALL, agents, result.games, luck=False).agents == result.agents
    assert play_match(SMALL, agents, result.games - 2, sprt=Sprt(), luck=False).sprt.verdict == UNDECIDED


def test_the_command_gives_the_verdict():
    match = "match", "dice", "heuristic", "novice", *SMALL_RULES, "--sprt", "--workers", 1
    assert "heuristic is better than novice" in evaluate(*match).out
    assert as_json(*match, "--games", 4, "--elo1", 5)["sprt"]["verdict"] == UNDECIDED


def test_bad_settings_are_refused():
    assert "Add --sprt" in refusal("match", "dice", "novice", "novice", "--elo1", 5)
    assert "two agents" in refusal("match", "dice", "novice", "novice", "novice", "--sprt")
    for settings in ({"elo1": 0}, {"alpha": 0}, {"beta": float("nan")}, {"elo0": "1"}):
        with pytest.raises(BadInput, match=next(iter(settings))):
            Sprt(**settings)
