"""Workers on a Ray cluster. A job carries all that it needs, so they share no disk."""

import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

import chicken_envs
from chicken_agents.core.workers.pool import TRIES, Job, Pool, Result, WorkerLost
from chicken_agents.core.workers.private_cluster import private_cluster, quiet_ray
from chicken_envs import BadInput
from chicken_envs.errors import quoted, require
from chicken_envs.threads import cores

PATIENCE = 5  # seconds for an address to answer; Ray itself would try for minutes
_DEATHS = "WorkerCrashedError", "NodeDiedError", "LocalRayletDiedError", "OutOfMemoryError", "ObjectLostError"


def check_address(address: str) -> None:
    """Refuses an address that is malformed, or where nothing listens."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.scheme not in ("", "ray") or not parts.hostname or not parts.port:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), PATIENCE).close()
    except ValueError:
        raise BadInput(f"A Ray address is HOST:PORT, ray://HOST:PORT, auto or local, not {quoted(address)}.") from None
    except OSError as error:
        raise BadInput(
            f"No Ray cluster answers at {quoted(address)} ({error.strerror or error}). Start it, or use --ray local."
        ) from None


def _task(version: str) -> Callable[[bytes], bytes]:
    def run_job(message: bytes) -> bytes:
        """Travels by value, so it runs even where the package is missing. Bytes keep Ray from freezing arrays."""
        from chicken_envs import __version__

        if __version__ != version:
            raise ImportError(f"it has version {__version__}")
        function, job = pickle.loads(message)
        return pickle.dumps(function(job))

    return run_job


class RayPool(Pool):
    """Ray's tasks, with Ray's own retries. Only its public interface is used, unless the address is `local`."""

    def __init__(self, address: str, workers: int | None) -> None:
        require("ray", "ray")
        if not isinstance(address, str):
            raise BadInput(f"ray must be an address, not {quoted(address)}.")
        address = address.strip()
        if address == "auto":
            address = os.environ.get("RAY_ADDRESS") or address  # as Ray would, but `local` must stay ours to start
        if address not in ("auto", "local"):
            check_address(address)
        self._running: dict[Any, Any] = {}
        with ExitStack() as stack:
            self._ray = stack.enter_context(quiet_ray())
            if not self._ray.is_initialized():  # a caller's own connection is used as it is
                if address == "local":
                    address = stack.enter_context(private_cluster([workers or cores()]))[0].gcs_address
                stack.callback(self._ray.shutdown)
                self._connect(address)
            self._limit = workers
            self.workers = workers or self._cluster_cores()
            self._stack = stack.pop_all()
        self._task = self._ray.remote(num_cpus=1, max_retries=TRIES - 1)(_task(chicken_envs.__version__))

    def _connect(self, address: str) -> None:
        try:
            self._ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError, ImportError, self._ray.exceptions.RayError) as error:
            reason = " ".join(str(error).split())[:300].rstrip(".")
            raise BadInput(
                f"Cannot join the Ray cluster at {quoted(address)}: {reason}. Run this on one of its nodes."
            ) from None

    def _cluster_cores(self) -> int:
        return max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def run(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], if_lost: Callable[[Job], Result] | None = None
    ) -> Iterator[tuple[Job, Result]]:
        """As `Pool.run`."""
        self._cancel()
        waiting, errors = iter(jobs), self._ray.exceptions
        deaths = tuple(getattr(errors, name) for name in _DEATHS if hasattr(errors, name))
        while True:
            room = (self._limit or 2 * self._cluster_cores()) - len(self._running)  # a queue lets a cluster grow
            for _, job in zip(range(room), waiting, strict=False):
                self._running[self._task.remote(pickle.dumps((function, job)))] = job
            if not self._running:
                return
            (ready,), _ = self._ray.wait(list(self._running))
            job = self._running.pop(ready)
            try:
                result = pickle.loads(self._ray.get(ready))
            except errors.RayTaskError as error:
                if isinstance(error.cause, ImportError):
                    needs = f"chicken-envs {chicken_envs.__version__}, with the extras that the job uses"
                    raise BadInput(f"A Ray worker cannot run this ({error.cause}). Every node needs {needs}.") from None
                raise error.cause from error
            except deaths:
                if if_lost is None:
                    raise WorkerLost from None
                result = if_lost(job)
            yield job, result

    def _cancel(self) -> None:
        while self._running:
            self._ray.cancel(self._running.popitem()[0], force=True)

    def close(self) -> None:
        """Cancels the jobs, and ends the connection or cluster if this pool began it."""
        with self._stack:
            self._cancel()
