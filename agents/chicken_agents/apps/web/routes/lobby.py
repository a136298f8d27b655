"""Choosing a game and starting it."""

import asyncio
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from chicken_agents.apps.store import Seat
from chicken_agents.apps.web.game_manager import new_token
from chicken_agents.apps.web.jobs import Jobs, Wait, still_working
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.site import Settings, Site
from chicken_agents.apps.web.study_service import has_finished
from chicken_agents.games import support
from chicken_envs import GAMES, BadInput, Spec, game_spec
from chicken_envs.errors import unknown
from chicken_envs.games import game_type
from chicken_envs.games.interface import MOST_SEATS

STARTS_REMEMBERED = 200
NOT_IN_THE_FORM = ("players", "max_turns", "preset")


def house_rules(settings: Settings, game: str) -> dict[str, Any]:
    """The options that the server was started with, a preset's among them."""
    return dict(game_type(game).with_preset(settings.rules_for(game)))


class Rules(BaseModel):
    game: str
    rules: dict[str, Any] = {}  # the game checks them, and says what each may be

    def spec(self, settings: Settings, **fixed: int) -> Spec:
        if "max_turns" in self.rules:
            raise BadInput("max_turns cannot be set from a browser.")
        for name, value in fixed.items():
            if self.rules.get(name, value) != value:
                raise BadInput(f"{name} must be {value}, the number of seats.")
        chosen = game_type(self.game).with_preset(self.rules)
        return game_spec(self.game, **house_rules(settings, self.game) | chosen | fixed)


class WantedSeat(BaseModel):
    name: str = ""
    agent: str | None = None


class NewGame(Rules):
    seats: list[WantedSeat] = Field(max_length=MOST_SEATS)
    person: str = Field("", pattern=r"^[\w-]*$")  # while a study runs, only those who have finished it play freely
    extras: list[str] = []  # such as shots, for every seat
    key: str | None = Field(None, pattern=r"^[0-9a-f]{32}$")  # a request that is sent again starts no second game


def routes(site: Site) -> APIRouter:
    router, starts = APIRouter(), Jobs[list[Seat]](STARTS_REMEMBERED)

    def on_offer(game: str) -> list[dict[str, str]]:
        return [agent for agent in site.rivals.menu(game) if not site.study or agent["about"]]

    @router.get("/menu")
    async def menu() -> dict[str, Any]:
        games = {
            game: {
                "options": [vars(option) for option in kind.OPTIONS if option.name not in NOT_IN_THE_FORM],
                "presets": kind.PRESETS,
                "house": {
                    name: value for name, value in house_rules(site.settings, game).items() if name != "max_turns"
                },
                "agents": on_offer(game),
                "labels": support(game).presenter().labels,
                "extras": support(game).presenter().extras,
            }
            for game, kind in GAMES.items()
        }
        return {"games": games, "study": site.study is not None}

    @router.post("/rules")
    def complete_rules(wanted: Rules) -> dict[str, Any]:
        return {"rules": wanted.spec(site.settings).rules}

    @router.post("/explanation")
    def explain_rules(wanted: Rules) -> dict[str, Any]:
        spec = game_spec(wanted.game, **wanted.rules)  # a game's own rules, whatever the house's are by now
        return {"explanation": [rule._asdict() for rule in support(spec).presenter().rules(spec)]}

    @router.post("/agents")
    def fitting_agents(wanted: Rules) -> dict[str, list[str]]:
        spec = wanted.spec(site.settings)
        return {"agents": [agent["name"] for agent in on_offer(spec.game) if site.rivals.can_play(agent["name"], spec)]}

    async def open_game(wanted: NewGame) -> list[Seat]:
        spec = await asyncio.to_thread(wanted.spec, site.settings, players=len(wanted.seats))
        for extra in wanted.extras:
            if extra not in (extras := support(spec).presenter().extras):
                raise unknown("extra", extra, extras)
        notes: dict[str, Any] = {"extras": sorted(set(wanted.extras))} if wanted.extras else {}
        return await site.games.open_game(spec, [Seat(seat.name, seat.agent) for seat in wanted.seats], **notes)

    @router.post("/games")
    async def start_game(wanted: NewGame, wait: Wait | None = None) -> Response:
        if site.study and not await asyncio.to_thread(has_finished, site.store, wanted.person):
            raise Refusal(403, "This server is running a study. Free play opens once you have finished it.")
        if wait is not None and not wanted.key:
            raise BadInput("With wait, send a key too, so that asking again finds the same game.")
        seats = await starts.result(wanted.key or new_token(), lambda: open_game(wanted), wait)
        return JSONResponse({"seats": [seat._asdict() for seat in seats]}, 201) if seats else still_working()

    return router
