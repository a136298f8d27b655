"""A study's link, and each person's own."""

import secrets
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from chicken_agents.apps.web.refusal import no_such_link
from chicken_agents.apps.web.site import Site
from chicken_agents.apps.web.study_service import StudyService


class Joining(BaseModel):
    name: str


def routes(site: Site) -> APIRouter:
    router = APIRouter()

    def usher(token: str | None = None) -> StudyService:
        if not site.study or not (token is None or secrets.compare_digest(token.encode(), site.study.token.encode())):
            raise no_such_link()
        return site.study

    @router.get("/studies/{token}")
    async def welcome(token: str) -> dict[str, Any]:
        return usher(token).welcome()

    @router.post("/studies/{token}/people", status_code=201)
    async def join(token: str, joining: Joining) -> dict[str, str]:
        return {"token": await usher(token).join(joining.name)}

    @router.get("/people/{token}")
    async def progress(token: str) -> dict[str, Any]:
        return await usher().progress(token)

    @router.post("/people/{token}/next")
    async def next_game(token: str) -> dict[str, str]:
        return {"token": await usher().next_game(token)}

    return router
