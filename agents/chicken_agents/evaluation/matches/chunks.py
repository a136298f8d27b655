"""A chunk of a match: a run of game numbers, played in every rotation by one worker.

Where chunks begin and end depends on the match alone, never on the workers or the clock, and so neither do results.
"""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chicken_agents.evaluation.matches.entrants import QUICK, SLOW, UNKNOWN, Entrant
from chicken_agents.evaluation.matches.loop import EMPTY, Played, Slots, advance
from chicken_agents.evaluation.matches.recording import ActionLog, RecordFormatter
from chicken_agents.games import support
from chicken_envs import Record, Spec, Table
from chicken_envs.asking import Asker, Choices, IllegalAnswer, wants_context
from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import streams
from chicken_envs.errors import describe, raised_at

WIDTH = 1024  # slots; more would fall out of the processor's cache
CHUNKS = 32  # to share among workers, where the sizes below allow
GAMES_IN_A_CHUNK = {QUICK: (1024, 16384), UNKNOWN: (8, 512), SLOW: (1, 32)}  # least and most
MOST_RECORDED = 1024  # games in a chunk, whose records wait in memory


@dataclass(frozen=True)
class Chunk:
    spec: Spec
    entrants: tuple[Entrant, ...]
    seed: int
    first: int  # game number
    groups: int
    luck: bool = False
    record: bool = False

    @property
    def pace(self) -> int:
        return max(entrant.pace for entrant in self.entrants)

    def _size(self) -> int:
        least, most = (max(1, games // self.spec.players) for games in GAMES_IN_A_CHUNK[self.pace])
        size = min(max(-(-self.groups // CHUNKS), least), most)
        return min(size, MOST_RECORDED // self.spec.players) if self.record else size

    @property
    def parts(self) -> int:
        return -(-self.groups // self._size())

    def split(self) -> Iterator["Chunk"]:
        size, end = self._size(), self.first + self.groups
        return (replace(self, first=first, groups=min(size, end - first)) for first in range(self.first, end, size))

    def packed(self) -> "Chunk":
        return replace(self, entrants=tuple(entrant.packed() for entrant in self.entrants))


@dataclass(frozen=True)
class Fault:
    """An agent raised, or moved illegally."""

    agent: str
    problem: str
    number: int | None = None  # of the game
    position: str | None = None
    record: str | None = field(default=None, repr=False)  # the game up to there, as a line of a record file

    def __str__(self) -> str:
        where = "" if self.number is None else f" in game {self.number}"
        position = f" Position: {self.position}." if self.position and self.position not in self.problem else ""
        return f"{self.agent} failed{where}: {self.problem.rstrip('.')}.{position}"


@dataclass(frozen=True)
class Finished:
    played: Played
    records: list[str]


def play_chunk(chunk: Chunk) -> Finished | Fault:
    agents = []
    for place, entrant in enumerate(chunk.entrants):
        seed = int(streams(chunk.seed, f"agent {place} from {chunk.first}")[0]) % 2**31  # tells nothing of the luck
        try:
            agents.append(entrant.agent(chunk.spec, seed))
        except (Exception, SystemExit) as error:
            cause = error.__cause__ or error
            return Fault(entrant.name, f"it could not be made: {describe(cause)}{raised_at(cause)}")
    return _Play(chunk, agents, chunk.record or not all(entrant.is_ours for entrant in chunk.entrants)).run()


class _Play:
    """A chunk in play. With `logged`, every choice is kept, so that its games can be recorded."""

    def __init__(self, chunk: Chunk, agents: list[Any], logged: bool) -> None:
        spec = chunk.spec
        self.chunk, self.spec, self.agents, self.games = chunk, spec, agents, chunk.groups * spec.players
        self.remembers = any(map(wants_context, agents))
        self.slots = Slots.blank(spec, min(self.games, WIDTH), self.remembers)
        self.played, self.log = Played.blank(self.games, spec.players), ActionLog() if logged else None
        self.asker = Asker(spec, len(self.slots.games))
        self.formatter = RecordFormatter(spec, [entrant.name for entrant in chunk.entrants], chunk.seed)

    def run(self) -> Finished | Fault:
        chunk, spec, slots, played = self.chunk, self.spec, self.slots, self.played
        game_support = support(spec)  # loading it also binds what the loop counts
        regrets = game_support.regret_meter(spec) if chunk.luck else None
        roots, dealt = streams(chunk.seed), 0
        while True:
            before = slots.playing.copy()
            dealt = advance(slots, spec.rulebook, roots, chunk.first, dealt, played)
            if self.remembers and (fault := self._forget(np.flatnonzero(slots.playing != before))):
                return fault
            if not any(waiting := slots.waiting.tolist()):
                return Finished(played, self._records() if chunk.record else [])
            for place, count in enumerate(waiting):
                if count and (ending := self._ask(place, count)):
                    return ending
            if regrets:
                rows = np.flatnonzero(slots.playing != EMPTY)
                movers = slots.playing[rows], slots.games["to_move"][rows]
                played.given_away[movers] += regrets(slots.games, rows, slots.actions[rows])
            if self.log:
                self.log.add(slots)

    def _records(self) -> list[str]:
        assert self.log
        players, moves = self.spec.players, self.played.moves.tolist()
        return [
            self.formatter.line(self.chunk.first + index // players, index % players, made, moves[index])
            for index, made in enumerate(self.log.by_game(self.games))
        ]

    def _forget(self, rows: Array) -> Fault | None:
        try:
            self.asker.forget(rows)
        except (Exception, SystemExit) as error:
            pairs = zip(self.chunk.entrants, self.agents, strict=True)
            names = " or ".join({entrant.name: None for entrant, agent in pairs if hasattr(agent, "forget")})
            return Fault(names, f"its forget raised {describe(error)}{raised_at(error)}")
        return None

    def _ask(self, place: int, count: int) -> Finished | Fault | None:
        """Puts an agent's choices into its slots. If it fails, returns how the chunk ends."""
        slots, rows = self.slots, self.slots.rows[place, :count]
        shown = slots.observations[place, :count], slots.masks[place, :count], slots.keys[place, :count]
        try:
            slots.actions[rows] = self.asker.ask(
                self.agents[place], Choices(slots.games, slots.histories, rows, *shown)
            )
        except (Exception, SystemExit) as error:
            if not self.log:  # our own agents play the same games again
                return _Play(self.chunk, self.agents, logged=True).run()
            return self._fault(place, rows, error)
        return None

    def _fault(self, place: int, rows: Array, error: BaseException) -> Fault:
        assert self.log
        spec, choices = self.spec, self.log.by_game(self.games)

        def record(slot: int, **notes: str) -> str:
            game, index = self.slots.games[slot], int(self.slots.playing[slot])
            number, moves = int(game["number"]), int(game["moves"])
            return self.formatter.line(number, index % spec.players, choices[index], moves, **notes)

        if isinstance(error, IllegalAnswer):
            slot, notes = error.row, {"fault": str(error)}
        else:
            slot, culprit = _failing_alone(self.agents[place], rows, record)
            raised, scope = (culprit, "") if culprit else (error, f", on a batch of {len(rows)} positions")
            notes = {
                "fault": f"it raised {describe(raised)}{raised_at(raised)}{scope}",
                "traceback": "".join(traceback.format_exception(raised, limit=-20, chain=False)),
            }
        game = self.slots.games[slot]
        position = spec.position(spec.view(game, int(game["to_move"])))
        name = self.chunk.entrants[place].name
        return Fault(name, notes["fault"], int(game["number"]), position, record(slot, **notes))


def _failing_alone(agent: Any, slots: Array, record: Callable[[int], str]) -> tuple[int, BaseException | None]:
    """The first slot whose game makes the agent raise by itself, and what it raised."""
    for slot in slots.tolist():
        try:
            Table.from_record(Record.from_json(record(slot))).ask(agent)
        except IllegalAnswer:
            continue
        except (Exception, SystemExit) as error:
            return slot, error
    return int(slots[0]), None
