"""Everything behind a teacher's link: the class's progress, the report and the records."""

from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from chicken_agents.apps.web.downloads import Downloads
from chicken_agents.apps.web.jobs import Wait, still_working
from chicken_agents.apps.web.site import Site
from chicken_agents.apps.web.study_service import StudyService

_TYPES = {"report.html": "text/html", "report.csv": "text/csv", "records.jsonl": "application/jsonl"}


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/teachers/{token}")
    downloads = {key: Downloads(site.store, key, site.reviews) for key in site.studies}

    def study_of(token: str) -> StudyService:
        return site.study_behind(token, for_teacher=True)

    @router.get("")
    async def overview(token: str) -> dict[str, Any]:
        study = study_of(token)
        return await study.overview() | {"judging": downloads[study.id].judging}

    @router.post("/reviews")
    async def judge_games(token: str, wait: Wait = 0) -> Response:
        """Judges the games so far, which can take longer than a browser waits for a download."""
        is_done = await downloads[study_of(token).id].judge_games(wait)
        return JSONResponse({}) if is_done else still_working()

    @router.get("/{name}")
    async def download(
        token: str, name: Literal["report.html", "report.csv", "records.jsonl"], coach: bool = True
    ) -> Response:
        content = await downloads[study_of(token).id].file(name, coach)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(content, headers=headers, media_type=_TYPES[name])

    return router
