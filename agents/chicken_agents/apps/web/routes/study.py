"""A study's link, and each person's own."""

import asyncio
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from chicken_agents.apps.store import Person
from chicken_agents.apps.web.refusal import no_such_link
from chicken_agents.apps.web.site import Site


class Joining(BaseModel):
    name: str
    key: str | None = Field(None, pattern="^[0-9a-f]{32}$")


def routes(site: Site) -> APIRouter:
    router = APIRouter()

    async def person_of(token: str) -> Person:
        if not (person := await asyncio.to_thread(site.store.person, token)):
            raise no_such_link()
        return person

    @router.get("/studies/{token}")
    async def welcome(token: str) -> dict[str, Any]:
        return await site.study_behind(token).welcome()

    @router.post("/studies/{token}/people", status_code=201)
    async def join(token: str, joining: Joining) -> dict[str, str]:
        return {"token": await site.study_behind(token).join(joining.name, joining.key)}

    @router.get("/people/{token}")
    async def progress(token: str) -> dict[str, Any]:
        person = await person_of(token)
        return await site.studies[person.study].progress(person)

    @router.post("/people/{token}/next")
    async def next_game(token: str) -> dict[str, str]:
        person = await person_of(token)
        return {"token": await site.studies[person.study].next_game(person)}

    return router
