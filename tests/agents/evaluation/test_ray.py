"""A real two-node Ray cluster. It runs only in a network namespace that has nothing but loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import paths

HERE = Path(__file__).parent
NAMESPACE = ["unshare", "--map-root-user", "--net"]


@pytest.fixture
def found(tmp_path):
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no network namespace")
    settings = os.environ | {"PYTHONPATH": str(paths.TESTS), "FUSE": str(tmp_path / "fuse")}
    command = [*NAMESPACE, sys.executable, HERE / "on_two_nodes.py"]
    done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True, timeout=500)
    assert done.returncode == 0, done.stderr[-5000:]
    return json.loads((tmp_path / "found.json").read_text())


def test_two_nodes_give_the_results_of_one_process(found):
    """One test, so that the cluster starts once however the tests are shared out."""
    assert found["nodes that worked"] == 2
    assert found["head's processes"] == ["gcs_server", "raylet"]  # no dashboard, which would ask the clouds
    assert set() < set(found["listening on"]) <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert found["a worker was killed"]
    for work in ("match", "tournament with its files gone", "match with a node killed", "agent with memory"):
        alone, on_ray = found[work]
        assert on_ray == alone, work
    assert found["agent with memory"][1]["games"] == 24
    assert [seed["finished"] for seed in found["training"]["seeds"]] == [True, True]
    assert found["left running"] == []
