"""A Ray cluster on loopback that contacts nothing outside this machine.

Ray's own start-up cannot promise that. Even with the dashboard and usage statistics turned off, a head node runs the
dashboard's process, which asks three clouds' metadata addresses where it is. So nodes are started here, without it.
"""

import os
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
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
    """The `ray` module, with its outside look-ups off. Ray reads these variables as it is first imported."""
    with environment(QUIET):
        import ray

        yield ray


def _internals(ray: Any) -> SimpleNamespace:
    """Every private name of Ray's that is needed, found before anything starts."""
    try:
        private, raylet = ray._private, ray._raylet
        _ = private.node.Node.start_api_server, private.ray_constants.ENABLE_RAY_CLUSTER
        read_settings, tokens = raylet.Config.initialize, raylet.AuthenticationTokenLoader.instance
        found = SimpleNamespace(
            constants=private.ray_constants, Parameters=private.parameter.RayParams, psutil=private.node.psutil
        )
    except AttributeError as error:
        raise BadInput(
            f"--ray local cannot start Ray {ray.__version__} without its dashboard ({error}). "
            "Start a cluster with `ray start`, and give its address."
        ) from None

    class QuietNode(ray._private.node.Node):
        def start_api_server(self, **settings: Any) -> None:
            """Starts no dashboard process."""

    def read_token_again() -> None:
        read_settings("")  # first, or a thread of Ray's may look for a token that has gone
        tokens().reset_cache()

    found.Node, found.read_token_again = QuietNode, read_token_again
    return found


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
        ray = _internals(stack.enter_context(quiet_ray()))
        stack.callback(setattr, ray.constants, "ENABLE_RAY_CLUSTER", ray.constants.ENABLE_RAY_CLUSTER)
        ray.constants.ENABLE_RAY_CLUSTER = False  # in case Ray was imported before `quiet_ray`
        stack.callback(ray.read_token_again)
        stack.enter_context(environment({"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}))
        ray.read_token_again()
        short = "/tmp" if os.name == "posix" else None  # sockets go there, and their paths have a limit
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ray-", dir=short, ignore_cleanup_errors=True))
        for count in cores:
            settings = ray.Parameters(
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
            nodes.append(ray.Node(settings, head=not nodes, shutdown_at_exit=False))
            stack.callback(_stop, nodes[-1], ray.psutil)
        yield nodes
