"""What the tests of training share."""

import json
import os
import signal
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from chicken_envs import game_spec, load_agent

RULES = {"dice": {"target": 1000, "opening": 0}, "chickenfoot": {"rounds": 2}}
SPECS = {game: game_spec(game, **rules) for game, rules in RULES.items()}
ALGOS = ("value", "ppo", "selfplay-ppo")
# Five to ten iterations each.
STEPS = {(algo, game): 256 for algo in ALGOS for game in RULES} | {
    ("value", "dice"): 1000,
    ("value", "chickenfoot"): 1600,
}


def flags(**settings):
    return [word for name, value in settings.items() for word in (f"--{name.replace('_', '-')}", str(value))]


def game_words(game, **rules):
    return [game, *(word for name, value in (RULES[game] | rules).items() for word in ("--rule", f"{name}={value}"))]


def tiny_settings(game="dice", algo="value", **settings):
    """Those of a run that takes a fraction of a second."""
    small = {"algo": algo, "steps": STEPS[algo, game], "games": 4, "hidden": 16, "batch": 32, "threads": 1}
    return small | {"checkpoints": 2, "test_games": 2} | ({} if algo == "value" else {"rollout": 8}) | settings


def tiny(out, game="dice", algo="value", players=2, **settings):
    return [*game_words(game, players=players), *flags(out=out, **tiny_settings(game, algo, **settings))]


def train(*words):
    """Runs train.py in this process."""
    from chicken_agents.apps.cli.train import main

    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as errors:
        status = main([str(word) for word in words])
    return SimpleNamespace(status=status, out=out.getvalue(), errors=errors.getvalue())


def finish(*words):
    done = train(*words, "--json")
    assert done.status == 0, done.errors
    return json.loads(done.out)


def refusal(*words):
    done = train(*words)
    assert (done.status, done.out) == (2, "")
    assert len(done.errors.splitlines()) <= 2
    return done.errors


def contents(folder, pattern="*"):
    files = (path for path in Path(folder).rglob(pattern) if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def outcome(folder):
    """All that a run leaves which no clock has touched: its files' names, its weights, and its metrics."""
    files = contents(folder)
    rows = [line.split(",") for line in files["metrics.csv"].decode().splitlines()]
    weights = {name: data for name, data in files.items() if name.endswith(".safetensors") and "state" not in name}
    return sorted(files), weights, [[row[0], *row[2:]] for row in rows], json.loads(files["results.json"])["against"]


@contextmanager
def ctrl_c_in_iterations(iterations, presses=1):
    from chicken_agents.training.league import League

    def record(league, results, record=League.record):
        record(league, results)
        if next(counter) in iterations:
            for _ in range(presses):
                signal.raise_signal(signal.SIGINT)

    counter = iter(range(10**9))
    with patch.object(League, "record", record):
        yield


class Historian:
    """Its move depends on the whole history, and on nothing that it keeps."""

    has_memory = False

    def __init__(self, spec, seed):
        pass

    def act(self, observations, masks, keys=None, context=None):
        places = context.histories.sum(axis=1) % masks.sum(axis=1)
        return (masks.cumsum(axis=1) > places[:, None]).argmax(axis=1)


def assassin(spec, seed):
    """Plays as `novice`, but kills its process once the file that VICTIM names exists."""
    novice = load_agent("novice", spec)

    def act(observations, masks, keys=None):
        if os.path.exists(os.environ.get("VICTIM", "")):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return novice.act(observations, masks, keys)

    return SimpleNamespace(act=act)
