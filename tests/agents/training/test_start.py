"""`--start-from`: a run that begins with trained weights."""

import numpy as np
import pytest

from chicken_agents.core.checkpoints import checkpoints_of
from chicken_agents.core.weights import Weights
from chicken_agents.games.networks import shipped_for
from chicken_agents.training.run import Run
from trained import ctrl_c_in_iterations, finish, flags, outcome, refusal, tiny, train

pytestmark = pytest.mark.usefixtures("no_curves")


def are_same(one, other):
    return all(np.array_equal(tensor, other.tensors()[name]) for name, tensor in one.tensors().items())


def test_it_takes_the_shipped_weights_and_their_widths_to_other_rules(tmp_path):
    settings = flags(out=tmp_path, start_from="Learned", steps=300, games=2, checkpoints=1, test_games=2, threads=1)
    finish("chickenfoot", "--rule", "double_blank=50", *settings)
    first, last = map(Weights.load, checkpoints_of(tmp_path))
    shipped = shipped_for("chickenfoot", 2)
    assert (are_same(first, shipped), are_same(last, shipped)) == (True, False)
    assert Run.open(tmp_path).settings.hidden == tuple(len(biases) for _, biases in shipped.layers[:-1])
    assert last.spec.rules["double_blank"] == 50


def test_every_seed_begins_there_and_a_resumed_run_needs_the_file_no_more(tmp_path):
    finish(*tiny(tmp_path / "old", seed=9))
    start = Weights.load(file := tmp_path / "old" / "best.safetensors")
    finish(*tiny(tmp_path / "group", start_from=tmp_path / "old", seeds=2, workers=1))
    assert all(are_same(Weights.load(checkpoints_of(tmp_path / "group" / f"seed-{seed}")[0]), start) for seed in "01")
    with ctrl_c_in_iterations([1]):
        assert train(*tiny(tmp_path / "stopped", start_from=file)).status == 130
    file.unlink()
    finish("--resume", tmp_path / "stopped")
    assert outcome(tmp_path / "stopped") == outcome(tmp_path / "group" / "seed-0")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algo": "ppo"}, "for the value learner"),
        ({"game": "chickenfoot"}, "trained for dice, not chickenfoot"),
        ({"players": 3}, "players=2, not 3"),
        ({"hidden": 32}, "Leave hidden out"),
        ({"start_from": "nowhere"}, "nowhere"),
    ],
)
def test_weights_that_do_not_fit_are_refused_before_a_folder_is_made(tmp_path, settings, cause):
    finish(*tiny(tmp_path / "old"))
    assert cause in refusal(*tiny(tmp_path / "new", **{"start_from": tmp_path / "old"} | settings))
    assert not (tmp_path / "new").exists()
