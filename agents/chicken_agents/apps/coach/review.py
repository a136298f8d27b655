"""The coach's view of one game: the chance to win move by move, and luck apart from skill.

For each seat,   result = chance at the start - what it gave away + what rivals gave it + luck.
With exact values every term is measured. With estimates the start is a fair share, a move's loss is shared equally
among the mover's rivals, and luck is what remains.
"""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from chicken_agents.core.judge import Judge
from chicken_agents.core.progress import progress_bar
from chicken_agents.evaluation.grading.decisions import Decisions, decisions_of, shares_of
from chicken_agents.evaluation.grading.judges import judge
from chicken_agents.evaluation.grading.losses import Losses, grade_of, keys_for, losses_of
from chicken_envs import Record

COSTLIEST = 3  # moves a seat
WORTH_A_WORD = 0.001  # smaller losses are not listed
PROGRESS_STEPS = 50

Chances = list[float | None]  # by seat


@dataclass(frozen=True)
class MoveReview:
    number: int  # from 1
    seat: int
    move: str
    forced: bool
    chances: Chances  # after the move; an estimate is as that seat could know it, so they need not add up to 1
    loss: float
    error: float
    better: str | None  # only where the loss is beyond doubt
    grade: str | None
    position: str  # before the move


@dataclass(frozen=True)
class SeatReview:
    seat: int
    name: str
    result: float | None  # its share of the win; None for a game with no winner yet
    luck: float | None
    loss: float  # estimates that came out under zero count here, though a move shows them as 0
    error: float
    unforced: int
    loss_per_move: float
    adjusted: float  # the result without the luck
    costliest: list[int]


@dataclass(frozen=True)
class Review:
    exact: bool
    judge: str
    players: list[str]
    start: Chances
    moves: list[MoveReview]
    seats: list[SeatReview]
    record: Record = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "exact": self.exact,
            "judge": self.judge,
            "players": list(self.players),
            "start": list(self.start),
            "moves": [asdict(move) for move in self.moves],
            "seats": [asdict(seat) for seat in self.seats],
        }

    def curve(self, seat: int) -> list[tuple[int, float]]:
        """A seat's chance to win after each number of moves at which it is known."""
        points = enumerate([self.start, *(move.chances for move in self.moves)])
        return [(number, chance) for number, chances in points if (chance := chances[seat]) is not None]


def review_game(
    record: Record, *, effort: int | None = None, threads: int | None = None, show_progress: bool = False
) -> Review:
    """Judges every move of a game, finished or not, on what its mover could know."""
    spec, decisions = record.spec, decisions_of(record)
    referee = judge(spec, effort=effort, threads=threads, show_progress=show_progress)
    losses = _judged(referee, decisions, show_progress)
    start, *chances = _chances(referee, record, decisions, losses)
    unforced, clear = decisions.unforced, losses.clear
    moves = [
        MoveReview(
            number=index + 1,
            seat=move.seat,
            move=spec.action_names[decisions.actions[index]],
            forced=not unforced[index],
            chances=chances[index],
            loss=max(0.0, float(losses.loss[index])),
            error=float(losses.error[index]),
            better=spec.action_names[losses.better[index]] if clear[index] else None,
            grade=grade_of(losses.loss[index], losses.error[index]),
            position=spec.position(spec.view(decisions.states[index], move.seat)),
        )
        for index, move in enumerate(record.moves)
    ]
    seats = _seats(record, decisions, losses, moves, start, chances[-1] if chances else start)
    return Review(referee.exact, referee.name, list(record.players), start, moves, seats, record)


def _judged(referee: Judge, decisions: Decisions, show_progress: bool) -> Losses:
    count, parts = len(decisions.actions), []
    with progress_bar("Reviewing", count, show_progress and not referee.exact) as update:
        for rows in np.array_split(np.arange(count), 1 if referee.exact else PROGRESS_STEPS):
            parts.append(
                losses_of(referee, decisions.observations[rows], decisions.masks[rows], decisions.actions[rows])
            )
            update(count * len(parts) / PROGRESS_STEPS)
    return Losses(*map(np.concatenate, zip(*parts, strict=True)))


def _chances(referee: Judge, record: Record, decisions: Decisions, losses: Losses) -> list[Chances]:
    """Each seat's chance at the start and after every move, its throw included."""
    players, end = record.spec.players, decisions.end
    movers, values = decisions.seats.tolist(), np.clip(losses.played + losses.loss, 0, 1).tolist()
    if end.to_move is not None:
        observation, mask = (part[None] for part in end.observe()[:2])
        movers.append(end.to_move)
        values.append(float(np.nanmax(referee.values(observation, mask, keys_for(observation, "pick"))[0])))
    chances: list[Chances] = []
    for made, (mover, value) in enumerate(zip(movers, values, strict=True)):
        known: Chances = [1 - value if referee.exact else None] * players
        if made and not referee.exact and not record.moves[made - 1].outcome:
            known[movers[made - 1]] = float(losses.played[made - 1])
        known[mover] = value
        chances.append(known)
    if end.over:
        shares = shares_of(end)
        chances.append([shares[seat] if shares else None for seat in range(players)])
    if not referee.exact:
        chances[0] = [1 / players] * players
    return chances


def _seats(
    record: Record, decisions: Decisions, losses: Losses, moves: list[MoveReview], start: Chances, last: Chances
) -> list[SeatReview]:
    players, shares = record.spec.players, shares_of(decisions.end)
    given = np.maximum(np.bincount(decisions.seats, losses.loss, players), 0).tolist()
    seats = []
    for seat, name in enumerate(record.players):
        own = decisions.seats == seat
        unforced = int(decisions.unforced[own].sum())
        adjusted = (start[seat] or 0.0) - given[seat] + (sum(given) - given[seat]) / (players - 1)
        costly = [move for move in moves if move.seat == seat and move.better and move.loss >= WORTH_A_WORD]
        reached = last[seat]
        seats.append(
            SeatReview(
                seat=seat,
                name=name,
                result=shares[seat] if shares else None,
                luck=None if reached is None else reached - adjusted,
                loss=float(given[seat]),
                error=float(np.linalg.norm(losses.error[own])),
                unforced=unforced,
                loss_per_move=given[seat] / max(unforced, 1),
                adjusted=adjusted,
                costliest=[move.number for move in sorted(costly, key=lambda move: -move.loss)[:COSTLIEST]],
            )
        )
    return seats
