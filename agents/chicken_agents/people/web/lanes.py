"""Slow work runs in lanes, each with threads of its own, so that one kind never queues behind another."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Lane:
    """Unlike an executor's, its threads do not hold up Ctrl-C while a solve or a search finishes."""

    def __init__(self, width: int) -> None:
        self._room = asyncio.Semaphore(width)

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        done: Future[T] = Future()

        def carry_out() -> None:
            if done.set_running_or_notify_cancel():
                try:
                    done.set_result(work(*arguments))
                except Exception as error:
                    done.set_exception(error)

        async with self._room:
            threading.Thread(target=carry_out, daemon=True).start()
            return await asyncio.wrap_future(done)
