"""Running a kernel over the rows of a batch on several threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

MOST_THREADS = 256


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process, since a forked child has its parent's pool but none of its threads."""
    return ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="chicken")


def over_rows(kernel: Callable[..., Any], rows: int, threads: int, *arguments: Any) -> list[Any]:
    """Calls `kernel(first, last, *arguments)` on equal shares of the rows. Returns the results in order."""
    threads = min(threads, rows)
    if threads <= 1:
        return [kernel(0, rows, *arguments)]
    edges = [rows * share // threads for share in range(threads + 1)]
    pool = _pool(os.getpid())
    others = [pool.submit(kernel, edges[share], edges[share + 1], *arguments) for share in range(1, threads)]
    try:
        first = kernel(0, edges[1], *arguments)
    finally:
        rest = [other.result() for other in others]
    return [first, *rest]
