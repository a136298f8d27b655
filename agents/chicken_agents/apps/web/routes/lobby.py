"""Choosing a game and starting it."""

import asyncio
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictBool, StrictInt

from chicken_agents.apps.store import Seat
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.site import Settings, Site
from chicken_agents.apps.web.study_service import has_finished
from chicken_envs import GAMES, BadInput, Spec, game_spec
from chicken_envs.games.interface import MOST_SEATS


class Rules(BaseModel):
    game: str
    rules: dict[str, StrictBool | StrictInt | str] = {}

    def spec(self, settings: Settings, **fixed: int) -> Spec:
        if "max_turns" in self.rules:
            raise BadInput("max_turns cannot be set from a browser.")
        for name, value in fixed.items():
            if self.rules.get(name, value) != value:
                raise BadInput(f"{name} must be {value}, the number of seats.")
        return game_spec(self.game, **settings.rules_for(self.game) | self.rules | fixed)


class WantedSeat(BaseModel):
    name: str = ""
    agent: str | None = None


class NewGame(Rules):
    seats: list[WantedSeat] = Field(max_length=MOST_SEATS)
    person: str = Field("", pattern=r"^[\w-]*$")  # while a study runs, only those who have finished it play freely


def routes(site: Site) -> APIRouter:
    router = APIRouter()

    @router.get("/menu")
    async def menu() -> dict[str, Any]:
        games = {
            game: {
                "options": [vars(option) for option in kind.OPTIONS if option.name not in ("players", "max_turns")],
                "house": {name: value for name, value in site.settings.rules_for(game).items() if name != "max_turns"},
                "agents": [agent for agent in site.rivals.menu(game) if not site.study or agent["about"]],
            }
            for game, kind in GAMES.items()
        }
        return {"games": games, "study": site.study is not None}

    @router.post("/rules")
    async def complete_rules(wanted: Rules) -> dict[str, Any]:
        return {"rules": (await asyncio.to_thread(wanted.spec, site.settings)).rules}

    @router.post("/games", status_code=201)
    async def start_game(wanted: NewGame) -> dict[str, Any]:
        if site.study and not await asyncio.to_thread(has_finished, site.store, wanted.person):
            raise Refusal(403, "This server is running a study. Free play opens once you have finished it.")
        spec = await asyncio.to_thread(wanted.spec, site.settings, players=len(wanted.seats))
        seats = await site.games.open_game(spec, [Seat(seat.name, seat.agent) for seat in wanted.seats])
        return {"seats": [seat._asdict() for seat in seats]}

    return router
