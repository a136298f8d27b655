"""Hints and reviews, on threads of their own so that no move waits for them."""

import asyncio
from typing import Any

from chicken_agents.apps.coach.hints import hint
from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.store import Store
from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.jobs import Jobs
from chicken_agents.apps.web.live import LiveGame
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.solves import Solves
from chicken_envs import Record, Table

Answer = dict[str, Any]


class Coaching:
    """Each method gives None if it needs longer than `wait` seconds. The work then goes on."""

    def __init__(self, store: Store, cache: ReviewCache, solves: Solves) -> None:
        self._store, self._cache, self._solves = store, cache, solves
        self._hint_executor, self._review_executor = Executor(2), Executor(1)
        self._hints, self._reviews = Jobs[Answer](), Jobs[Answer]()

    async def hint(self, game: LiveGame, seat: int, after: int, wait: float | None = None) -> Answer | None:
        if after != game.made or game.table.to_move != seat:
            raise Refusal(409, "A hint is for your own move, as the game stands now.")
        table, choices = game.table.copy(), game.choices
        advice = await self._hints.result((game.id, after), lambda: self._hint(table, choices), wait)
        if after != game.made:
            raise Refusal(409, "You moved before the hint was ready, so it does not count.")
        if advice:
            await asyncio.to_thread(self._store.add_hint, game.id, after, seat)
        return advice

    async def _hint(self, table: Table, choices: list[dict[str, Any]]) -> Answer:
        def judge() -> Answer:
            return hint(table, effort=self._cache.effort, threads=1)

        await self._solves.ensure(table.game_spec)
        advice = await self._hint_executor.run(judge)
        if len(choices) == 1 and choices[0].get("then"):  # the real choice is the one after this forced move
            table.play(choices[0]["move"])
            advice["then"] = (await self._hint_executor.run(judge))["moves"]
        return advice

    async def review(self, game: LiveGame, wait: float) -> Answer | None:
        record = (await asyncio.to_thread(self._store.game, game.id)).record
        kept = await asyncio.to_thread(self._cache.find, record)
        return kept or await self._reviews.result(game.id, lambda: self._review(record), wait)

    async def _review(self, record: Record) -> Answer:
        await self._solves.ensure(record.spec)
        return await self._review_executor.run(self._cache.review, record, 1)
