import numpy as np
import pytest

from chicken_agents.evaluation.grading.grades import grade_agent, grade_records
from chicken_agents.evaluation.grading.judges import action_values
from chicken_envs import BadInput, IllegalMove, game_spec, load_agent, write_records
from chicken_envs.games.dice.state import BANK, FIRST_KEEP, ROLL, STEAL
from judged import SMALL, SMALL_RULES, as_json, evaluate, played, refusal
from playing import staged


class Flawed:
    """Perfect, but for one kind of choice."""

    def __init__(self, kind):
        self.kind = kind

    def act(self, observations, masks, keys=None):
        values = action_values(SMALL, observations, masks)
        best = np.nanargmax(values, axis=1)
        if self.kind == "keeps":
            return np.where(best >= FIRST_KEEP, np.nanargmin(values, axis=1), best)
        return np.where(best == {"steals": STEAL, "bank or roll": BANK}[self.kind], ROLL, best)


def reach(figure):
    return (figure.interval[1] - figure.interval[0]) / 2


def test_perfect_play_gives_nothing_away():
    grade = grade_agent(SMALL, "optimal", games=200)
    assert (grade.against_perfect_play.mean, grade.total.loss_per_move.mean, grade.costliest) == (0.5, 0, [])
    assert grade.total.moves > 1000


@pytest.mark.parametrize("agent", ["random", "novice", "heuristic"])
def test_the_estimate_agrees_with_counted_wins(agent):
    grade = grade_agent(SMALL, agent, games=20_000, seed=1)
    counted, estimate = grade.wins, grade.against_perfect_play
    assert abs(estimate.mean - counted.mean) < 1.5 * np.hypot(reach(counted), reach(estimate)) < 0.012
    assert estimate.interval[1] < 0.48
    assert grade.games_saved == pytest.approx((reach(counted) / reach(estimate)) ** 2, rel=0.05)
    assert grade.games_saved > {"random": 0.5, "novice": 2, "heuristic": 5}[agent]


@pytest.mark.parametrize("kind", ["keeps", "bank or roll", "steals"])
def test_a_flaw_is_charged_to_its_own_kind_of_choice(kind):
    grade = grade_agent(SMALL, Flawed(kind), games=100)
    assert [part.kind for part in grade.parts if part.loss_per_move.mean > 1e-9] == [kind]
    assert sum(part.moves for part in grade.parts) == grade.total.moves
    losses = [slip.loss for slip in grade.costliest]
    assert losses == sorted(losses, reverse=True)
    assert len(losses) == 5


def test_a_recorded_blunder_is_listed_from_its_movers_side():
    opening = ("roll = 1 1 1 1 2 -", "keep 1 1 1 1", "bank")
    table = staged("dice", *opening, "roll = 1 1 1 1 5 -", "keep 1 1 1 1 5", "roll = 2 2 3 4 6 -", **SMALL.rules)
    _, grade = grade_records([table.record(["Ann", "Ben"])])
    assert (grade.name, grade.total.moves, grade.grades["blunder"]) == ("Ben", 2, 1)
    (slip,) = grade.costliest
    assert (slip.move, slip.better, slip.loss) == ("roll", "bank", pytest.approx(600 / 7776 * 2 / 3))
    assert slip.position.startswith("scores 0 / 2000, turn 2550")


def test_playing_and_reading_records_give_one_grade():
    records = [played(SMALL, *["novice", "optimal"][:: (-1) ** number], number=number) for number in range(10)]
    read, live = grade_records(records)[0], grade_agent(SMALL, "novice", games=10)
    assert (read.total.moves, read.costliest, read.grades) == (live.total.moves, live.costliest, live.grades)
    assert read.total.loss_per_game.interval == pytest.approx(live.total.loss_per_game.interval)


def test_only_whole_games_against_optimal_give_a_win_rate_against_it():
    assert grade_agent(SMALL, "novice", games=50, against="heuristic").against_perfect_play is None
    assert grade_agent(game_spec("dice", **SMALL.rules, max_turns=3), "novice", games=50).against_perfect_play is None
    assert grade_agent(SMALL, "novice", games=50, against=load_agent("optimal", SMALL)).against_perfect_play


@pytest.mark.parametrize("action", [STEAL, -1, 999])
def test_an_illegal_move_is_refused(action):
    class Stubborn:
        def act(self, observations, masks, keys=None):
            return np.full(len(masks), action)

    with pytest.raises(IllegalMove, match="The agent Stubborn"):
        grade_agent(SMALL, Stubborn(), games=2)


def test_an_agent_that_fails_is_named():
    with pytest.raises(BadInput, match="The agent Flawed failed with KeyError"):
        grade_agent(SMALL, Flawed("nothing"), games=2)


def test_the_command_grades_agents_and_record_files(tmp_path):
    novice, heuristic = as_json("grade", "dice", "novice", "heuristic", "--games", 500, *SMALL_RULES)["grades"]
    assert novice["against_perfect_play"]["interval"][1] < heuristic["against_perfect_play"]["interval"][0]
    text = evaluate("grade", "dice", "novice", "--games", 500, *SMALL_RULES).out
    assert f"Win rate against perfect play: {novice['against_perfect_play']['mean']:.2%}" in text
    assert "Costliest positions" in text
    write_records(tmp_path / "games.jsonl", [played(SMALL, "novice", "random")])
    assert [grade["name"] for grade in as_json("grade", tmp_path / "games.jsonl")["grades"]] == ["novice", "random"]
    assert "graded as they are" in refusal("grade", tmp_path / "games.jsonl", "--games", 5)
    assert "Name the agent" in refusal("grade", "dice")
    assert "Did you mean 'heuristic'" in refusal("grade", "dice", "novice", "heurstic")
    assert "no model (odd_agents.py, line" in refusal("grade", "dice", "odd_agents:broken")
    assert "SystemExit" in refusal("grade", "dice", "odd_agents:exits", "--games", 2, *SMALL_RULES)
