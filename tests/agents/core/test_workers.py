import multiprocessing
import socket
import threading
from types import SimpleNamespace

import pytest

from chicken_agents.core.workers import local
from chicken_agents.core.workers.cluster import check_address
from chicken_agents.core.workers.pool import WorkerLost, open_pool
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


def test_an_agent_that_cannot_travel_is_refused_by_name():
    agent = SimpleNamespace(act=load_agent("novice", SMALL).act, name="locked", lock=threading.Lock())
    with pytest.raises(BadInput, match="locked cannot be sent to workers"):
        play_match(SMALL, [agent, "novice"], 100, workers=2)


def test_an_address_where_nothing_listens_is_refused_at_once():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(BadInput, match="No Ray cluster answers"):
            check_address(f"127.0.0.1:{held.getsockname()[1]}")
