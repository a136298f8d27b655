"""The coach's view of one game: the chance to win move by move, and luck apart from skill.

For each seat,   result = chance at the start - what it gave away + what rivals gave it + luck.
With exact values every term is measured. With estimates the start is a fair share, a move's loss is shared equally
among the mover's rivals, and luck is what remains.
"""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from chicken_agents.apps.coach.choices import values_at
from chicken_agents.apps.data_folder import games_in
from chicken_agents.core.judge import Judge
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.reports.console import captured, new_console
from chicken_agents.evaluation.grading.decisions import Decisions, decisions_of, histories_of, shares_of
from chicken_agents.evaluation.grading.judges import judge
from chicken_agents.evaluation.grading.losses import Losses, grade_of, losses_of
from chicken_envs import BadInput, Record
from chicken_envs.files import AnyPath, write_whole
from chicken_envs.saves import pick_game
from chicken_envs.stored_work import check_outputs

COSTLIEST = 3  # moves a seat
WORTH_A_WORD = 0.001  # smaller losses are not listed
PROGRESS_STEPS = 50

Chances = list[float | None]  # by seat


@dataclass(frozen=True)
class MoveReview:
    """The coach's verdict on one move. Chances and losses run from 0 to 1.

    Attributes:
        number: Which move of the game it is, from 1.
        seat: Who made it.
        move: Its name.
        forced: Whether it was the only legal move.
        chances: Each seat's chance to win after it, or `None` where that is not known. An estimate is as that seat
            could know it, so estimates need not add up to 1.
        loss: The chance to win that it gave away.
        error: The standard error of `loss`, which is 0 where values are exact.
        better: The best move, if the loss is beyond doubt.
        grade: `"inaccuracy"`, `"mistake"`, `"blunder"` or `None`.
        position: The position before it, in one line.
    """

    number: int
    seat: int
    move: str
    forced: bool
    chances: Chances
    loss: float
    error: float
    better: str | None
    grade: str | None
    position: str


@dataclass(frozen=True)
class SeatReview:
    """One player's luck and skill in a game.

    Attributes:
        seat: The player's seat.
        name: The player's name in the record.
        result: Their share of the win, or `None` if the game has no winner.
        luck: What throws and deals added to their chance to win, or `None` where that is not known.
        loss: The chance that their moves gave away. Estimates under zero count here, though a move shows them as 0.
        error: The standard error of `loss`.
        unforced: How many choices they had.
        loss_per_move: The mean loss of those choices.
        adjusted: The result without the luck. It can fall outside 0 to 1.
        costliest: The numbers of their worst moves, the worst first.
    """

    seat: int
    name: str
    result: float | None
    luck: float | None
    loss: float
    error: float
    unforced: int
    loss_per_move: float
    adjusted: float
    costliest: list[int]


@dataclass(frozen=True)
class Review:
    """The coach's view of one game. `print` shows it as the `review` command does.

    Attributes:
        exact: Whether the values are exact, or else estimates.
        judge: What the values come from.
        players: The players' names, by seat.
        start: Each seat's chance to win before the first move.
        moves: A verdict on every move.
        seats: Each player's luck and skill.
        record: The game.
    """

    exact: bool
    judge: str
    players: list[str]
    start: Chances
    moves: list[MoveReview]
    seats: list[SeatReview]
    record: Record = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `review --json` prints."""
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

    # The modules that show a review import this one, so these import them late.

    def save_html(self, path: AnyPath) -> None:
        """Writes one page with the graph and a replay in pictures. It never replaces recorded games or weights."""
        from chicken_agents.apps.coach.page import review_page

        check_outputs(path)
        write_whole(path, review_page(self))

    def replay(self) -> None:
        """Steps through the game in the terminal, reading the keyboard."""
        from chicken_agents.apps.coach.console import replay

        replay(new_console(), self)

    def __str__(self) -> str:
        from chicken_agents.apps.coach.console import print_review

        return captured(print_review, self)


def review_game(
    record: Record | AnyPath,
    number: int | None = None,
    *,
    effort: int | None = None,
    threads: int | None = None,
    show_progress: bool = False,
) -> Review:
    """Judges every move of a game, finished or not, on what its mover could know.

    Args:
        record: A game. Or a record file, or the data folder of `play` or `serve`, of which one game is replayed.
        number: Which of the games in that file or folder, from 1. By default, the last.
        effort: How many futures an estimate samples. Four times as many halve its noise.
        threads: By default, one for each core.
        show_progress: Whether to show a progress bar.

    Examples:
        >>> from chicken_agents import play_match
        >>> from chicken_envs import game_spec
        >>> short = game_spec("dice", target=2000, opening=500)
        >>> _ = play_match(short, ["optimal", "random"], games=2, record="games.jsonl")
        >>> [(seat.name, seat.loss > 0.001) for seat in review_game("games.jsonl", 1).seats]
        [('optimal', False), ('random', True)]
    """
    if not isinstance(record, Record):
        record = pick_game(games_in(record), number, record)
    elif number is not None:
        raise BadInput("A number picks a game from a file or folder. Give a record by itself.")
    spec, decisions = record.spec, decisions_of(record)
    referee = judge(spec, effort=effort, threads=threads, show_progress=show_progress)
    losses = _judged(referee, record, decisions, show_progress)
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


def _judged(referee: Judge, record: Record, decisions: Decisions, show_progress: bool) -> Losses:
    count, parts, histories = len(decisions.actions), [], None if referee.exact else histories_of(record)
    with progress_bar("Reviewing", count, show_progress and not referee.exact) as update:
        for rows in np.array_split(np.arange(count), 1 if referee.exact else PROGRESS_STEPS):
            asked = decisions.observations[rows], decisions.masks[rows], decisions.actions[rows]
            parts.append(losses_of(referee, *asked, None if histories is None else histories[rows]))
            update(count * len(parts) / PROGRESS_STEPS)
    return Losses(*map(np.concatenate, zip(*parts, strict=True)))


def _chances(referee: Judge, record: Record, decisions: Decisions, losses: Losses) -> list[Chances]:
    """Each seat's chance at the start and after every move, its throw included."""
    players, end = record.spec.players, decisions.end
    movers, values = decisions.seats.tolist(), np.clip(losses.played + losses.loss, 0, 1).tolist()
    if end.to_move is not None:
        movers.append(end.to_move)
        values.append(float(np.nanmax(values_at(referee, [end])[0])))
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
