"""Nothing is lost: however a run is stopped, it ends as one that never was."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import paths
from chicken_agents.core.weights import Weights
from chicken_agents.training.log import load_state
from trained import ALGOS, contents, ctrl_c_in_iterations, finish, outcome, refusal, tiny, train

TESTS = paths.TESTS
pytestmark = pytest.mark.usefixtures("no_curves")


def iterations_saved(folder):
    return load_state(folder)[0].iterations


@pytest.mark.parametrize("algo", ALGOS)
@pytest.mark.parametrize(
    ("game", "players", "opponent"), [("dice", 2, "self"), ("dice", 3, "league"), ("chickenfoot", 2, "league")]
)
def test_ctrl_c_after_every_iteration_changes_nothing(tmp_path, algo, game, players, opponent):
    settings = {"game": game, "algo": algo, "players": players, "opponent": opponent, "checkpoints": 3}
    finish(*tiny(tmp_path / "whole", **settings))
    words, stops = tiny(tmp_path / "in parts", **settings), 0
    with ctrl_c_in_iterations(range(1000)):
        while (done := train(*words)).status:
            assert (done.status, done.out, iterations_saved(tmp_path / "in parts")) == (130, "", stops := stops + 1)
            command = shlex.split(done.errors.partition("Saved. Go on with: ")[2], posix=os.name == "posix")
            words = [word.strip('"') for word in command[command.index("--resume") :]]
    assert stops > 3
    assert outcome(tmp_path / "in parts") == outcome(tmp_path / "whole")
    notes = [load_state(tmp_path / name)[2] for name in ("in parts", "whole")]
    assert notes[0] == notes[1]


@pytest.mark.parametrize("algo", ALGOS)
def test_an_opponent_that_reads_histories_and_keeps_nothing_resumes_exactly(tmp_path, algo):
    settings = {"game": "chickenfoot", "algo": algo, "opponent": "trained:Historian"}
    finish(*tiny(tmp_path / "whole", **settings))
    words, stops = tiny(tmp_path / "in parts", **settings), 0
    with ctrl_c_in_iterations(range(1000)):
        while train(*words).status == 130:
            words, stops = ["--resume", tmp_path / "in parts"], stops + 1
    assert stops > 3 and outcome(tmp_path / "in parts") == outcome(tmp_path / "whole")


@pytest.mark.parametrize("algo", ALGOS)
def test_another_seed_gives_other_weights(tmp_path, algo):
    for seed in (0, 1):
        finish(*tiny(tmp_path / str(seed), algo=algo, seed=seed))
    one, other = (Weights.load(tmp_path / seed / "latest.safetensors").layers[0][0] for seed in "01")
    assert (one != other).any()


def test_a_second_ctrl_c_stops_at_once(tmp_path):
    finish(*tiny(tmp_path / "whole"))
    with ctrl_c_in_iterations([5], presses=2):
        done = train(*tiny(tmp_path / "cut"))
    assert (done.status, "from the last save with" in done.errors) == (130, True)
    assert iterations_saved(tmp_path / "cut") < 6
    finish("--resume", tmp_path / "cut")
    assert outcome(tmp_path / "cut") == outcome(tmp_path / "whole")


def test_a_run_killed_in_the_middle_of_any_write_resumes(tmp_path, monkeypatch):
    """A kill leaves the folder as it is at that moment. So it is copied at every write, with the draft cut short."""
    folder, copies, replace = tmp_path / "run", [], os.replace

    def copy_first(draft, target):
        if folder in Path(target).parents:
            copies.append(shutil.copytree(folder, tmp_path / f"killed-{len(copies)}"))
            os.truncate(copies[-1] / Path(draft).relative_to(folder), 10)
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_first)
        finish(*tiny(folder, algo="ppo", opponent="league", steps=64))
    assert len(copies) > 15
    finish(*tiny(copies[0], algo="ppo", opponent="league", steps=64))  # it died before there was a run to resume
    for copy in copies:
        finish("--resume", copy)
        assert outcome(copy) == outcome(folder), copy


def test_kill_9(tmp_path):
    settings = {"opponent": "trained:assassin", "checkpoints": 3}
    victim = {"VICTIM": str(tmp_path / "killed" / "best.safetensors")}
    paths = {"PYTHONPATH": os.pathsep.join([str(TESTS), os.environ.get("PYTHONPATH", "")])}
    command = [sys.executable, TESTS.parent / "train.py", *tiny(tmp_path / "killed", **settings)]
    done = subprocess.run(command, env=os.environ | victim | paths, capture_output=True, text=True)
    assert done.returncode not in (0, 1, 2, 130), done.stderr
    assert iterations_saved(tmp_path / "killed") > 0
    Weights.load(tmp_path / "killed" / "best.safetensors")
    finish("--resume", tmp_path / "killed")
    finish(*tiny(tmp_path / "whole", **settings))
    assert outcome(tmp_path / "killed") == outcome(tmp_path / "whole")


@pytest.mark.parametrize("room", range(6))
def test_a_full_disk_is_named_and_loses_nothing(tmp_path, monkeypatch, room):
    """The disk fills up after `room` more files."""
    with ctrl_c_in_iterations([1]):
        train(*tiny(folder := tmp_path / "run", algo="ppo", steps=128))
    finish("--resume", whole := shutil.copytree(folder, tmp_path / "whole"))
    writes = iter(range(room))

    def fsync(descriptor):
        if next(writes, None) is None:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        message = refusal("--resume", folder)
    assert "No space left on device" in message
    assert "--resume" in message
    assert not contents(folder, "*.tmp")
    assert iterations_saved(folder) >= 2
    finish("--resume", folder)
    assert outcome(folder) == outcome(whole)


def test_resuming_a_finished_run_only_reports_it(tmp_path, finished):
    copy = shutil.copytree(finished, tmp_path / "moved")
    assert finish("--resume", copy)["against"] == json.loads((finished / "results.json").read_text())["against"]
    assert contents(copy) == contents(finished)


def test_a_run_counted_in_minutes_goes_on_with_the_time_that_is_left(tmp_path, monkeypatch):
    ticks = iter(range(1, 10**9))
    monkeypatch.setattr("chicken_agents.training.trainer.time", type("Clock", (), {"monotonic": lambda: next(ticks)}))
    words = tiny(tmp_path)
    place = words.index("--steps")
    with ctrl_c_in_iterations([3]):
        train(*words[:place], "--minutes", 0.15, *words[place + 2 :])
    assert load_state(tmp_path)[0].seconds == 3  # a second an iteration, but for the first
    assert 9 <= finish("--resume", tmp_path)["seconds"] < 10
    assert iterations_saved(tmp_path) == 11


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("state.safetensors", lambda data: data[: len(data) // 2], "state.safetensors is damaged"),
        ("state.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        ("run.json", lambda data: data[:50], "run.json is damaged"),
        ("run.json", lambda data: data.replace(b'"version": 1', b'"version": 2'), "Upgrade"),
        ("run.json", lambda data: data.replace(b'"games": 4', b'"games": 8'), "does not fit the settings"),
    ],
)
def test_a_damaged_run_is_refused_and_left_alone(tmp_path, finished, name, damage, words):
    copy = shutil.copytree(finished, tmp_path / "run")
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    before = contents(copy)
    assert words in refusal("--resume", copy)
    assert contents(copy) == before


@pytest.mark.parametrize("seeds", [1, 2])
def test_a_run_without_its_state_is_refused_and_goes_on_from_its_weights(tmp_path, seeds):
    several = {"seeds": 2, "workers": 1} if seeds > 1 else {}
    finish(*tiny(folder := tmp_path / "run", **several))
    next(folder.rglob("state.safetensors")).unlink()
    before, done = contents(folder), train("--resume", folder)
    assert (done.status, contents(folder)) == (2, before)
    finish(*tiny(tmp_path / "next", start_from=done.errors.partition("--start-from ")[2].strip()))


@pytest.mark.parametrize("stopped_in", [0, 5])
def test_an_older_state_that_was_put_back_deletes_no_later_work(tmp_path, stopped_in):
    with ctrl_c_in_iterations([stopped_in]):
        train(*tiny(tmp_path, algo="ppo"))
    older = (state := tmp_path / "state.safetensors").read_bytes()
    finish("--resume", tmp_path)
    state.write_bytes(older)
    before = contents(tmp_path)
    assert "Nothing was changed" in refusal("--resume", tmp_path)
    assert contents(tmp_path) == before


def test_resuming_leaves_the_users_own_files(tmp_path):
    with ctrl_c_in_iterations([1]):
        train(*tiny(tmp_path))
    mine = dict.fromkeys((".notes.tmp", "checkpoints/step-favourite.safetensors", "tensorboard/notes"), b"mine")
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    finish("--resume", tmp_path)
    assert mine.items() < contents(tmp_path).items()


def test_a_file_that_is_open_elsewhere_does_not_end_training(tmp_path, monkeypatch):
    """Windows refuses to replace such a file."""

    def replace(draft, target, replace=os.replace):
        if Path(target).name in ("metrics.csv", "best.safetensors"):
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    with monkeypatch.context() as patch, warnings.catch_warnings(action="default"):
        patch.setattr(os, "replace", replace)
        done = train(*tiny(tmp_path / "open"))
    assert (done.status, "metrics.csv is out of date" in done.errors) == (0, True)
    finish("--resume", tmp_path / "open")
    finish(*tiny(tmp_path / "whole"))
    assert outcome(tmp_path / "open") == outcome(tmp_path / "whole")
