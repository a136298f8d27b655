"""A chunk of a match: a run of game numbers, played in every rotation by one worker.

Where chunks begin and end depends on the match alone, never on the workers or the clock, and so neither do results.
"""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chicken_agents.evaluation.matches.entrants import QUICK, SLOW, UNKNOWN, Entrant
from chicken_agents.evaluation.matches.loop import EMPTY, Played, Slots, advance
from chicken_agents.evaluation.matches.recording import ActionLog, RecordFormatter
from chicken_agents.games import support
from chicken_envs import IllegalMove, Spec
from chicken_envs.compiled import Array
from chicken_envs.compiled.rng import streams
from chicken_envs.envs.actions import as_actions
from chicken_envs.errors import describe, raised_at
from chicken_envs.games.kernels import first_illegal
from chicken_envs.table import illegal_move, show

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


class _Stopped(Exception):
    """Carries a fault out of the loop: which agent, in which slot, what it did, and any traceback."""


def play_chunk(chunk: Chunk) -> Finished | Fault:
    agents = []
    for place, entrant in enumerate(chunk.entrants):
        seed = int(streams(chunk.seed, f"agent {place} from {chunk.first}")[0]) % 2**31  # tells nothing of the luck
        try:
            agents.append(entrant.agent(chunk.spec, seed))
        except (Exception, SystemExit) as error:
            cause = error.__cause__ or error
            return Fault(entrant.name, f"it could not be made: {describe(cause)}{raised_at(cause)}")
    return _play(chunk, agents, chunk.record or not all(entrant.is_ours for entrant in chunk.entrants))


def _play(chunk: Chunk, agents: list[Any], logged: bool) -> Finished | Fault:
    spec, games = chunk.spec, chunk.groups * chunk.spec.players
    slots, played, choices = Slots.blank(spec, min(games, WIDTH)), Played.blank(games, spec.players), ActionLog()
    roots, dealt, formatter = (
        streams(chunk.seed),
        0,
        RecordFormatter(spec, [each.name for each in chunk.entrants], chunk.seed),
    )
    game_support = support(spec)  # loading it also binds what the loop counts
    regrets = game_support.regret_meter(spec) if chunk.luck else None
    try:
        while True:
            dealt = advance(slots, spec.rulebook, roots, chunk.first, dealt, played)
            if not any(waiting := slots.waiting.tolist()):
                break
            for place, count in enumerate(waiting):
                if count:
                    _ask(spec, agents[place], slots, place, count)
            if regrets:
                rows = np.flatnonzero(slots.playing != EMPTY)
                movers = slots.playing[rows], slots.games["to_move"][rows]
                played.given_away[movers] += regrets(slots.games, rows, slots.actions[rows])
            if logged:
                choices.add(slots)
    except _Stopped as stop:
        if not logged:  # our own agents play the same games again
            return _play(chunk, agents, logged=True)
        place, slot, problem, trace = stop.args
        game, index = slots.games[slot], int(slots.playing[slot])
        number, position = int(game["number"]), spec.position(spec.view(game, int(game["to_move"])))
        notes = {"fault": problem} | ({"traceback": trace} if trace else {})
        record = formatter.line(
            number, index % spec.players, choices.by_game(games)[index], int(game["moves"]), **notes
        )
        return Fault(chunk.entrants[place].name, problem, number, position, record)
    lines = (
        formatter.line(chunk.first + index // spec.players, index % spec.players, made, int(played.moves[index]))
        for index, made in enumerate(choices.by_game(games) if chunk.record else ())
    )
    return Finished(played, list(lines))


def _ask(spec: Spec, agent: Any, slots: Slots, place: int, count: int) -> None:
    """Puts an agent's choices into its slots, once they are known to be legal."""
    rows = slots.rows[place, :count]
    try:
        masks = slots.masks[place, :count].view(bool)
        answer = agent.act(slots.observations[place, :count], masks, slots.keys[place, :count])
    except (Exception, SystemExit) as error:
        slot, culprit = _failing_alone(spec, agent, slots.games, rows)
        raised, scope = (culprit, "") if culprit else (error, f", on a batch of {count} positions")
        trace = "".join(traceback.format_exception(raised, limit=-20, chain=False))
        raise _Stopped(place, slot, f"it raised {describe(raised)}{raised_at(raised)}{scope}", trace) from None
    try:
        actions = as_actions(answer, count, "its actions")
    except IllegalMove as error:
        raise _Stopped(place, rows[0], str(error), "") from None
    if (wrong := first_illegal(0, count, slots.games, spec.rulebook, rows, actions, 0)) >= 0:
        slot = rows[wrong]
        raise _Stopped(place, slot, str(illegal_move(spec, slots.games[slot : slot + 1], int(actions[wrong]))), "")
    slots.actions[rows] = actions


def _failing_alone(spec: Spec, agent: Any, games: Array, rows: Array) -> tuple[int, BaseException | None]:
    """The first slot whose position makes the agent raise by itself, and what it raised."""
    for slot in rows.tolist():
        observation, mask, key = show(spec, games[slot : slot + 1], int(games[slot]["to_move"]))
        try:
            agent.act(observation[None], mask[None].view(bool), np.array([key], np.int64))
        except (Exception, SystemExit) as error:
            return slot, error
    return int(rows[0]), None
