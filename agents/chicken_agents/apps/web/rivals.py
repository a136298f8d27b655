"""The agents on offer. A browser picks one by its name here, and can name nothing else to load."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from chicken_agents.apps.web.executor import Executor
from chicken_agents.apps.web.solves import Solves
from chicken_agents.games import support
from chicken_envs import GAMES, Agent, BadInput, Spec, Table, agent_names, game_spec, load_agent
from chicken_envs.asking import Asker, wants_context
from chicken_envs.errors import unknown

THREADS_EACH = 8
SLICE = 0.05  # seconds of moves that are stored together
NEEDS_SOLVING = ("optimal", "best")
PLANNERS = ("optimal", "search", "rollouts")  # each plays only the games that list it
ABOUT = {
    "random": "any legal move",
    "novice": "a beginner",
    "heuristic": "a sound player",
    "rollouts": "tries each play",
    "learned": "taught by self-play",
    "search": "thinks ahead",
    "optimal": "perfect, for two players",
    "best": "the strongest for these rules",
}

log = logging.getLogger(__name__)


class Seated(NamedTuple):
    """An agent with memory, which stays with one game until that is over."""

    agent: Agent
    asker: Asker


class Rivals:
    def __init__(self, named: dict[str, str], solves: Solves) -> None:
        built_in = [*ABOUT, *(name for name in agent_names() if name not in ABOUT)]
        self._sources = {name: name for name in built_in} | named
        self._games = {
            name: [game for game in GAMES if name not in PLANNERS or name in support(game).planners]
            for name in self._sources
        }
        self._solves, self._lock = solves, threading.Lock()
        self._executors: dict[str, Executor] = defaultdict(lambda: Executor(THREADS_EACH))
        self._idle: Callable[[str, Spec], list[Agent]] = lru_cache(maxsize=64)(lambda name, spec: [])

    def menu(self, game: str) -> list[dict[str, str]]:
        return [{"name": name, "about": ABOUT.get(name, "")} for name in self._sources if game in self._games[name]]

    def can_play(self, name: str, spec: Spec) -> bool:
        """Whether a game against this agent would start. It may load the agent, but solves nothing."""
        source = self._sources[name]
        if source in NEEDS_SOLVING:
            return self._solves.allows(spec) and (source == "best" or support(spec).can_solve(spec))
        if source in support(spec).scripted:
            return True
        try:
            with suppress(BadInput), self._borrowed(name, spec):
                return True
        except Exception:  # another package's agent, which must not take the lobby down with it
            log.exception("The agent %s failed to load.", name)
        return False

    def try_out(self, name: str, spec: Spec) -> None:
        """Lets an agent make a choice now, so that no person waits while its code compiles."""
        table = Table(spec, 0)
        while not table.over and len(legal := table.legal_actions()) == 1:
            table.play(legal[0])
        with self._borrowed(name, spec) as agent:
            if not table.over:
                table.ask(agent)
        Table.from_record(table.record())  # as opening a game does

    def try_built_in(self) -> None:
        """Tries the built-in agents that need no solving."""
        for name in ABOUT.keys() - NEEDS_SOLVING:
            for game in self._games[name]:
                with suppress(BadInput):
                    self.try_out(name, game_spec(game))

    def try_named(self, name: str) -> None:
        """Offers an agent for the games that it can play, and refuses one that plays none."""
        errors = {}
        for game in GAMES:
            try:
                self.try_out(name, game_spec(game))
            except BadInput as error:
                errors[game] = error
        self._games[name] = [game for game in GAMES if game not in errors]
        if not self._games[name]:
            raise next(iter(errors.values()))

    def _take(self, name: str, spec: Spec) -> Agent:
        """An agent that no other thread is using."""
        with self._lock:
            if idle := self._idle(name, spec):
                return idle.pop()
        try:
            return load_agent(self._sources[name], spec, threads=1)
        except BadInput as error:
            raise BadInput(str(error).replace(self._sources[name], name)) from None  # a path is the owner's business

    @contextmanager
    def _borrowed(self, name: str, spec: Spec) -> Iterator[Agent]:
        yield (agent := self._take(name, spec))
        self._idle(name, spec).append(agent)

    async def executor(self, name: str, spec: Spec) -> Executor:
        """An agent's own threads, once it is ready to play under these rules."""
        if name not in self._sources:
            raise unknown("agent", name, self._sources)
        if self._sources[name] in NEEDS_SOLVING:
            await self._solves.ensure(spec)
        return self._executors[name]

    async def name_in_records(self, name: str, spec: Spec) -> str:
        """Checks that an agent can play under these rules. A built-in one is named with its version."""

        def load() -> str:
            with self._borrowed(name, spec) as agent:
                return str(getattr(agent, "name", name)) if name in ABOUT else name

        return await (await self.executor(name, spec)).run(load)

    def moves(self, name: str, table: Table, seats: set[int], seated: dict[str, Seated]) -> list[int]:
        """One or more moves for the `seats` that this agent holds, played on `table`. To be run by its executor.

        An agent with memory is left in `seated`, which belongs to the game. Any copy of another agent will do.
        """
        spec, made = table.game_spec, len(table.actions)
        agent, asker = seated.get(name) or (self._take(name, spec), Asker(spec))
        if wants_context(agent):
            seated[name] = Seated(agent, asker)
        until = time.monotonic() + SLICE
        while table.to_move in seats and (len(table.actions) == made or time.monotonic() < until):
            legal = table.legal_actions()
            table.play(legal[0] if len(legal) == 1 else asker.ask_table(agent, table))
        if name not in seated:
            self._idle(name, spec).append(agent)
        return table.actions[made:]

    async def dismiss(self, seated: dict[str, Seated], spec: Spec) -> None:
        """Tells a finished game's agents to forget it, and frees them for other games."""
        while seated:
            name, (agent, asker) = seated.popitem()
            await self._executors[name].run(asker.forget)
            self._idle(name, spec).append(agent)
