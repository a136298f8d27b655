"""Each learner really learns. Its win rate, with all of its interval, passes that of its own untrained network."""

import pytest

from chicken_agents.core.checkpoints import checkpoints_of
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.training.run import Run
from chicken_envs import game_spec
from judged import SMALL
from trained import finish, flags, game_words

VALUE = {"hidden": "32,16", "games": 32, "batch": 256, "learning_rate": 6e-3}
PPO = {"algo": "ppo", "hidden": 32, "games": 256, "rollout": 8, "batch": 512, "learning_rate": 1e-2}
SELFPLAY = PPO | {"algo": "selfplay-ppo", "magnet_coef": 0.05}


@pytest.mark.parametrize(
    ("game", "rules", "settings", "baseline", "least"),
    [
        ("dice", {"target": 2000}, VALUE | {"steps": 40_000}, "novice", 0.53),
        ("dice", {"target": 2000, "players": 3}, VALUE | {"steps": 50_000, "opponent": "league"}, "novice", 0.37),
        ("chickenfoot", {"rounds": 7}, VALUE | {"steps": 70_000}, "novice", 0.6),
        ("chickenfoot", {"rounds": 7}, VALUE | {"steps": 70_000, "foresight": 0}, "novice", 0.6),
        ("dice", {"target": 3000}, PPO | {"steps": 60_000, "opponent": "self"}, "random", 0.8),
        ("chickenfoot", {"rounds": 7}, PPO | {"steps": 40_000, "opponent": "novice"}, "random", 0.65),
        ("dice", {"target": 2000, "players": 3}, SELFPLAY | {"steps": 300_000}, "novice", 0.36),
        ("chickenfoot", {"rounds": 7}, SELFPLAY | {"steps": 500_000, "critic": "state"}, "random", 0.75),
    ],
    ids=[
        "value-dice",
        "value-dice-league",
        "value-chickenfoot",
        "value-one-step",
        "ppo-dice",
        "ppo-chickenfoot",
        "selfplay-dice",
        "selfplay-chickenfoot",
    ],
)
def test_it_learns(tmp_path, no_curves, game, rules, settings, baseline, least):
    finish(*game_words(game, **rules), *flags(out=tmp_path, threads=1, checkpoints=2, test_games=2, **settings))
    spec = Run.open(tmp_path).spec
    before, *_, after = (
        play_match(spec, [weights, *[baseline] * (spec.players - 1)], 600, seed=1, luck=False).agents[0]
        for weights in checkpoints_of(tmp_path)
    )
    assert before.interval[1] < least < after.interval[0]


def train_for_any_rules(folder, game, steps, **rules):
    """The untrained weights, and the trained."""
    small = VALUE | {"algo": "any-rules", "games": 10, "steps": steps, "threads": 1, "checkpoints": 2, "test_games": 2}
    finish(*game_words(game, **rules), *flags(out=folder, **small))
    before, *_, after = checkpoints_of(folder)
    return before, after


def test_the_chickenfoot_network_for_any_rules_learns_rules_that_its_run_did_not_name(tmp_path, no_curves):
    before, after = train_for_any_rules(tmp_path, "chickenfoot", 60_000, rounds=3)
    result = play_match(game_spec("chickenfoot", players=3, rounds=3), [after, before, before], 1500, seed=1)
    assert result.agents[0].interval[0] > 1 / 3


def test_the_dice_network_for_any_rules_learns_rules_that_its_run_did_not_name(tmp_path, no_curves):
    """It starts out playing much as `heuristic` does, so only a luck-free match shows what so short a run adds."""
    before, after = (
        play_match(SMALL, [weights, "optimal"], 1000, seed=1, luck=True).agents[0].adjusted
        for weights in train_for_any_rules(tmp_path, "dice", 40_000, target=3000)
    )
    assert before.interval[1] < after.interval[0]
