"""Stores moves. Those that arrive while the disk is busy go to it together, so a slow disk does not grow a queue."""

import asyncio

from chicken_agents.apps.store import NewMoves, Store
from chicken_agents.apps.web.executor import Executor


class MoveWriter:
    def __init__(self, store: Store) -> None:
        self._store, self._executor, self._writing = store, Executor(1), asyncio.Lock()
        self._waiting: list[NewMoves] = []

    async def write(self, moves: NewMoves) -> None:
        """Returns once the moves are on the disk."""
        if not self._waiting:
            self._written = asyncio.create_task(self._write_waiting())
        self._waiting.append(moves)
        await asyncio.shield(self._written)

    async def _write_waiting(self) -> None:
        async with self._writing:
            batch, self._waiting = self._waiting, []
            await self._executor.run(self._store.add_moves, batch)
