"""The part of test_ray.py that runs inside the network namespace. It writes what it saw to found.json."""

import fcntl
import io
import json
import os
import shutil
import socket
import struct
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

from ray._private.node import psutil  # Ray brings its own

from chicken_agents.apps.cli import train
from chicken_agents.core.workers.pool import open_pool
from chicken_agents.core.workers.private_cluster import private_cluster
from chicken_agents.evaluation.matches.chunks import Chunk, play_chunk
from chicken_agents.evaluation.matches.entrants import enter
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.evaluation.tournaments.tournament import play_tournament
from judged import SMALL
from odd_agents import meet_another_node, save_weights

SET_FLAGS, UP = 0x8914, 1
TRAINING = "dice --rule target=1000 --rule opening=0 --steps 3000 --games 8 --hidden 16 --checkpoints 1 --test-games 2"
OWN_MODULE = "from odd_agents import own_luck as factory\n"


def bring_up_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Ray is started only where there is no other network"
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))


def match_with_a_worker_killed(address):
    agents = ["odd_agents:mortal", "heuristic"]
    alone = play_match(SMALL, agents, 100, luck=False)
    Path(os.environ["FUSE"]).touch()
    return alone.to_dict(), play_match(SMALL, agents, 100, luck=False, ray=address).to_dict()


def tournament_with_its_files_gone(address):
    weights = save_weights(SMALL, Path("mine", "policy.safetensors"))
    Path("mine", "my_module.py").write_text(OWN_MODULE)
    sys.path.append("mine")
    entrants = [enter(name, SMALL) for name in (weights, "my_module:factory", "novice")]
    alone = play_tournament(SMALL, entrants, 30)
    shutil.rmtree("mine")
    return alone.to_dict(), play_tournament(SMALL, entrants, 30, ray=address).to_dict()


def agent_with_memory(address):
    agents = ["remembering:Remembering", "novice"]
    return [play_tournament(SMALL, agents, 24, ray=ray).to_dict() for ray in (None, address)]


def match_with_a_node_killed(pool, node):
    match = Chunk(SMALL, (enter("random", SMALL), enter("novice", SMALL)), 0, 0, 6000)
    on_ray = []
    for _, finished in pool.run_in_order(play_chunk, match.packed().split()):
        if not on_ray:
            node.kill_raylet()
        on_ray += finished.played.scores.tolist()
    return play_chunk(match).played.scores.tolist(), on_ray


def training(address):
    with redirect_stdout(io.StringIO()) as out:
        assert train.main([*TRAINING.split(), "--seeds", "2", "--ray", address, "--out", "run", "--json"]) == 0
    return json.loads(out.getvalue())


def main():
    bring_up_loopback()
    found = {}
    with private_cluster([1, 1]) as nodes, open_pool(ray=(address := nodes[0].gcs_address)) as pool:
        (meeting := Path("meeting").resolve()).mkdir()
        found["nodes that worked"] = len({node for _, node in pool.run(meet_another_node, [meeting] * 2)})
        started = psutil.Process().children(recursive=True)
        found["head's processes"] = sorted(nodes[0].all_processes)
        found["listening on"] = [each.laddr.ip for each in psutil.net_connections() if each.status == "LISTEN"]
        found["match"] = match_with_a_worker_killed(address)
        found["a worker was killed"] = not Path(os.environ["FUSE"]).exists()
        found["tournament with its files gone"] = tournament_with_its_files_gone(address)
        found["agent with memory"] = agent_with_memory(address)
        found["training"] = training(address)
        found["match with a node killed"] = match_with_a_node_killed(pool, nodes[1])
    deadline = time.monotonic() + 20
    while (left := [each.pid for each in started if is_alive(each)]) and time.monotonic() < deadline:
        time.sleep(0.1)
    Path("found.json").write_text(json.dumps(found | {"left running": left}))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


if __name__ == "__main__":
    main()
