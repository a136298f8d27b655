"""Files of format version 1, which every later release must read."""

import json
import shutil

import pytest

import paths
from chicken_agents.core.weights import Weights
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.training.log import load_state, save_state
from chicken_agents.training.run import Run
from trained import finish

SAMPLES = paths.SAMPLES


@pytest.mark.parametrize(("name", "least"), [("dice", 0.85), ("chickenfoot", 0.8), ("policy", 0.7)])
def test_stored_weights_still_play_well(name, least):
    """They would not, if the meaning of a network's inputs had moved. The largest is stored as half floats."""
    path = SAMPLES / f"weights-v1-{name}.safetensors"
    match = play_match(Weights.load(path).spec, [path, "random"], 400, luck=False)
    assert match.agents[0].interval[0] > least


def test_stored_weights_keep_their_temperature():
    assert Weights.load(SAMPLES / "run-selfplay-v1/checkpoints/step-000000000128.safetensors").temperature == 1


@pytest.mark.parametrize("name", ["run-v1", "run-selfplay-v1"])
@pytest.mark.parametrize("same_layout", [True, False])
def test_a_stored_run_resumes_even_if_games_are_now_laid_out_otherwise(tmp_path, no_curves, name, same_layout):
    run = Run.open(shutil.copytree(SAMPLES / name, tmp_path / "run"))
    log, arrays, notes = load_state(run.folder)
    if not same_layout:
        notes["learner"]["layout"], arrays["games.states"] = "another", arrays["games.states"][:7]
        save_state(run.folder, log, arrays, notes)
    assert 0 < log.steps < finish("--resume", run.folder)["steps"] == run.settings.steps
    assert load_state(run.folder)[0].checkpoints[:2] == log.checkpoints
    assert json.loads((run.folder / "results.json").read_text())["finished"]
