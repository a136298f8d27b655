"""Everything behind one seat's link."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, StrictInt

from chicken_agents.apps.web.frames import replayed
from chicken_agents.apps.web.jobs import Wait, still_working
from chicken_agents.apps.web.live import LiveGame
from chicken_agents.apps.web.refusal import Refusal
from chicken_agents.apps.web.site import Site
from chicken_envs import Record

QUICK_ANSWER = 0.4  # seconds; less than a page leaves a move on the table before it shows the next


class Position(BaseModel):
    after: StrictInt  # the moves made, as the page shows the game


class Moves(Position):
    moves: list[str] = Field(min_length=1, max_length=2)  # a keep may come with its roll or bank


def news(game: LiveGame, seat: int, after: int = -1) -> str:
    """The frames after `after` moves. If those are not at hand: the present frame, and the whole log."""
    choices = game.choices if game.table.to_move == seat else []
    present: dict[str, Any] = {"made": game.made, "over": game.table.over, "choices": choices, "trouble": game.trouble}
    if game.moments[0].made <= after <= game.made:
        frames = [frame for moment in game.moments if moment.made > after for frame in moment.frames[seat]]
    else:
        frames, present["log"] = game.moments[-1].frames[seat][-1:], game.log
    return _with(f'{{"frames": [{", ".join(frames)}]}}', present)


def _with(text: str, more: dict[str, Any]) -> str:
    """Adds keys to an object that is JSON already."""
    return f"{text[:-1]}, {json.dumps(more)[1:]}"


def _sent(text: str) -> Response:
    return Response(text, media_type="application/json")


def routes(site: Site) -> APIRouter:
    router = APIRouter(prefix="/seats/{token}")

    async def coached(token: str) -> tuple[LiveGame, int]:
        game, seat = await site.games.seat(token)
        if await site.is_blind(game):
            raise Refusal(403, "Hints and the coach open once you have finished all the games of the study.")
        return game, seat

    async def finished(token: str) -> tuple[LiveGame, int, Record]:
        game, seat = await coached(token)
        if not game.table.over:
            raise Refusal(403, "This shows every hand, so it opens once the game is over.")
        return game, seat, (await asyncio.to_thread(site.store.game, game.id)).record

    @router.get("")
    async def sit_down(token: str) -> Response:
        game, seat = await site.games.seat(token)
        present = news(game, seat)  # at once, so that an agent who opens the game is seen to
        blind = await site.is_blind(game)
        players = [
            {"name": other.name, "human": other.agent is None, "agent": None if blind else other.agent}
            for other in game.seats
        ]
        study = game.person and {"person": game.person, "game": (game.place or 0) + 1}
        table = {"game": game.spec.game, "rules": game.spec.rules, "seat": seat, "players": players, "study": study}
        about = {"id": game.id, "extras": game.notes.get("extras", []), "coached": not blind}
        return _sent(_with(present, table | about))

    @router.get("/news")
    async def follow(token: str, after: int, wait: Wait = 0) -> Response:
        game, seat = await site.games.seat(token)
        if after == game.made and not game.table.over and not site.games.closing:
            await game.wait_for_news(wait)
            if game.thinking:  # a quick answer goes out with the move that it answers, in one request
                await asyncio.wait([game.thinking], timeout=min(wait, QUICK_ANSWER))
        return _sent(news(game, seat, after))

    @router.post("/moves")
    async def move(token: str, wanted: Moves) -> Response:
        game, seat = await site.games.seat(token)
        await asyncio.shield(site.games.play(game, seat, wanted.after, wanted.moves))  # a stored move must be played
        return _sent(news(game, seat, wanted.after))

    @router.post("/hint")
    async def hint(token: str, position: Position, wait: Wait | None = None) -> Response:
        advice = await site.coaching.hint(*await coached(token), position.after, wait)
        return JSONResponse(advice) if advice else still_working()

    @router.get("/review")
    async def review(token: str, wait: Wait = 0) -> Response:
        ready = await site.coaching.review((await finished(token))[0], wait)
        return JSONResponse(ready) if ready else still_working()

    @router.get("/replay")
    async def replay(token: str, after: int) -> Response:
        _, seat, record = await finished(token)
        return JSONResponse(await asyncio.to_thread(replayed, record, after, seat))

    @router.get("/record")
    async def download(token: str) -> Response:
        game, _, record = await finished(token)
        headers = {"Content-Disposition": f'attachment; filename="{game.spec.game}-{game.id}.jsonl"'}
        return Response(replace(record, seed=None).to_json() + "\n", headers=headers, media_type="application/jsonl")

    return router
