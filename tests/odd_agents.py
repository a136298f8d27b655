"""Users' agents, good and bad, and jobs for workers. They are here so that other processes can import them."""

import os
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.games.networks import shape_of
from chicken_envs import load_agent

STEAL = 2


def agent(choose):
    return SimpleNamespace(act=lambda observations, masks, keys=None: choose(observations, masks, keys))


def own_luck(spec, seed):
    generator = np.random.default_rng(seed)
    return agent(lambda observations, masks, keys: (generator.random(masks.shape) * masks).argmax(1))


def never_banks(spec, seed):
    return agent(lambda observations, masks, keys: masks.argmax(1))


def always_steals(spec, seed):
    return agent(lambda observations, masks, keys: np.full(len(masks), STEAL))


def fears_offers(spec, seed):
    novice = load_agent("novice", spec)

    def choose(observations, masks, keys):
        if masks[:, STEAL].any():
            raise KeyError("an offer")
        return novice.act(observations, masks, keys)

    return agent(choose)


def gives_floats(spec, seed):
    return agent(lambda observations, masks, keys: masks.argmax(1) * 1.0)


def exits(spec, seed):
    def choose(observations, masks, keys):
        raise SystemExit(3)

    return agent(choose)


def talks(spec, seed):
    print("hello")
    return load_agent("novice", spec)


def broken(spec, seed):
    raise RuntimeError("no model")


def die():
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


def die_once(fuse):
    """Kills the one process that finds the file `fuse` and removes it."""
    try:
        Path(fuse).unlink()
    except FileNotFoundError:
        return
    die()


def mortal(spec, seed):
    """Plays as `own_luck`. While the file that FUSE names exists, it kills its process in mid-game."""
    inner, calls = own_luck(spec, seed), iter(range(10**9))

    def choose(observations, masks, keys):
        if next(calls) == 3:
            die_once(os.environ["FUSE"])
        return inner.act(observations, masks, keys)

    return agent(choose)


def save_weights(spec, path, seed=0):
    """An untrained policy."""
    inputs, outputs = shape_of(spec, "policy")
    layer = np.random.default_rng(seed).normal(size=(inputs, outputs)).astype(np.float32), np.zeros(outputs, np.float32)
    layer[1][spec.parse_action("bank")] = 50  # so that its games end
    Weights(spec, "policy", [layer]).save(path)
    return path


def square(job):
    if job == "kill":
        die()
    if isinstance(job, Path):
        die_once(job)
        return "survived"
    return job * job


def meet_another_node(folder):
    """This Ray node's id, once a second node has signed in."""
    import ray

    node, deadline = ray.get_runtime_context().get_node_id(), time.monotonic() + 120
    (folder / node).touch()
    while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
        time.sleep(0.05)
    return node
