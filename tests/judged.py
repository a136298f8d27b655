"""What the tests of solving, grading and coaching share."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from types import SimpleNamespace

from chicken_agents.apps.cli.evaluate import main
from chicken_envs import Table, game_spec, load_agent

SMALL = game_spec("dice", target=2000, opening=500)
SMALL_RULES = ("--rule", "target=2000", "--rule", "opening=500")


def evaluate(*words):
    """Runs evaluate.py in this process."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as errors:
        status = main([str(word) for word in words])
    return SimpleNamespace(status=status, out=out.getvalue(), errors=errors.getvalue())


def as_json(*words):
    done = evaluate(*words, "--json")
    assert done.status == 0, done.errors
    return json.loads(done.out)


def refusal(*words):
    done = evaluate(*words)
    assert (done.status, done.out) == (2, "")
    assert len(done.errors.splitlines()) <= 2
    return done.errors


def played(spec, *names, seed=0, number=0):
    """The record of a game between these agents."""
    table, agents = Table(spec, seed, number), [load_agent(name, spec) for name in names]
    while not table.over:
        table.play(table.ask(agents[table.to_move]))
    return table.record(names)
