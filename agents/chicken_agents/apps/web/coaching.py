"""Hints and reviews, in lanes of their own so that no move waits for them."""

import asyncio
from typing import Any

from chicken_agents.apps.coach.hints import hint
from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.store import Store
from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.live import LiveGame
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.solves import Solves
from chicken_envs import Record

MOST_WAITING = 100  # hints, and reviews


class Coaching:
    def __init__(self, store: Store, cache: ReviewCache, solves: Solves) -> None:
        self._store, self._cache, self._solves = store, cache, solves
        self._hint_lane, self._review_lane = Executor(2), Executor(1)
        self._hints_waiting = 0
        self._reviews: dict[str, asyncio.Task[dict[str, Any]]] = {}

    async def hint(self, game: LiveGame, seat: int, after: int) -> dict[str, Any]:
        if after != game.made or game.table.to_move != seat:
            raise Refusal(409, "A hint is for your own move, as the game stands now.")
        if self._hints_waiting >= MOST_WAITING:
            raise _busy()
        table = game.table.copy()
        self._hints_waiting += 1
        try:
            await self._solves.ensure(game.spec)
            advice = await self._hint_lane.run(lambda: hint(table, effort=self._cache.effort, threads=1))
        finally:
            self._hints_waiting -= 1
        if after != game.made:
            raise Refusal(409, "You moved before the hint was ready, so it does not count.")
        await asyncio.to_thread(self._store.add_hint, game.id, after, seat)
        return advice

    async def review(self, game: LiveGame, seconds: float) -> dict[str, Any] | None:
        """The review of a finished game, or None if it takes longer than `seconds`; the work then goes on."""
        record = (await asyncio.to_thread(self._store.game, game.id)).record
        if kept := await asyncio.to_thread(self._cache.find, record):
            return kept
        if game.id not in self._reviews:
            if len(self._reviews) >= MOST_WAITING:
                raise _busy()
            self._reviews[game.id] = asyncio.create_task(self._review(record))
            self._reviews[game.id].add_done_callback(lambda _: self._reviews.pop(game.id))
        done, _ = await asyncio.wait([self._reviews[game.id]], timeout=seconds)
        return done.pop().result() if done else None

    async def _review(self, record: Record) -> dict[str, Any]:
        await self._solves.ensure(record.spec)
        return await self._review_lane.run(self._cache.review, record, 1)


def _busy() -> Refusal:
    return Refusal(429, "The coach is busy with other tables. Try again in a minute.")
