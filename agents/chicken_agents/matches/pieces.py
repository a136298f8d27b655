"""A piece of a match: a run of game numbers, played in every rotation by one worker.

Where pieces begin and end depends on the match alone, never on the workers or the clock, and so neither do results.
"""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from chicken_agents.matches.entrants import QUICK, SLOW, UNKNOWN, Entrant
from chicken_agents.matches.loop import Lanes, Played, advance
from chicken_agents.matches.recording import Choices, Scribe
from chicken_envs import IllegalMove, Spec
from chicken_envs.compiled import Array
from chicken_envs.compiled.luck import streams
from chicken_envs.envs.actions import as_actions
from chicken_envs.errors import describe, raised_at
from chicken_envs.games.kernels import first_illegal
from chicken_envs.table import illegal_move, show

WIDTH = 1024  # lanes; more would fall out of the processor's cache
PIECES = 32  # to share among workers, where the sizes below allow
GAMES_IN_A_PIECE = {QUICK: (1024, 16384), UNKNOWN: (8, 512), SLOW: (1, 32)}  # least and most
MOST_RECORDED = 1024  # games in a piece, whose records wait in memory


@dataclass(frozen=True)
class Piece:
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
        least, most = (max(1, games // self.spec.players) for games in GAMES_IN_A_PIECE[self.pace])
        size = min(max(-(-self.groups // PIECES), least), most)
        return min(size, MOST_RECORDED // self.spec.players) if self.record else size

    @property
    def parts(self) -> int:
        return -(-self.groups // self._size())

    def split(self) -> Iterator["Piece"]:
        size, end = self._size(), self.first + self.groups
        return (replace(self, first=first, groups=min(size, end - first)) for first in range(self.first, end, size))

    def packed(self) -> "Piece":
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
    """Carries a fault out of the loop: which agent, in which lane, what it did, and any traceback."""


def play_piece(piece: Piece) -> Finished | Fault:
    agents = []
    for place, entrant in enumerate(piece.entrants):
        seed = int(streams(piece.seed, f"agent {place} from {piece.first}")[0]) % 2**31  # tells nothing of the luck
        try:
            agents.append(entrant.agent(piece.spec, seed))
        except (Exception, SystemExit) as error:
            cause = error.__cause__ or error
            return Fault(entrant.name, f"it could not be made: {describe(cause)}{raised_at(cause)}")
    return _play(piece, agents, piece.record or not all(entrant.is_ours for entrant in piece.entrants))


def _play(piece: Piece, agents: list[Any], logged: bool) -> Finished | Fault:
    spec, games = piece.spec, piece.groups * piece.spec.players
    lanes, played, choices = Lanes.blank(spec, min(games, WIDTH)), Played.blank(games, spec.players), Choices()
    roots, dealt, scribe = streams(piece.seed), 0, Scribe(spec, [each.name for each in piece.entrants], piece.seed)
    if piece.luck:
        from chicken_agents.dice.solution import solution
        from chicken_agents.matches.luck import charge

        table = solution(spec).table
    try:
        while True:
            dealt = advance(lanes, spec.rulebook, roots, piece.first, dealt, played)
            if not any(waiting := lanes.waiting.tolist()):
                break
            for place, count in enumerate(waiting):
                if count:
                    _ask(spec, agents[place], lanes, place, count)
            if piece.luck:
                charge(lanes.games, spec.rulebook, table, lanes.playing, lanes.actions, played.given_away)
            if logged:
                choices.add(lanes)
    except _Stopped as stop:
        if not logged:  # our own agents play the same games again
            return _play(piece, agents, logged=True)
        place, lane, problem, trace = stop.args
        game, index = lanes.games[lane], int(lanes.playing[lane])
        number, position = int(game["number"]), spec.position(spec.view(game, int(game["to_move"])))
        notes = {"fault": problem} | ({"traceback": trace} if trace else {})
        record = scribe.line(number, index % spec.players, choices.by_game(games)[index], int(game["moves"]), **notes)
        return Fault(piece.entrants[place].name, problem, number, position, record)
    lines = (
        scribe.line(piece.first + index // spec.players, index % spec.players, made, int(played.moves[index]))
        for index, made in enumerate(choices.by_game(games) if piece.record else ())
    )
    return Finished(played, list(lines))


def _ask(spec: Spec, agent: Any, lanes: Lanes, place: int, count: int) -> None:
    """Puts an agent's choices into its lanes, once they are known to be legal."""
    rows = lanes.lanes[place, :count]
    try:
        masks = lanes.masks[place, :count].view(bool)
        answer = agent.act(lanes.observations[place, :count], masks, lanes.keys[place, :count])
    except (Exception, SystemExit) as error:
        lane, culprit = _failing_alone(spec, agent, lanes.games, rows)
        raised, scope = (culprit, "") if culprit else (error, f", on a batch of {count} positions")
        trace = "".join(traceback.format_exception(raised, limit=-20, chain=False))
        raise _Stopped(place, lane, f"it raised {describe(raised)}{raised_at(raised)}{scope}", trace) from None
    try:
        actions = as_actions(answer, count, "its actions")
    except IllegalMove as error:
        raise _Stopped(place, rows[0], str(error), "") from None
    if (wrong := first_illegal(0, count, lanes.games, spec.rulebook, rows, actions, 0)) >= 0:
        lane = rows[wrong]
        raise _Stopped(place, lane, str(illegal_move(spec, lanes.games[lane : lane + 1], int(actions[wrong]))), "")
    lanes.actions[rows] = actions


def _failing_alone(spec: Spec, agent: Any, games: Array, rows: Array) -> tuple[int, BaseException | None]:
    """The first lane whose position makes the agent raise by itself, and what it raised."""
    for lane in rows.tolist():
        observation, mask, key = show(spec, games[lane : lane + 1], int(games[lane]["to_move"]))
        try:
            agent.act(observation[None], mask[None].view(bool), np.array([key], np.int64))
        except (Exception, SystemExit) as error:
            return lane, error
    return int(rows[0]), None
