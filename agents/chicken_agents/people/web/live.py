"""A game that the server has in memory: its table, its log, and its latest positions."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from chicken_agents.people.store import StoredGame
from chicken_envs import Table
from chicken_envs.compiled import Array
from chicken_envs.games import View

MOMENTS = 200  # a browser that is further behind skips to the present


class Moment(NamedTuple):
    made: int  # moves so far
    games: Array  # the state after them
    events: list[View]  # what the last of them caused; all of it is public


class LiveGame:
    def __init__(self, stored: StoredGame) -> None:
        self.id, self.seats, self.person, self.place = stored.id, stored.seats, stored.person, stored.place
        self.spec = stored.record.spec
        self.log: list[View] = []
        self.moments: deque[Moment] = deque(maxlen=MOMENTS)
        self._laid: list[str] = []
        for table in Table.replay(stored.record):
            self._note(table)
        self.table = Table.from_record(stored.record)
        self.lock = asyncio.Lock()  # held from the check of a move until it is stored
        self.thinking: asyncio.Task[None] | None = None
        self.trouble: str | None = None  # why the agent to move does not
        self.touched = time.monotonic()
        self._news = asyncio.Event()

    @property
    def made(self) -> int:
        return self.moments[-1].made

    @property
    def agent_to_move(self) -> str | None:
        return None if self.table.to_move is None else self.seats[self.table.to_move].agent

    def advance(self, actions: list[int]) -> None:
        """Plays moves that are already stored."""
        for action in actions:
            self.table.play(action)
            self._note(self.table)
        self.wake()

    def _note(self, table: Table) -> None:
        view = table.view(0)
        events = [event for event in view["history"] if event["number"] >= len(self.log)]
        for event in events:
            if event["event"] in ("out", "blocked"):  # the same move deals again, so the view has lost this table
                last_tile = [other["move"].removeprefix("play ") for other in events if other["event"] == "play"]
                event["round"] = view["last_round"] | {"table": self._laid + last_tile}
        self._laid = view.get("table", [])
        self.log += events
        self.moments.append(Moment(self.made + 1 if self.moments else 0, table.games.copy(), events))

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def wait_for_news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()
