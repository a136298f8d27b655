"""A game that the server has in memory: its table, its log, and its latest positions, ready to send."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from chicken_agents.apps.store import StoredGame
from chicken_agents.apps.web.frames import frames_of
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.rivals import Seated
from chicken_agents.games import support
from chicken_envs import Table
from chicken_envs.games import View
from chicken_envs.records import Move

MOMENTS = 200  # shared among a game's people; a browser that is further behind skips to the present
MOMENTS_ON_LOADING = 30  # enough for the moves that a page missed as the server stopped


class Moment(NamedTuple):
    made: int  # moves so far
    frames: dict[int, list[str]]  # of the last of them, as JSON, for each person's seat


class Stretch:
    """What some moves bring. Drawing them can be slow, so this is made apart from the game, in any thread."""

    def __init__(self, people: list[int], logged: int = 0, view: View | None = None) -> None:
        self._people, self._logged = people, logged
        self.view = view  # the latest of the first person's seat
        self.events: list[View] = []  # all of them public
        self.moments: list[Moment] = []

    def note(self, table: Table, is_drawn: bool = True) -> list[View]:
        """Takes in the table's latest move, and returns the events that it caused."""
        seats, since = self._people if is_drawn else self._people[:1], self._logged + len(self.events)
        views = [table.game_spec.view(table.state, seat, since) for seat in seats]
        events = views[0]["history"]
        if self.view:
            support(table.game_spec).presenter().annotate(events, self.view, views[0])
        self.view = views[0]
        self.events += events
        if is_drawn:
            made = table.moves_made
            frames = {view["seat"]: list(map(json.dumps, frames_of(made, view, events))) for view in views}
            self.moments.append(Moment(made, frames))
        return events


class PendingMoves(NamedTuple):
    """Moves that are worked out, but that nobody sees until they are stored."""

    moves: list[Move]
    table: Table
    choices: list[dict[str, Any]]  # of the person to move, if there is one
    stretch: Stretch


class LiveGame:
    def __init__(self, stored: StoredGame) -> None:
        self.id, self.seats, self.person, self.place = stored.id, stored.seats, stored.person, stored.place
        self.spec, self.notes = stored.record.spec, stored.record.notes
        self._presenter = support(self.spec).presenter()
        self.log: list[View] = []
        self.lock = asyncio.Lock()  # held from the check of a move until it is stored
        self.thinking: asyncio.Task[None] | None = None
        self.seated: dict[str, Seated] = {}  # by name
        self.trouble: str | None = None  # why the agent to move does not
        self.touched = time.monotonic()
        self._news = asyncio.Event()
        self._people = [number for number, seat in enumerate(self.seats) if seat.agent is None]
        self.moments: deque[Moment] = deque(maxlen=MOMENTS // len(self._people))
        past = Stretch(self._people)
        for table in Table.replay(stored.record):
            past.note(table, is_drawn=table.moves_made >= len(stored.record.moves) - MOMENTS_ON_LOADING)
        self.advance(self._pending([], Table.from_record(stored.record), past))

    @property
    def made(self) -> int:
        return self.moments[-1].made

    @property
    def agent_to_move(self) -> str | None:
        seat = self.table.to_move
        return None if seat is None else self.seats[seat].agent

    def work_out(self, actions: list[int], seats: set[int]) -> PendingMoves:
        """Checks moves of these seats. It changes nothing here, so it can run in another thread."""
        table, stretch, moves = self.table.copy(), Stretch(self._people, len(self.log), self._view), []
        for action in actions:
            seat = table.to_move
            if seat is None or seat not in seats:
                raise Refusal(409, "The game is over." if table.over else "It is not your turn.")
            table.play(action)
            by_chance = any(event["event"] in self._presenter.chance_events for event in stretch.note(table))
            outcome = self.spec.outcome_text(table.state["outcome"].tolist()) if by_chance else None
            moves.append(Move(seat, self.spec.action_names[action], outcome))
        return self._pending(moves, table, stretch)

    def _pending(self, moves: list[Move], table: Table, stretch: Stretch) -> PendingMoves:
        choices = self._presenter.choices(table) if table.to_move in self._people else []
        return PendingMoves(moves, table, choices, stretch)

    def advance(self, pending: PendingMoves) -> None:
        """Shows moves that are already stored."""
        self.table, self.choices, self._view = pending.table, pending.choices, pending.stretch.view
        self.log += pending.stretch.events
        self.moments += pending.stretch.moments
        self.wake()

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def wait_for_news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()
