"""One interface over this process, local processes and Ray."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from chicken_envs import BadInput
from chicken_envs.threads import cores
from chicken_envs.typed_numbers import whole_number

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_WORKERS = 4096
MOST_LOCAL_WORKERS = 256
TRIES = 4  # of one job, before it is taken to be what kills its workers


class WorkerLost(BadInput):
    """Every worker that took some job died."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or f"A worker died {TRIES} times on the same job. Look for code that crashes or exits, too little "
            "memory, or a script without `if __name__ == '__main__':`. --workers 1 runs the job in this process."
        )


class Pool(ABC):
    """Runs jobs, `workers` at a time."""

    workers: int

    @abstractmethod
    def run(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], if_lost: Callable[[Job], Result] | None = None
    ) -> Iterator[tuple[Job, Result]]:
        """Yields each job with its result, once, as they finish. Jobs are taken from `jobs` only as workers come free.

        `function` is at a module's top level, and what it raises is raised here. A job whose worker is killed runs
        again. After TRIES such deaths its result is `if_lost(job)`, or WorkerLost is raised.
        """

    def run_in_order(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[tuple[Job, Result]]:
        """As `run`, in the order of `jobs`."""
        early, due = {}, 0
        for (place, _, job), result in self.run(_call, ((place, function, job) for place, job in enumerate(jobs))):
            early[place] = job, result
            while due in early:
                yield early.pop(due)
                due += 1

    def close(self) -> None:  # noqa: B027
        """Stops all work."""


def _call(numbered: tuple[int, Callable[[Any], Any], Any]) -> Any:
    return numbered[1](numbered[2])


class ThisProcess(Pool):
    """Runs each job here, where a debugger can follow it."""

    workers = 1

    def run(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], if_lost: Callable[[Job], Result] | None = None
    ) -> Iterator[tuple[Job, Result]]:
        """As `Pool.run`."""
        return ((job, function(job)) for job in jobs)


@contextmanager
def open_pool(workers: int | None = None, ray: str | None = None, *, may_fork: bool = False) -> Iterator[Pool]:
    """A pool of `workers`, by default one a core: on the Ray cluster at `ray`, or else here. One means this process.

    `may_fork` says that only this library's own code has run, so that workers may start as copies of this process.
    """
    if workers is not None:
        workers = whole_number("workers", workers, 1, MOST_LOCAL_WORKERS if ray is None else MOST_WORKERS)
    pool: Pool
    if ray is not None:
        from chicken_agents.core.workers.cluster import RayPool

        pool = RayPool(ray, workers)
    elif (workers := workers or min(cores(), MOST_LOCAL_WORKERS)) > 1:
        from chicken_agents.core.workers.local import LocalPool

        pool = LocalPool(workers, may_fork)
    else:
        pool = ThisProcess()
    try:
        yield pool
    finally:
        pool.close()
