"""A game that the server has in memory: its table, its log, and its latest positions, ready to send."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from chicken_agents.apps.store import StoredGame
from chicken_agents.apps.web.frames import choices, frames_of
from chicken_agents.apps.web.refusal import Refusal
from chicken_envs import Table
from chicken_envs.games import View
from chicken_envs.records import Move

MOMENTS = 200  # shared among a game's people; a browser that is further behind skips to the present
MOMENTS_ON_LOADING = 30  # enough for the moves that a page missed as the server stopped
BY_CHANCE = ("roll", "steal", "deal")


class Moment(NamedTuple):
    made: int  # moves so far
    frames: dict[int, list[str]]  # of the last of them, as JSON, for each person's seat


class Stretch:
    """What some moves bring. Drawing them can be slow, so this is made apart from the game, in any thread."""

    def __init__(self, people: list[int], logged: int = 0, laid: list[str] | None = None) -> None:
        self._people, self._logged, self.laid = people, logged, laid or []
        self.events: list[View] = []  # all of them public
        self.moments: list[Moment] = []

    def note(self, table: Table, is_drawn: bool = True) -> list[View]:
        """Takes in the table's latest move, and returns the events that it caused."""
        seats, since = self._people if is_drawn else self._people[:1], self._logged + len(self.events)
        views = [table.game_spec.view(table.state, seat, since) for seat in seats]
        events = views[0]["history"]
        for event in events:
            if event["event"] in ("out", "blocked"):  # the same move deals again, so the view has lost this table
                last_tile = [other["move"].removeprefix("play ") for other in events if other["event"] == "play"]
                event["round"] = views[0]["last_round"] | {"table": self.laid + last_tile}
        self.laid = views[0].get("table", [])
        self.events += events
        if is_drawn:
            made = table.moves_made
            frames = {view["seat"]: list(map(json.dumps, frames_of(made, view, events))) for view in views}
            self.moments.append(Moment(made, frames))
        return events


class Step(NamedTuple):
    """Moves that are worked out, but that nobody sees until they are stored."""

    moves: list[Move]
    table: Table
    choices: list[dict[str, Any]]  # of the person to move, if there is one
    stretch: Stretch


class LiveGame:
    def __init__(self, stored: StoredGame) -> None:
        self.id, self.seats, self.person, self.place = stored.id, stored.seats, stored.person, stored.place
        self.spec = stored.record.spec
        self.log: list[View] = []
        self.lock = asyncio.Lock()  # held from the check of a move until it is stored
        self.thinking: asyncio.Task[None] | None = None
        self.trouble: str | None = None  # why the agent to move does not
        self.touched = time.monotonic()
        self._news = asyncio.Event()
        self._people = [number for number, seat in enumerate(self.seats) if seat.agent is None]
        self.moments: deque[Moment] = deque(maxlen=MOMENTS // len(self._people))
        past = Stretch(self._people)
        for table in Table.replay(stored.record):
            past.note(table, is_drawn=table.moves_made >= len(stored.record.moves) - MOMENTS_ON_LOADING)
        self.advance(self._step([], Table.from_record(stored.record), past))

    @property
    def made(self) -> int:
        return self.moments[-1].made

    @property
    def agent_to_move(self) -> str | None:
        seat = self.table.to_move
        return None if seat is None else self.seats[seat].agent

    def work_out(self, actions: list[int], seats: set[int]) -> Step:
        """Checks moves of these seats. It changes nothing here, so it can run in another thread."""
        table, stretch, moves = self.table.copy(), Stretch(self._people, len(self.log), self._laid), []
        for action in actions:
            seat = table.to_move
            if seat is None or seat not in seats:
                raise Refusal(409, "The game is over." if table.over else "It is not your turn.")
            table.play(action)
            by_chance = any(event["event"] in BY_CHANCE for event in stretch.note(table))
            outcome = self.spec.outcome_text(table.state["outcome"].tolist()) if by_chance else None
            moves.append(Move(seat, self.spec.action_names[action], outcome))
        return self._step(moves, table, stretch)

    def _step(self, moves: list[Move], table: Table, stretch: Stretch) -> Step:
        return Step(moves, table, choices(table, stretch.laid) if table.to_move in self._people else [], stretch)

    def advance(self, step: Step) -> None:
        """Shows moves that are already stored."""
        self.table, self.choices, self._laid = step.table, step.choices, step.stretch.laid
        self.log += step.stretch.events
        self.moments += step.stretch.moments
        self.wake()

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def wait_for_news(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()
