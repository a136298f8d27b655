"""Running a kernel over the rows of a batch on several threads.

Waking a sleeping thread takes as long as stepping a thousand games. So after each job a helper stays awake for a
moment, watching a counter without the GIL, and its caller waits for the result in the same way. The counters only
save time: jobs and results travel through queues.

On a busy machine such waiting would keep the core from the very thread that is awaited. So the caller does any share
that no helper has begun, and once it has been kept waiting, nobody stays awake for a while. Cores also differ in
speed from one moment to the next, so the shares of a wide batch follow the pace that each thread has lately kept.
"""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from queue import SimpleQueue
from typing import Any

import numpy as np

from chicken_envs.compiled import Array, jit
from chicken_envs.compiled.intrinsics import load_afresh

MOST_THREADS = 256
QUICK_ROWS = 2048  # the fewest that repay another thread, where a row takes only tens of nanoseconds

_POSTED, _FINISHED = 0, 16  # places of the two counters, in different cache lines
_PATIENCE = 1_000_000  # looks at a counter, which take about a third of a millisecond
_HEAD_START = 15_000  # looks, in which the other thread enters its kernel and so lets go of the GIL
_HELD_UP = 0.0003  # seconds of a call not spent on the caller's own share, which mean that the machine is busy
_REST, _LONGEST_REST = 8, 0.1  # nobody then stays awake for so many times as long, up to so many seconds
_WIDE = 1024  # rows; fewer are shared equally
_MEMORY = 0.002  # seconds of work over which a pace is learned
_MOST_PACE = 3  # times the caller's, or a third of it

Job = tuple[Callable[..., Any], tuple[Any, ...]]
Outcome = tuple[Any, BaseException | None, float]  # a result or an error, and when it came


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


def _take(offer: list[Job]) -> Outcome | None:
    """Does the job on offer, unless another thread has taken it."""
    try:
        kernel, arguments = offer.pop()
    except IndexError:
        return None
    try:
        return kernel(*arguments), None, time.perf_counter()
    except BaseException as error:
        return None, error, time.perf_counter()


class _Helper:
    def __init__(self) -> None:
        self._counters, self._posted, self._patience = np.zeros(2 * _FINISHED, np.int64), 0, 0
        self.pace = 1.0
        self._offers: SimpleQueue[list[Job]] = SimpleQueue()
        self._outcomes: SimpleQueue[Outcome] = SimpleQueue()
        _watch(self._counters, _FINISHED, 0, 0)  # a fork must never find the helper holding the compiler's lock
        threading.Thread(target=self._serve, name="chicken", daemon=True).start()

    def _serve(self) -> None:
        seen = 0
        while True:
            if outcome := _take(self._offers.get()):
                self._outcomes.put(outcome)
            seen += 1
            if self._offers.empty() or outcome:
                _watch(self._counters, _POSTED, seen + 1, self._patience)

    def post(self, job: Job, patience: int) -> None:
        self._offer, self._posted, self._patience = [job], self._posted + 1, patience
        self._offers.put(self._offer)
        self._counters[_POSTED] = self._posted

    def outcome(self) -> Outcome:
        if self._patience:
            _watch(self._counters, _FINISHED, self._posted, self._patience)
        return _take(self._offer) or self._outcomes.get()

    def learn_pace(self, seconds: float, callers_seconds: float) -> None:
        """Moves toward the share with which it would have finished when its caller did."""
        lead = min(max(callers_seconds / seconds, 0.5), 2.0)
        pace = self.pace * lead ** min(callers_seconds / _MEMORY, 0.5)
        self.pace = min(max(pace, 1 / _MOST_PACE), _MOST_PACE)


@dataclass
class _Crew:
    cores: int
    idle: list[_Helper] = field(default_factory=list)
    resting_until: float = 0.0

    def hire(self) -> _Helper:
        try:
            return self.idle.pop()
        except IndexError:
            return _Helper()


@cache
def _crew(process: int) -> _Crew:
    """By process, since a forked child has its parent's helpers but none of their threads."""
    return _Crew(cores())


def _edges(rows: int, helpers: list[_Helper]) -> list[int]:
    """Where each thread's share ends, the caller's first."""
    threads = 1 + len(helpers)
    if rows < _WIDE:
        return [rows * share // threads for share in range(1, threads + 1)]
    sums = list(accumulate([helper.pace for helper in helpers], initial=1.0))
    return [round(rows * paces / sums[-1]) for paces in sums]


def threads_for(rows: int, threads: int, least_rows: int) -> int:
    """As many of `threads` as can each have `least_rows`."""
    return 1 if threads == 1 or rows < 2 * least_rows else min(threads, rows // least_rows)


def over_rows(kernel: Callable[..., Any], rows: int, threads: int, *arguments: Any) -> list[Any]:
    """Calls `kernel(first, last, *arguments)` on a share of the rows for each thread. Returns the results in order."""
    if threads <= 1 or rows <= 1:
        return [kernel(0, rows, *arguments)]
    threads, crew, start, worked = min(threads, rows), _crew(os.getpid()), time.perf_counter(), time.thread_time()
    patience = _PATIENCE if threads <= crew.cores and start >= crew.resting_until else 0
    helpers = [crew.hire() for _ in range(1, threads)]
    edges = _edges(rows, helpers)
    for share, helper in enumerate(helpers):
        helper.post((kernel, (edges[share], edges[share + 1], *arguments)), patience)
    try:
        results = [kernel(0, edges[0], *arguments)]
    finally:
        seconds, worked = time.perf_counter() - start, time.thread_time() - worked
        outcomes = [helper.outcome() for helper in helpers]
        crew.idle += reversed(helpers)  # so that each gets the same rows next time, which its core's cache still holds
    if not 0 < worked < seconds:  # on Windows a thread's clock ticks only every 15.6 ms
        worked = seconds
    if patience and (held_up := time.perf_counter() - start - worked) > _HELD_UP:
        crew.resting_until = time.perf_counter() + min(_REST * held_up, _LONGEST_REST)
    for helper, (result, error, finish) in zip(helpers, outcomes, strict=True):
        if error:
            raise error
        if rows >= _WIDE and finish > start:
            helper.learn_pace(finish - start, seconds)
        results.append(result)
    return results
