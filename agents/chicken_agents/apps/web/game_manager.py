"""All the games in play. A move is checked, then stored, and only then played where anyone can see it."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from typing import Any

from chicken_agents.apps.names import HUMAN, checked_name
from chicken_agents.apps.store import NewMoves, Seat, Store, StoredGame
from chicken_agents.apps.web.live import LiveGame, PendingMoves
from chicken_agents.apps.web.move_writer import MoveWriter
from chicken_agents.apps.web.refusal import Refusal, no_such_link
from chicken_agents.apps.web.rivals import Rivals
from chicken_agents.games import support
from chicken_envs import BadInput, Spec, Table
from chicken_envs.errors import describe

MOST_GAMES = 200
OPEN_FOR = 3600  # seconds after its last move that an unfinished game counts as open
IN_MEMORY_FOR = 600  # seconds after its last request
HENS = ("Henrietta", "Nugget", "Clucky", "Pepper", "Goldie", "Rocky", "Marigold", "Biscuit")

log = logging.getLogger(__name__)


def new_token() -> str:
    return secrets.token_urlsafe(18)


def new_seed() -> int:
    return secrets.randbits(128)  # too many to search for the one that fits a hand


class GameManager:
    def __init__(self, store: Store, rivals: Rivals, most_games: int = MOST_GAMES) -> None:
        self.store, self.rivals, self._most_games = store, rivals, most_games
        self.closing = False
        self.failures: dict[str, str] = {}  # by a study's person: why their opponent cannot play, for the teacher
        self.paused: set[str] = set()  # the people of studies whose opponents this server has not loaded
        self._games: dict[str, LiveGame] = {}
        self._seats: dict[str, tuple[str, int]] = {}
        self._opening, self._writer = asyncio.Lock(), MoveWriter(store)

    async def open_game(
        self, spec: Spec, wanted: Sequence[Seat], person: str | None = None, place: int | None = None, **notes: Any
    ) -> list[Seat]:
        """Starts a game. People's seats come back with their tokens, and agents' with a hen's name."""
        if all(seat.agent is not None for seat in wanted):
            raise BadInput("At least one seat must be a person's.")
        taken = [checked_name(seat.name).casefold() for seat in wanted if seat.agent is None]
        if len(set(taken)) < len(taken):
            raise BadInput("Two people have the same name. Give each their own, so that their results stay apart.")
        hens = [hen for hen in HENS if hen.casefold() not in taken]
        seats, players = [], []
        await self._check_room()
        for seat in wanted:
            if seat.agent is None:
                seats.append(Seat(checked_name(seat.name), token=new_token()))
                players.append(HUMAN + seats[-1].name)
            else:
                seats.append(Seat(hens.pop((place or 0) % len(hens)), seat.agent))
                players.append(await self.rivals.name_in_records(seat.agent, spec))
        record = Table(spec, new_seed()).record(players, **notes)
        async with self._opening:
            await self._check_room()
            await asyncio.to_thread(
                self.store.add_game, StoredGame(secrets.token_hex(8), record, tuple(seats), person, place)
            )
        return seats

    async def _check_room(self) -> None:
        if await asyncio.to_thread(self.store.games_open_since, time.time() - OPEN_FOR) >= self._most_games:
            raise Refusal(429, f"All {self._most_games} tables are in use. Try again when a game has finished.")

    async def seat(self, token: str) -> tuple[LiveGame, int]:
        """The game and seat of a link. Agents that were interrupted, by a restart say, take up their turn."""
        found = self._seats.get(token) or await asyncio.to_thread(self.store.seat_of, token)
        if not found:
            raise no_such_link()
        game_id, seat = found
        if game_id not in self._games:
            loaded = await asyncio.to_thread(lambda: LiveGame(self.store.game(game_id)))
            self._forget_idle_games()
            self._games.setdefault(game_id, loaded)
        game, self._seats[token] = self._games[game_id], found
        game.touched = time.monotonic()
        self._prompt(game)
        return game, seat

    def _forget_idle_games(self) -> None:
        for game in list(self._games.values()):
            if time.monotonic() - game.touched > IN_MEMORY_FOR and not game.thinking:
                del self._games[game.id]
                for seat in game.seats:
                    self._seats.pop(seat.token or "", None)

    async def play(self, game: LiveGame, seat: int, after: int, moves: Sequence[str]) -> None:
        """Makes a person's moves if exactly `after` moves came before them, so that none is ever made twice."""
        actions, presenter = [game.spec.parse_action(move) for move in moves], support(game.spec).presenter()
        if not all(presenter.leads_on(game.spec.action_names[action]) for action in actions[:-1]):
            # Refusing the move after a roll or a draw would tell what that brings, without making it.
            raise BadInput("Send one move, or a keep with its roll or bank.")
        async with game.lock:
            if after != game.made:
                raise Refusal(409, "The game has moved on since this page showed it.")
            await self._commit(game, await asyncio.to_thread(game.work_out, actions, {seat}))
        self._prompt(game)

    async def _commit(self, game: LiveGame, pending: PendingMoves) -> None:
        await self._writer.write(NewMoves(game.id, game.made, pending.moves, pending.table.result))
        game.advance(pending)

    def _prompt(self, game: LiveGame) -> None:
        if game.thinking:
            return
        if game.agent_to_move:
            game.thinking = asyncio.create_task(self._let_agents_play(game))
        elif game.table.over and game.seated:
            game.thinking = asyncio.create_task(self._dismiss_agents(game))

    async def _dismiss_agents(self, game: LiveGame) -> None:
        try:
            await self.rivals.dismiss(game.seated, game.spec)
        except Exception:
            log.exception("An agent failed to forget game %s.", game.id)
        finally:
            game.thinking = None

    async def _let_agents_play(self, game: LiveGame) -> None:
        try:
            while name := game.agent_to_move:
                if game.person in self.paused:
                    raise BadInput("Its study is not running. Start the server with that study's file.")
                executor = await self.rivals.executor(name, game.spec)
                await self._commit(game, await executor.run(self._think, game, name))
                game.trouble = None
                self.failures.pop(game.person or "", None)
        except Exception as error:  # an agent may be anyone's code, and its failure must stay within its game
            if game.person:
                self.failures[game.person] = f"{game.agent_to_move}: {describe(error)}"
            if not game.trouble:
                expected = isinstance(error, BadInput | Refusal)
                log.error("Game %s waits for %s: %s", game.id, game.agent_to_move, error, exc_info=not expected)
                game.trouble = "The computer cannot move just now. The game is saved. Tell whoever runs the server."
                game.wake()
        finally:
            game.thinking = None
        if game.table.over:
            self._prompt(game)

    def _think(self, game: LiveGame, name: str) -> PendingMoves:
        seats = {number for number, seat in enumerate(game.seats) if seat.agent == name}
        return game.work_out(self.rivals.moves(name, game.table.copy(), seats, game.seated), seats)

    def close(self) -> None:
        """Answers the browsers that are waiting for news."""
        self.closing = True
        for game in self._games.values():
            game.wake()
