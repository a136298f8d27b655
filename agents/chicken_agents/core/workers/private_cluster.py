"""A Ray cluster on loopback that contacts nothing outside this machine.

Ray's own start-up cannot promise that. Even with the dashboard and usage statistics turned off, a head node runs the
dashboard's process, which asks three clouds' metadata addresses where it is. So nodes are started here, without it.
"""

import os
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from chicken_agents.core.workers.environment import environment
from chicken_envs import BadInput

LOOPBACK = "127.0.0.1"
OBJECT_STORE = 256 << 20
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this makes Ray take loopback as its address, where it would ask for the route to a public server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def quiet_ray() -> Iterator[Any]:
    """The `ray` module, with its outside look-ups off for this process and those that it starts."""
    import ray

    constants = ray._private.ray_constants
    before, constants.ENABLE_RAY_CLUSTER = constants.ENABLE_RAY_CLUSTER, False  # it is read as Ray is imported
    try:
        with environment(QUIET):
            yield ray
    finally:
        constants.ENABLE_RAY_CLUSTER = before


def _without_dashboard(ray: Any) -> Any:
    if not hasattr(ray._private.node.Node, "start_api_server"):
        raise BadInput(
            f"Ray {ray.__version__} cannot be started from here without its dashboard. "
            "Start a cluster with `ray start`, and give its address."
        )

    class QuietNode(ray._private.node.Node):
        def start_api_server(self, **settings: Any) -> None:
            """Starts no dashboard process."""

    return QuietNode


def _stop(node: Any, psutil: Any) -> None:
    """Ray's own call leaves a node's agents behind, for a minute of trying to report that it has gone."""
    helpers = []
    for _, process in node.live_processes():
        with suppress(psutil.Error):
            helpers += psutil.Process(process.pid).children(recursive=True)
    node.kill_all_processes(check_alive=False, allow_graceful=False, wait=True)
    for helper in helpers:
        with suppress(psutil.Error):
            helper.kill()


@contextmanager
def private_cluster(cores: Sequence[int]) -> Iterator[list[Any]]:
    """Starts one node for each count of cores. Yields the nodes; the first is the head, and has `gcs_address`.

    Only this process and its children have the token that lets them in.
    """
    nodes: list[Any] = []
    with ExitStack() as stack:
        ray = stack.enter_context(quiet_ray())
        from ray._private.authentication_test_utils import reset_auth_token_state

        node = _without_dashboard(ray)
        stack.callback(reset_auth_token_state)
        stack.enter_context(environment({"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}))
        reset_auth_token_state()
        short = "/tmp" if os.name == "posix" else None  # sockets go there, and their paths have a limit
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ray-", dir=short, ignore_cleanup_errors=True))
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
            )
            nodes.append(node(settings, head=not nodes, shutdown_at_exit=False))
            stack.callback(_stop, nodes[-1], ray._private.node.psutil)
        yield nodes
