"""Takes people through a study: joining, their next game, and what stays hidden until they finish."""

import asyncio
from typing import Any

from chicken_agents.apps.names import checked_name
from chicken_agents.apps.store import Person, Seat, Store
from chicken_agents.apps.study.order import Meeting, meetings
from chicken_agents.apps.study.study_file import Study
from chicken_agents.apps.web.game_manager import GameManager, new_token
from chicken_agents.apps.web.refusal import Refusal, no_such_link
from chicken_envs import BadInput
from chicken_envs.errors import quoted


def register(store: Store, plan: Study) -> str:
    """The token of a study's link, which stays the same from one start of the server to the next."""
    token, design = store.study(plan.name) or (new_token(), plan.design)
    if design != plan.design and store.people_by_study()[plan.name]:
        changed = " and ".join(key for key in design if design[key] != plan.design[key])
        raise BadInput(
            f"People have joined the study {quoted(plan.name)}, so its {changed} cannot change. "
            "Change that back, or give the study a new name."
        )
    if not store.study(plan.name) or design != plan.design:
        store.set_study(plan.name, token, plan.design)
    return token


def has_finished(store: Store, person: str) -> bool:
    """Whether a person has played all their games. It needs no plan, so it holds on a server with no study too."""
    found = store.person(person)
    study = store.study(found.study) if found else None
    return study is not None and sum(bool(result) for *_, result in store.games_of(person)) >= study[1]["games"]


class StudyService:
    def __init__(self, hall: GameManager, plan: Study) -> None:
        self.plan, self._hall, self._store = plan, hall, hall.store
        self.token = register(hall.store, plan)
        self._lock = asyncio.Lock()

    def welcome(self) -> dict[str, Any]:
        plan, spec = self.plan, self.plan.spec
        return {
            "study": plan.name,
            "welcome": plan.welcome,
            "games": plan.games,
            "game": spec.game,
            "rules": spec.rules,
        }

    async def join(self, name: str) -> str:
        name, study = checked_name(name), self.plan.name
        async with self._lock:
            number = (await asyncio.to_thread(self._store.people_by_study))[study]
            if number >= self.plan.most_people:
                raise Refusal(429, "This study is full.")
            person = Person(new_token(), study, number, name)
            await asyncio.to_thread(self._store.add_person, person)
        return person.token

    async def _person(self, token: str) -> tuple[Person, list[Meeting], list[tuple[str, int, Any]]]:
        person, plan = await asyncio.to_thread(self._store.person, token), self.plan
        if not person or person.study != plan.name:
            raise no_such_link()
        order = meetings(person.number, len(plan.opponents), plan.spec.players, plan.games)
        return person, order, await asyncio.to_thread(self._store.games_of, token)

    async def progress(self, token: str) -> dict[str, Any]:
        person, order, begun = await self._person(token)
        finished, names = await asyncio.to_thread(has_finished, self._store, token), list(self.plan.opponents)
        played = [
            {"token": link, "seat": seat, "result": result, "opponent": names[meeting.opponent] if finished else None}
            for meeting, (link, seat, result) in zip(order, begun, strict=False)
        ]
        return self.welcome() | {"name": person.name, "played": played, "finished": finished}

    async def next_game(self, token: str) -> str:
        """The link to the game that a person is in, or else to a new one. A bad game cannot be skipped."""
        async with self._lock:
            person, order, begun = await self._person(token)
            if begun and not begun[-1][2]:
                return begun[-1][0]
            if len(begun) == len(order):
                raise Refusal(409, "You have played all your games.")
            place, plan = len(begun), self.plan
            seats = [Seat("", list(plan.opponents)[order[place].opponent])] * plan.spec.players
            seats[order[place].seat] = Seat(person.name)
            notes: dict[str, Any] = {"study": plan.name, "participant": person.number + 1, "order": place + 1}
            seats = await self._hall.open_game(plan.spec, seats, token, place, **notes, planned=plan.games)
            return str(seats[order[place].seat].token)
