import multiprocessing
import pickle
import socket
import sys
import threading
from multiprocessing.connection import wait
from types import SimpleNamespace

import pytest

from chicken_agents.core.workers import local
from chicken_agents.core.workers.cluster import RayPool, check_address
from chicken_agents.core.workers.pool import WorkerLost, open_pool
from chicken_agents.core.workers.private_cluster import private_cluster
from chicken_agents.evaluation.matches.match import play_match
from chicken_envs import BadInput, load_agent
from judged import SMALL
from odd_agents import square


def test_a_pool_outlives_its_workers_and_reports_errors(tmp_path, monkeypatch):
    (fuse := tmp_path / "fuse").touch()
    with open_pool(2) as pool:
        jobs = [1, 2, fuse, 3, 4]
        assert list(pool.run_in_order(square, jobs)) == list(zip(jobs, [1, 4, "survived", 9, 16], strict=True))
        with pytest.raises(TypeError, match="multiply") as caught:
            list(pool.run(square, ["text"]))
        assert "odd_agents.py" in caught.value.__notes__[0]
        monkeypatch.setattr(local, "TRIES", 1)
        assert list(pool.run(square, ["kill"], lambda job: "lost")) == [("kill", "lost")]
        with pytest.raises(WorkerLost):
            list(pool.run(square, ["kill"]))
    assert not fuse.exists() and not [each for each in multiprocessing.active_children() if "chicken" in each.name]


def test_a_killed_worker_changes_no_result_and_no_record(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSE", str(fuse := tmp_path / "fuse"))
    agents = ["odd_agents:mortal", load_agent("heuristic", SMALL)]
    alone = play_match(SMALL, agents, 100, luck=True, record=tmp_path / "alone.jsonl")
    fuse.touch()
    shared = play_match(SMALL, agents, 100, luck=True, record=tmp_path / "shared.jsonl", workers=2)
    assert not fuse.exists() and shared.to_dict() == alone.to_dict()
    assert (tmp_path / "shared.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


def test_more_workers_are_watched_than_windows_can_wait_on(monkeypatch):
    def wait_as_windows(handles, timeout=None):
        if len(handles) > 63:
            raise ValueError("need at most 63 handles")
        return wait(handles, timeout)

    monkeypatch.setattr(local, "wait", wait_as_windows)
    lines, lives = ([multiprocessing.Pipe() for _ in range(40)] for _ in range(2))
    workers = [
        SimpleNamespace(line=line, process=SimpleNamespace(sentinel=life))
        for (line, _), (life, _) in zip(lines, lives, strict=True)
    ]
    lines[39][1].send("an answer")
    assert local._first_ready(workers) is workers[39]
    lives[3][1].close()
    assert local._first_ready(workers) is workers[3]


class LocalRayletDiedError(Exception):
    pass


@pytest.fixture
def public_ray(monkeypatch):
    """A stand-in for a connected Ray that has no private names, and whose node dies under the job "kill"."""

    def get(message):
        function, job = pickle.loads(message)
        if job == "kill":
            raise LocalRayletDiedError
        return pickle.dumps(function(job))

    errors = SimpleNamespace(RayTaskError=ChildProcessError, LocalRayletDiedError=LocalRayletDiedError)
    ray = SimpleNamespace(__version__="99", __spec__=pytest.__spec__, exceptions=errors, is_initialized=lambda: True)
    ray.remote = lambda **_: lambda function: SimpleNamespace(remote=bytes)
    ray.wait, ray.get = lambda running: (running[:1], running[1:]), get
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)


def test_a_users_own_cluster_needs_no_private_name_and_a_dead_raylet_is_a_lost_worker(public_ray):
    assert dict(RayPool("auto", 2).run(square, [3, "kill"], lambda job: "lost")) == {3: 9, "kill": "lost"}


def test_a_ray_with_other_private_names_starts_nothing_and_says_what_to_do(public_ray):
    with pytest.raises(BadInput, match=r"cannot start Ray 99 .*`ray start`"), private_cluster([1]):
        pass


def test_an_agent_that_cannot_travel_is_refused_by_name():
    agent = SimpleNamespace(act=load_agent("novice", SMALL).act, name="locked", lock=threading.Lock())
    with pytest.raises(BadInput, match="locked cannot be sent to workers"):
        play_match(SMALL, [agent, "novice"], 100, workers=2)


def test_an_address_where_nothing_listens_is_refused_at_once():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(BadInput, match="No Ray cluster answers"):
            check_address(f"127.0.0.1:{held.getsockname()[1]}")
