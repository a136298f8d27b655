"""The benchmark's tasks and scores, and training for one."""

import pytest

from chicken_agents import TASKS, Run, benchmark, train
from chicken_agents.apps.cli.train import main
from chicken_agents.evaluation.matches.entrants import enter
from chicken_agents.evaluation.tasks import score_on
from chicken_envs import BadInput, load_agent
from judged import as_json, evaluate, refusal
from remembering import Remembering

TINY, SHORT = "chickenfoot-tiny", "dice-short"


def test_the_tasks_of_version_1_never_change():
    assert {name: (task.version, dict(task.options), task.rival) for name, task in TASKS.items()} == {
        "dice-short": (1, {"target": 2000, "opening": 500}, "optimal"),
        "dice": (1, {}, "optimal"),
        "chickenfoot-tiny": (1, {"max_pip": 3, "hand_size": 3, "opening_arms": 2, "rounds": 1}, None),
        "chickenfoot-small": (1, {"max_pip": 4, "hand_size": 7, "opening_arms": 2, "rounds": 1}, None),
        "chickenfoot": (1, {}, "rollouts"),
    }


@pytest.mark.parametrize(("agent", "score"), [("random", 0), ("optimal", 1)])
def test_random_scores_0_and_perfect_play_1(agent, score):
    scores = as_json("benchmark", agent, "--tasks", SHORT, TINY, "--workers", 1)["tasks"]
    assert list(scores) == [SHORT, TINY] and [each["exact"] for each in scores.values()] == [False, True]
    assert scores[SHORT]["interval"][0] <= score <= scores[SHORT]["interval"][1]
    assert [each["score"] for each in scores.values()] == pytest.approx([score] * 2, abs=0.01)
    assert scores[TINY]["score"] == pytest.approx(score, abs=0.001)


def test_a_sample_of_hands_estimates_the_exact_score():
    task = TASKS["chickenfoot-small"]
    scored = score_on(task, enter("heuristic", task.spec), size=300)
    assert not scored.exact and scored.interval[0] < task.score(1 - 0.839724165) < scored.interval[1] < 0.35


def test_without_time_an_agent_is_scored_on_a_part():
    scored = score_on(TASKS[TINY], enter("heuristic", TASKS[TINY].spec), seconds=1e-9)
    assert not scored.exact and "8 of its 120 hands" in scored.method
    assert scored.interval[1] <= max(scored.score, 1)
    scored = score_on(TASKS[SHORT], enter("heuristic", TASKS[SHORT].spec), seconds=1e-9)
    assert scored.method.startswith("20 games")


def test_an_agent_with_state_gets_an_upper_bound(monkeypatch):
    monkeypatch.setattr("chicken_agents.training.responder.MOST_GAMES", 400)
    scored = benchmark(Remembering, TINY, minutes=0.001).tasks[TINY]
    assert not scored.exact and "upper bound" in scored.method


def test_tasks_that_an_agent_cannot_play_are_skipped_unless_they_are_named():
    scored = benchmark(load_agent("novice", TASKS[TINY].spec))
    assert list(scored.tasks) == [TINY] and len(scored.skipped) == 4 and "Skipped dice" in str(scored)
    assert "task dice-short" in refusal("benchmark", "rollouts", "--tasks", TINY, SHORT)
    assert TINY in refusal("benchmark", "random", "--tasks", "chickenfoot-tny")
    assert "heuristic" in refusal("benchmark", "heurstic")


def test_tasks_for_which_a_factory_fails_are_skipped_too():
    def tiny_only(spec, seed):
        return load_agent({TASKS[TINY].spec: "novice"}[spec], spec)

    scored = benchmark(tiny_only)
    assert list(scored.tasks) == [TINY] and "tiny_only(spec, seed) made it: KeyError" in scored.skipped[SHORT]
    with pytest.raises(BadInput, match=f"task {SHORT}"):
        benchmark(tiny_only, SHORT)


def test_a_run_for_a_task_is_scored_as_it_goes(tmp_path, capsys):
    flags = "--steps 3000 --checkpoints 2 --games 32 --batch 64 --algo selfplay-ppo --threads 1"
    assert main(["--task", TINY, "--out", str(tmp_path / TINY), *flags.split()]) == 0
    run = Run.open(tmp_path / TINY)
    assert run.spec == TASKS[TINY].spec and f"Score on {TINY}" in capsys.readouterr().out
    scores, final = run.metrics["score"], run.results["task"]["score"]
    assert len(scores) == 3 and abs(scores[0]) < 0.1 and final == pytest.approx(max(scores[1:]))
    assert as_json("benchmark", tmp_path / "{task}")["tasks"][TINY]["score"] == pytest.approx(final)
    assert "(exact)" in evaluate("benchmark", run.folder).out


@pytest.mark.parametrize(("game", "rules"), [("dice", {}), (None, {"hand_size": 4})])
def test_a_task_takes_no_other_rules(game, rules, tmp_path):
    with pytest.raises(BadInput, match="Leave the game and its rules out"):
        train(game, tmp_path / "run", task=TINY, **rules)
    assert not (tmp_path / "run").exists()
