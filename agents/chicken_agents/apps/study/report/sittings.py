"""A sitting is one person in one game: a row of the sheet, and what every figure is made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from chicken_agents.apps.names import is_unnamed, person_in
from chicken_agents.core.reports.console import rules_text
from chicken_agents.evaluation.grading.decisions import shares_of
from chicken_envs import Record, Table

T = TypeVar("T")

FINISHED, ABANDONED, NO_WINNER = "finished", "abandoned", "no winner"


@dataclass(frozen=True)
class Sitting:
    """One person in one game. The fields from `choices` to `judge` are None if no move was judged.

    Attributes:
        game_id: The game's id, or else its place among the games.
        source: `browser`, `terminal` or `file`.
        started: When the game began, in UTC.
        study: The study's title, or None for free play.
        rules: The game, and the rules that are not its defaults.
        person: The name that the person gave.
        participant: In a study, the person's number, from 1.
        order: Which of their games this is, from 1.
        planned: How many games they were to play.
        opponent: The agents at the table, or `people`.
        seat: From 0.
        status: `finished`, `abandoned` or `no winner`.
        result: The person's share of the win, in a finished game.
        score: The person's score.
        rival_score: The mean of the other scores.
        moves: How many moves the person made.
        hints: How many hints they took.
        choices: How many of the moves were unforced.
        loss: The chance to win that those gave away.
        luck: The part of the result that was luck.
        adjusted: The result without the luck.
        exact: Whether these are exact, and not estimates.
        judge: Where they come from.
        study_id: The study's id, which a corrected title does not change.
    """

    game_id: str
    source: str
    started: str | None
    study: str | None
    rules: str
    person: str
    participant: int | None
    order: int | None
    planned: int | None
    opponent: str
    seat: int
    status: str
    result: float | None
    score: int
    rival_score: float
    moves: int
    hints: int
    choices: int | None = None
    loss: float | None = None
    luck: float | None = None
    adjusted: float | None = None
    exact: bool | None = None
    judge: str | None = None
    study_id: str | None = None

    @property
    def who(self) -> str:
        """Two people may give one name, or none. Their numbers in a study, or else their games, tell them apart."""
        if self.participant is not None:
            return f"{self.participant}. {self.person}"
        return f"{self.person} ({self.game_id})" if is_unnamed(self.person) else self.person

    @property
    def identity(self) -> str:
        """The same for all of one person's sittings, however they capitalised their name."""
        return self.who.casefold()


def _note(record: Record, key: str, kind: type[T]) -> T | None:
    """Notes are the writer's own, so one of another kind is somebody else's."""
    value = record.notes.get(key)
    return value if type(value) is kind else None


def _opponent(record: Record, seat: int) -> str:
    if _note(record, "study", str) and (as_the_teacher_wrote := _note(record, "opponent", str)):
        return as_the_teacher_wrote
    others = [player for other, player in enumerate(record.players) if other != seat]
    return " + ".join(sorted({player if person_in(player) is None else "people" for player in others}))


def game_ids(records: Sequence[Record]) -> list[str]:
    """A name for each game that no other has: its id, or else its place."""
    ids = [_note(record, "id", str) for record in records]
    uses = Counter(ids)
    return [
        f"game {place}" if not own else own if uses[own] == 1 else f"{own}, game {place}"
        for place, own in enumerate(ids, 1)
    ]


def sittings_in(record: Record, game_id: str, review: dict[str, Any] | None) -> Iterator[Sitting]:
    table = Table.from_record(record)
    shares, scores, hints = shares_of(table), table.view(0)["scores"], _note(record, "hints", list) or []
    for seat, player in enumerate(record.players):
        if (person := person_in(player)) is None:
            continue
        yield Sitting(
            game_id=game_id,
            source=_note(record, "source", str) or "file",
            started=_note(record, "started", str),
            study=_note(record, "study_title", str) or _note(record, "study", str),
            study_id=_note(record, "study", str),
            rules=rules_text(record.spec),
            person=person,
            participant=_note(record, "participant", int),
            order=_note(record, "order", int),
            planned=_note(record, "planned", int),
            opponent=_opponent(record, seat),
            seat=seat,
            status=FINISHED if shares else NO_WINNER if table.over else ABANDONED,
            result=shares[seat] if shares else None,
            score=scores[seat],
            rival_score=(sum(scores) - scores[seat]) / (len(scores) - 1),
            moves=sum(move.seat == seat for move in record.moves),
            hints=hints[seat] if seat < len(hints) and type(hints[seat]) is int else 0,
            **(_coached(review, seat, bool(shares)) if review else {}),
        )


def _coached(review: dict[str, Any], seat: int, is_finished: bool) -> dict[str, Any]:
    """Moves count as far as a game went, but only a whole game has a result to take the luck out of."""
    own = review["seats"][seat]
    whole = {"luck": own["luck"], "adjusted": own["adjusted"]} if is_finished else {}
    return {"choices": own["unforced"], "loss": own["loss"], "exact": review["exact"], "judge": review["judge"]} | whole
