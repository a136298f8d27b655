"""Work that may outlast a request. The browser is told to ask again, and finds the same job by its key."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Annotated, Any, Generic, TypeVar

from fastapi.responses import JSONResponse
from pydantic import Field

from chicken_agents.apps.web.refusal import Refusal

T = TypeVar("T")
MOST_WAITING = 100
LONGEST_WAIT = 25.0  # seconds; proxies and browsers drop a request that stays silent much longer
Wait = Annotated[float, Field(ge=0, le=LONGEST_WAIT)]


def still_working() -> JSONResponse:
    return JSONResponse({"working": True}, 202)


class Jobs(Generic[T]):
    def __init__(self, remembered: int = 0) -> None:
        """The latest `remembered` results are kept, for a browser whose answer was lost."""
        self._remembered = remembered
        self._running: dict[Hashable, asyncio.Task[T]] = {}
        self._results: dict[Hashable, T] = {}

    async def result(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]], wait: float | None) -> T | None:
        """What `work` returns, or None if that takes more than `wait` seconds. It then goes on."""
        if key in self._results:
            return self._results[key]
        if key not in self._running:
            if len(self._running) >= MOST_WAITING:
                raise Refusal(429, "The server is busy with other tables. Try again in a minute.")
            self._running[key] = asyncio.create_task(work())
            self._running[key].add_done_callback(partial(self._finish, key))
        done, _ = await asyncio.wait([self._running[key]], timeout=wait)
        return done.pop().result() if done else None

    def _finish(self, key: Hashable, task: asyncio.Task[T]) -> None:
        del self._running[key]
        if not task.cancelled() and not task.exception():
            self._results[key] = task.result()
        if len(self._results) > self._remembered:
            del self._results[next(iter(self._results))]
