"""A Ray cluster on loopback that contacts nothing outside this machine.

Ray's own start-up cannot promise that. Even with the dashboard and usage statistics turned off, a head node runs the
dashboard's process, which asks three clouds' metadata addresses where it is. So nodes are started here, without it.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

LOOPBACK = "127.0.0.1"
OBJECT_STORE = 256 << 20
_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this makes Ray take loopback as its address, where it would ask for the route to a public server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


def quiet_ray() -> Any:
    """The `ray` module, imported with its outside look-ups off for this process and those that it starts."""
    os.environ.update(_SETTINGS)
    import ray

    ray._private.ray_constants.ENABLE_RAY_CLUSTER = False  # in case it had been imported already
    return ray


@contextmanager
def private_cluster(cores: Sequence[int]) -> Iterator[list[Any]]:
    """Starts one node for each count of cores. Yields the nodes; the first is the head, and has `gcs_address`."""
    ray = quiet_ray()

    class QuietNode(ray._private.node.Node):  # type: ignore[name-defined]
        def start_api_server(self, **settings: Any) -> None:
            """Starts no dashboard process."""

    nodes: list[Any] = []
    with ExitStack() as stack:
        folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp" if os.name == "posix" else None)  # socket paths are short
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        for count in cores:
            settings = ray._private.parameter.RayParams(
                gcs_address=nodes[0].gcs_address if nodes else None,
                node_ip_address=LOOPBACK,
                num_cpus=count,
                num_gpus=0,
                resources={"TPU": 0},  # finding one makes Ray ask the cloud about it
                object_store_memory=OBJECT_STORE,
                temp_dir=folder,
                include_dashboard=False,
                include_log_monitor=False,
                no_monitor=True,
                dashboard_agent_listen_port=0,
                min_worker_port=0,
                max_worker_port=0,
            )
            nodes.append(QuietNode(settings, head=not nodes, shutdown_at_exit=False, ray_init_cluster=True))
            stack.callback(nodes[-1].kill_all_processes, check_alive=False, allow_graceful=False, wait=True)
        yield nodes
