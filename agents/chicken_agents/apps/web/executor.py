"""Each kind of slow work has an executor of its own, so that it never queues behind another kind."""

import asyncio
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
JobQueue = SimpleQueue[Callable[[], None] | None]  # None ends the threads


class Executor:
    """Unlike the standard library's, its threads do not hold up Ctrl-C while a solve or a search finishes."""

    def __init__(self, threads: int) -> None:
        self._jobs, self._unstarted = JobQueue(), threads
        weakref.finalize(self, self._jobs.put, None).atexit = False

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        done: Future[T] = Future()

        def carry_out() -> None:
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(work(*arguments))
                except Exception as error:
                    done.set_exception(error)

        if self._unstarted:
            threading.Thread(target=_serve, args=(self._jobs,), daemon=True).start()
            self._unstarted -= 1
        self._jobs.put(carry_out)
        return await asyncio.wrap_future(done)


def _serve(jobs: JobQueue) -> None:
    while job := jobs.get():
        job()
        del job  # an idle thread must not keep its last job's game, or its executor, alive
    jobs.put(None)
