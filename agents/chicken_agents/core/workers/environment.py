"""Environment variables for the processes that a pool starts."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def environment(settings: Mapping[str, str]) -> Iterator[None]:
    """Sets environment variables, and puts them back afterwards."""
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def thread_limits(threads: int) -> dict[str, str]:
    """Maths libraries take every core unless they are told otherwise as they load. The user's own limits stand."""
    return {name: os.environ.get(name, str(threads)) for name in _THREAD_SETTINGS}
