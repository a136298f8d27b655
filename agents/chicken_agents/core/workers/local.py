"""Worker processes on this machine.

No library's pool can serve. When a worker is killed, `multiprocessing.Pool` hangs, and `ProcessPoolExecutor` and loky
fail every job in flight, so they cannot tell which job it was.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import cycle
from multiprocessing.connection import wait
from typing import Any

from chicken_agents.core.workers.environment import environment, thread_limits
from chicken_agents.core.workers.pool import TRIES, Job, Pool, Result, WorkerLost
from chicken_envs.threads import cores

_WATCHED_AT_ONCE = 30  # workers, of two handles each; Windows can wait on 63 handles


def _follow_parent() -> None:
    """Ends this worker when its parent ends, even if that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _portable(error: Exception) -> Exception:
    """The error, or a stand-in where it would not survive the trip, with this side's traceback as a note."""
    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(repr(error))
    error.add_note(f"In the worker:\n{trace}")
    return error


def _serve(line: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops its workers
    threading.Thread(target=_follow_parent, daemon=True).start()
    sys.stdout = sys.stderr  # the parent's stdout holds only results
    with suppress(EOFError, OSError):
        while True:
            message = line.recv_bytes()
            try:
                function, job = pickle.loads(message)
                answer = pickle.dumps((function(job), None))
            except Exception as error:
                answer = pickle.dumps((None, _portable(error)))
            line.send_bytes(answer)
            del message, answer


class _Worker:
    def __init__(self, method: str, threads: int) -> None:
        context: Any = multiprocessing.get_context(method)
        self.line, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), name="chicken-worker")
        with environment(thread_limits(threads)):
            self.process.start()
        far_end.close()
        self.job: Any = None
        self.tries = 0

    def give(self, function: Callable[[Any], Any], job: Any, tries: int) -> None:
        self.job, self.tries = job, tries
        with suppress(OSError):  # if it has died, that shows when its answer is read
            self.line.send((function, job))

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.line.close()


def _first_ready(workers: list[_Worker]) -> _Worker:
    """Waits for a worker that has answered or died."""
    groups = [workers[first : first + _WATCHED_AT_ONCE] for first in range(0, len(workers), _WATCHED_AT_ONCE)]
    owners = [{end: worker for worker in group for end in (worker.line, worker.process.sentinel)} for group in groups]
    timeout = None if len(groups) == 1 else 0.002
    return next(group[end] for group in cycle(owners) for end in wait(list(group), timeout))


class LocalPool(Pool):
    """Processes that start as they are needed, and end with this one."""

    def __init__(self, workers: int, may_fork: bool = False) -> None:
        self.workers, self._threads = workers, max(1, cores() // workers)
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []
        # A fork saves each worker a second or two of imports, but is safe only while no other thread can hold a lock.
        if may_fork and sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules:
            self._idle = [_Worker("fork", self._threads) for _ in range(workers)]

    def _start(self, function: Callable[[Any], Any], job: Any, tries: int = 1) -> None:
        worker = self._idle.pop() if self._idle else _Worker("spawn", self._threads)
        self._busy.append(worker)
        worker.give(function, job, tries)

    def run(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], if_lost: Callable[[Job], Result] | None = None
    ) -> Iterator[tuple[Job, Result]]:
        """As `Pool.run`."""
        self._stop(self._busy)  # left by a run that was not read to its end
        waiting = iter(jobs)

        def fill() -> None:
            for _, job in zip(range(self.workers - len(self._busy)), waiting, strict=False):
                self._start(function, job)

        fill()
        while self._busy:
            worker = _first_ready(self._busy)
            job = worker.job
            if (answer := self._answer_of(worker)) is None:
                if worker.tries < TRIES:
                    self._start(function, job, worker.tries + 1)
                    continue
                if if_lost is None:
                    raise WorkerLost
                answer = if_lost(job), None
            if answer[1] is not None:
                raise answer[1]
            fill()
            yield job, answer[0]

    def _answer_of(self, worker: _Worker) -> tuple[Any, Exception | None] | None:
        """A worker's result and error, or None if it has died."""
        answer = None
        with suppress(EOFError, OSError):
            answer = worker.line.recv() if worker.line.poll() else None
        self._busy.remove(worker)
        if answer is None:
            worker.stop()
        else:
            self._idle.append(worker)
        return answer

    @staticmethod
    def _stop(workers: list[_Worker]) -> None:
        while workers:
            workers.pop().stop()

    def close(self) -> None:
        """Ends every worker."""
        self._stop(self._busy)
        self._stop(self._idle)
