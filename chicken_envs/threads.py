"""Running a kernel over the rows of a batch on several threads.

Waking a sleeping thread takes as long as stepping a thousand games. So after each job a helper stays awake for a
moment, watching a counter without the GIL, and its caller waits for the result in the same way. The counters only
save time: jobs and results travel through queues.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any

import numpy as np

from chicken_envs.compiled import Array, jit
from chicken_envs.compiled.intrinsics import load_afresh

MOST_THREADS = 256

_POSTED, _FINISHED = 0, 16  # places of the two counters, in different cache lines
_PATIENCE = 1_000_000  # looks at a counter, which take about a third of a millisecond
_HEAD_START = 5_000  # looks, in which the other thread enters its kernel and so lets go of the GIL


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@jit
def _watch(counters: Array, watched: int, jobs: int, patience: int) -> None:
    """Waits a while for a counter to reach `jobs`. A helper that watches for a job has finished the one before."""
    if watched == _POSTED:
        counters[_FINISHED] = jobs - 1
    for _ in range(patience):
        if load_afresh(counters, watched) >= jobs:
            break
    for _ in range(_HEAD_START if watched == _POSTED else 0):
        load_afresh(counters, watched)


class _Helper:
    def __init__(self) -> None:
        self._counters, self._posted, self._patience = np.zeros(2 * _FINISHED, np.int64), 0, 0
        self._jobs: SimpleQueue[Any] = SimpleQueue()
        self._results: SimpleQueue[Any] = SimpleQueue()
        _watch(self._counters, _FINISHED, 0, 0)  # a fork must never find the helper holding the compiler's lock
        threading.Thread(target=self._serve, name="chicken", daemon=True).start()

    def _serve(self) -> None:
        finished = 0
        while True:
            self._results.put(_attempt(*self._jobs.get()))
            finished += 1
            _watch(self._counters, _POSTED, finished + 1, self._patience)

    def post(self, kernel: Callable[..., Any], arguments: tuple[Any, ...], patience: int) -> None:
        self._posted, self._patience = self._posted + 1, patience
        self._jobs.put((kernel, arguments))
        self._counters[_POSTED] = self._posted

    def outcome(self) -> tuple[Any, BaseException | None]:
        _watch(self._counters, _FINISHED, self._posted, self._patience)
        return self._results.get()


def _attempt(kernel: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, BaseException | None]:
    try:
        return kernel(*arguments), None
    except BaseException as error:
        return None, error


@cache
def _idle_helpers(process: int) -> tuple[list[_Helper], int]:
    """By process, since a forked child has its parent's helpers but none of their threads. Also gives the cores."""
    return [], cores()


def _hire(idle: list[_Helper]) -> _Helper:
    try:
        return idle.pop()
    except IndexError:
        return _Helper()


def over_rows(kernel: Callable[..., Any], rows: int, threads: int, *arguments: Any) -> list[Any]:
    """Calls `kernel(first, last, *arguments)` on equal shares of the rows. Returns the results in order."""
    if threads <= 1 or rows <= 1:
        return [kernel(0, rows, *arguments)]
    threads, (idle, most_awake) = min(threads, rows), _idle_helpers(os.getpid())
    helpers, patience = [_hire(idle) for _ in range(1, threads)], _PATIENCE if threads <= most_awake else 0
    for share, helper in enumerate(helpers, 1):
        helper.post(kernel, (rows * share // threads, rows * (share + 1) // threads, *arguments), patience)
    outcomes = [_attempt(kernel, (0, rows // threads, *arguments))]
    for helper in helpers:
        outcomes.append(helper.outcome())
    idle += reversed(helpers)  # so that each gets the same rows next time, which its core's cache still holds
    for _, error in outcomes:
        if error:
            raise error
    return [result for result, _ in outcomes]
