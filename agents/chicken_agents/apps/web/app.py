"""The web application: pages, routes, and how a mistake is answered."""

import mimetypes
import sqlite3
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from chicken_agents.apps.web.game_manager import log
from chicken_agents.apps.web.guard import Guard
from chicken_agents.apps.web.refusal import Refusal, no_such_link
from chicken_agents.apps.web.routes import lobby, qr, seats, study, teacher
from chicken_agents.apps.web.site import Site
from chicken_envs import BadInput

STATIC = Path(__file__).with_name("static")
PAGES = {
    "/": "lobby",
    "/seat/{token}": "table",
    "/seat/{token}/coach": "coach",
    "/study/{token}": "study",
    "/person/{token}": "study",
    "/teacher/{token}": "teacher",
}


def make_app(site: Site) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain, which no browser will run
    # Its documentation pages would load scripts from outside, and its telemetry would pass on people's secret links.
    app = FastAPI(
        openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    )
    for module in (seats, lobby, study, teacher, qr):  # routes are tried in order, so the busiest go first
        app.include_router(module.routes(site), prefix="/api")
    for path, page in PAGES.items():
        app.add_api_route(path, _page(page))
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (Refusal, BadInput, RequestValidationError, HTTPException, sqlite3.OperationalError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, hosts=site.settings.hosts)
    return app


def _page(name: str) -> Callable[[], Awaitable[FileResponse]]:
    async def send() -> FileResponse:
        return FileResponse(STATIC / f"{name}.html")

    return send


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code == 404 and not request.url.path.startswith("/api/"):
        return FileResponse(STATIC / "lost.html", 404)
    status, message = 400, str(error)
    if isinstance(error, Refusal):
        status = error.status
    elif isinstance(error, HTTPException):
        status, message = error.status_code, str(no_such_link()) if error.status_code == 404 else error.detail
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        names = [part for part in first["loc"] if isinstance(part, str)]
        message = f"The request's {names[-1][:100]} is not right: {first['msg']}."
    elif isinstance(error, sqlite3.OperationalError):
        log.error("The games database failed: %s", error)
        status, message = 503, "The server could not store that, so nothing has changed. Tell whoever runs it."
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)
