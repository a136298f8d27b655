"""Takes people through a study: joining, their next game, and what stays hidden until they finish."""

import asyncio
import hmac
import sqlite3
from typing import Any

from chicken_agents.apps.names import checked_name
from chicken_agents.apps.store import Person, Seat, Store, StoredStudy
from chicken_agents.apps.study.order import Meeting, meetings, people_for_balance
from chicken_agents.apps.study.study_file import Study
from chicken_agents.apps.web.game_manager import GameManager, log, new_token
from chicken_agents.apps.web.refusal import Refusal
from chicken_envs import BadInput, agent_names
from chicken_envs.errors import describe

FULL = "This study is full."
NOT_RUNNING = "This study is not running just now. Ask whoever runs it to start it again."


def has_finished(store: Store, person: str) -> bool:
    """Whether a person has played all their games. It holds whether or not their study is running."""
    found = store.person(person)
    planned = [study.design["games"] for study in store.studies() if found and study.id == found.study]
    return bool(planned) and sum(bool(game.result) for game in store.games_of(person)) >= planned[0]


class StudyService:
    """One study in the database. `running` is given for the one whose file the server was started with.

    Nobody can join the others. Their people keep their pages, and can play on against built-in agents.
    """

    def __init__(self, games: GameManager, stored: StoredStudy, running: Study | None = None) -> None:
        self.id, self.token, self.teacher = stored.id, stored.token, stored.teacher
        self.plan = running or Study.from_design(stored.title, stored.design)
        self.is_running = running is not None
        self.is_paused = not self.is_running and not set(self.plan.opponents) <= set(agent_names())
        self._games, self._store, self._lock = games, games.store, asyncio.Lock()
        if self.is_paused:
            games.paused.update(row.person.token for row in self._store.progress(self.id))

    def _about(self) -> dict[str, Any]:
        plan = self.plan
        game = {"game": plan.spec.game, "rules": plan.spec.rules}
        return {"study": plan.name, "welcome": plan.welcome, "games": plan.games, "link": self.token, **game}

    def _why_closed(self, joined: int) -> str | None:
        if not self.is_running:
            return NOT_RUNNING
        return FULL if joined >= self.plan.most_people else None

    async def welcome(self) -> dict[str, Any]:
        return self._about() | {"closed": self._why_closed(await asyncio.to_thread(self._store.joined, self.id))}

    async def join(self, name: str, key: str | None = None) -> str:
        """A new person's token. The same random `key` and name give the same person, so a request can be repeated."""
        name = checked_name(name)
        token = hmac.digest(self.token.encode(), f"{key} {name}".encode(), "sha256").hex()[:32] if key else new_token()
        async with self._lock:
            if not await asyncio.to_thread(self._store.person, token):
                joined = await asyncio.to_thread(self._store.joined, self.id)
                if reason := self._why_closed(joined):
                    raise Refusal(429 if reason == FULL else 409, reason)
                await asyncio.to_thread(self._store.add_person, Person(token, self.id, joined, name))
        return token

    def _order(self, person: Person) -> list[Meeting]:
        return meetings(person.number, len(self.plan.opponents), self.plan.spec.players, self.plan.games)

    async def progress(self, person: Person) -> dict[str, Any]:
        begun, names = await asyncio.to_thread(self._store.games_of, person.token), list(self.plan.opponents)
        finished = sum(bool(game.result) for game in begun) >= self.plan.games
        played = [
            game._asdict() | {"opponent": names[meeting.opponent] if finished else None}
            for meeting, game in zip(self._order(person), begun, strict=False)
        ]
        paused = NOT_RUNNING if self.is_paused and not finished else None
        return self._about() | {"name": person.name, "played": played, "finished": finished, "paused": paused}

    async def next_game(self, person: Person) -> str:
        """The link to the game that a person is in, or else to a new one. A bad game cannot be skipped."""
        async with self._lock:
            begun = await asyncio.to_thread(self._store.games_of, person.token)
            if begun and not begun[-1].result:
                return begun[-1].token
            if len(begun) == self.plan.games:
                raise Refusal(409, "You have played all your games.")
            if self.is_paused:
                raise Refusal(409, NOT_RUNNING)
            return await self._open_game(person, len(begun))

    async def _open_game(self, person: Person, place: int) -> str:
        plan, meeting = self.plan, self._order(person)[place]
        opponent = list(plan.opponents)[meeting.opponent]
        seats = [Seat("", opponent)] * plan.spec.players
        seats[meeting.seat] = Seat(person.name)
        notes: dict[str, Any] = {"study": self.id, "participant": person.number + 1, "order": place + 1}
        try:
            seats = await self._games.open_game(plan.spec, seats, person.token, place, **notes, planned=plan.games)
        except (Refusal, sqlite3.Error):
            raise
        except Exception as error:  # an agent may be anyone's code, and the error may say who it is
            self._games.failures[person.token] = f"{opponent}: {describe(error)}"
            log.error("The opponent %s cannot be loaded: %s", opponent, error, exc_info=not isinstance(error, BadInput))
            raise Refusal(503, "Your next opponent cannot play just now. Tell whoever runs this study.") from None
        self._games.failures.pop(person.token, None)
        return str(seats[meeting.seat].token)

    async def overview(self) -> dict[str, Any]:
        """All that the teacher's page shows."""
        plan, rows = self.plan, await asyncio.to_thread(self._store.progress, self.id)
        people = [
            {
                "number": row.person.number + 1,
                "name": row.person.name,
                "token": row.person.token,
                "begun": row.begun,
                "finished": row.finished,
                "moved": row.moved,
                "failure": self._games.failures.get(row.person.token),
            }
            for row in rows
        ]
        return self._about() | {
            "running": self.is_running,
            "opponents": list(plan.opponents),
            "most_people": plan.most_people,
            "balanced_with": people_for_balance(len(plan.opponents), plan.spec.players),
            "people": people,
        }
