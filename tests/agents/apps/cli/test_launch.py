"""What all commands share, tried in processes of their own where that matters."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

import paths
from chicken_agents.apps.cli.train import main as train
from judged import refusal

INTERRUPTS_AN_IMPORT = """
import signal, sys

class Interrupter:
    def find_spec(self, name, *rest):
        if name == "numpy":
            signal.raise_signal(signal.SIGINT)

sys.meta_path.insert(0, Interrupter())
"""

NOISY_AGENT = """
import atexit, os, subprocess, sys

import numba

class Noisy:
    def __init__(self, spec, seed):
        subprocess.run([sys.executable, "-S", "-c", "print('from a child')"])
        os.write(1, b"from below Python")
        sys.__stdout__.write("from the first stdout")
        atexit.register(print, "from the exit")
        for module in ("mine", "chicken_envs.one", "chicken_envs.another"):
            kernel = lambda: 0
            kernel.__module__ = module
            print("before", module)
            numba.njit(kernel)()

    def act(self, observations, masks, keys=None):
        return masks.argmax(axis=1)
"""


@pytest.mark.parametrize("name", ["train", "evaluate"])
def test_ctrl_c_during_imports_is_status_130(name):
    target = tomllib.loads((paths.ROOT / "pyproject.toml").read_text())["project"]["scripts"][f"chicken-{name}"]
    as_script = f"import runpy; runpy.run_path({str(paths.ROOT / f'{name}.py')!r}, run_name='__main__')"
    as_installed = f"import pkgutil; sys.exit(pkgutil.resolve_name({target!r})())"
    for start in (as_script, as_installed):
        done = subprocess.run([sys.executable, "-c", INTERRUPTS_AN_IMPORT + start], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (130, "Stopped.\n")


def test_stdout_holds_only_json_and_compiling_is_told_once(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY_AGENT)
    words = "match", "dice", "noisy:Noisy", "novice", "--games", "2", "--workers", "1", "--json"
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(
        [sys.executable, paths.ROOT / "evaluate.py", *words], capture_output=True, text=True, cwd=tmp_path, env=buffered
    )
    assert json.loads(done.stdout)["games"] == 2, done.stderr
    assert all(f"from {where}" in done.stderr for where in ("a child", "below Python", "the first stdout", "the exit"))
    assert done.stderr.count("Compiling") == 1
    assert "before mine\nbefore chicken_envs.one\n" in done.stderr


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("match dice novice novice --game=5", "Did you mean '--games'?"),
        ("match dice novice novice -seed 5", "Did you mean '--seed'?"),
        ("match dice novice novice --rec games.jsonl", "Did you mean '--record'?"),
        ("match dice novice novice --targt 500", "--rule target=VALUE."),
        ("match chickenfoot novice novice --max-pip 9", "--rule max_pip=VALUE."),
        ("match dice novice novice --max-pip 9", "--help."),
        ("advise chickenfoot --hnd 6-6", "Did you mean '--hand'?"),
        ("advise dice --hnd 6-6", "--help."),
        ("review games.jsonl --target 500", "--help."),
        ("review games.jsonl more.jsonl", "--help."),
    ],
)
def test_only_what_would_work_is_suggested(words, cure):
    assert refusal(*words.split()).endswith(f"{cure}\n")


def test_initials_suggest_the_flag_that_they_stand_for(capsys):
    assert train(["dice", "--lr", "1"]) == 2
    assert "Did you mean '--learning-rate'?" in capsys.readouterr().err
