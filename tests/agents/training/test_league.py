from collections import Counter

import numpy as np
import pytest

from chicken_agents.training.league import SNAPSHOTS, League
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.learners.ppo import PpoLearner
from chicken_agents.training.learners.ppo_games import Games
from chicken_agents.training.log import load_state
from chicken_agents.training.run import Run
from chicken_agents.training.settings import settings_for
from chicken_envs import load_agent
from playing import last_legal
from trained import ALGOS, SPECS, finish, tiny

DICE = SPECS["dice"]


def test_members_are_drawn_more_often_where_the_learner_does_worse(tmp_path):
    league = League(Run(tmp_path, DICE, settings_for("dice", opponent="league")))
    league.record({"random": [1.0] * 5000, "novice": [1, 1, 1, 0] * 1000, "heuristic": [1, 0, 0, 0] * 1000})
    drawn = Counter(league.draw(iteration).name for iteration in range(1000))
    assert [name for name, _ in drawn.most_common()] == ["heuristic", "self", "novice", "random"]


@pytest.mark.parametrize(("algo", "steps"), [("value", 2400), ("ppo", 320), ("selfplay-ppo", 640)])
def test_a_league_holds_the_learner_the_baselines_and_the_latest_snapshots(tmp_path, no_curves, algo, steps):
    finish(*tiny(tmp_path, algo=algo, opponent="league", games=2, steps=steps, checkpoints=SNAPSHOTS + 2))
    log, _, notes = load_state(tmp_path)
    snapshots = [f"checkpoints/step-{each.steps:012}.safetensors" for each in log.checkpoints[1:]]
    assert len(snapshots) > SNAPSHOTS
    assert list(notes["league"]) == ["self", "random", "novice", "heuristic", *snapshots[-SNAPSHOTS:]]
    assert any(notes["league"][name] != 0.5 for name in snapshots[-SNAPSHOTS:])


@pytest.mark.parametrize("algo", ALGOS)
def test_a_run_can_be_the_opponent(tmp_path, no_curves, finished, algo):
    finish(*tiny(tmp_path, algo=algo, opponent=finished))
    [(name, win_rate)] = load_state(tmp_path)[2]["league"].items()
    assert (name, win_rate != 0.5) == (str(finished), True)


def test_a_game_is_credited_to_the_opponent_that_it_began_with():
    games, ended = Games(DICE, settings_for("dice", algo="ppo", games=8), 0), np.zeros(8, int)
    games.meet(Opponent("first", load_agent("random", DICE)), None)
    games.reset()
    games.meet(Opponent("second", load_agent("novice", DICE)), None)
    while ended.min() < 2:
        ended += games.step(last_legal(games.action_masks()))[2]
    counts = {name: len(shares) for name, shares in games.take_results().items()}
    assert counts == {"first": 8, "second": ended.sum() - 8}


def test_the_learners_old_selves_stay_as_they_were_and_are_dropped_with_their_games():
    learner = PpoLearner(DICE, settings_for("dice", algo="ppo", games=4, rollout=2, hidden="16", threads=1))
    selves, kept = [], []
    for iteration in range(40):
        selves.append(learner.weights().layers[0][0].tobytes())
        learner.learn(iteration, 1e-2, Opponent("self", None))
        arrays, notes = learner.save_state()
        kept.append(len(notes["opponents"]))
        assert {arrays[f"self.{place}.0.weight"].tobytes() for place in range(kept[-1])} <= set(selves)
    assert max(kept) > 1
    assert len(learner.ppo.env.seats.lineups) <= 2 * 4 + 1
