"""QR codes of links, for pages to draw."""

import segno
from fastapi import APIRouter
from pydantic import BaseModel, Field

from chicken_agents.apps.web.site import Site


class Link(BaseModel):
    link: str = Field(max_length=400, pattern=r"^https?://[!-~]+$")


def routes(site: Site) -> APIRouter:
    router = APIRouter()

    @router.post("/qr")
    def qr_code(wanted: Link) -> dict[str, list[str]]:
        """The code's squares with their white border, a text of 0s and 1s for each row."""
        return {"rows": ["".join(map(str, row)) for row in segno.make_qr(wanted.link, error="M").matrix_iter()]}

    return router
