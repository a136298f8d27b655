"""Advice on one position at a real table."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from chicken_agents.apps.coach.choices import choices_table
from chicken_agents.apps.coach.hints import hint
from chicken_agents.core.advisor import Detail, checked_scores
from chicken_agents.core.reports.console import how_sure
from chicken_agents.games import support
from chicken_envs import GAMES, BadInput, Spec, Table, game_spec
from chicken_envs.agents import spec_of
from chicken_envs.errors import unknown
from chicken_envs.typed_numbers import read_whole


@dataclass(frozen=True)
class MoveAdvice:
    """One legal move, and what it is worth.

    Attributes:
        action: Its number in the action space.
        move: Its name, such as `"keep 1 5"`.
        spoken: The same in full, such as `"play 2-4 on the 2"` or `"keep 2 2 3 3 4 4 (three pairs)"`.
        then: After a keep, the better of `"roll"` and `"bank"`, or `"bust"`. `None` for other moves.
        win_chance: The mover's chance to win after it, from 0 to 1.
        error: The standard error of its gap to the best move. It is 0 where values are exact.
        worse: Whether that gap is beyond doubt.
    """

    action: int
    move: str
    spoken: str
    then: str | None
    win_chance: float
    error: float
    worse: bool


@dataclass(frozen=True)
class Advice:
    """Every choice in one position. `print` shows it as the `advise` command does.

    Attributes:
        position: The position in one line, as it was understood.
        exact: Whether the values are exact, or else estimates.
        judge: What the values come from.
        moves: The legal moves, best first. There are none if a throw of the dice is a bust.
        remarks: Sentences that explain why a move is missing.
        guess: In Chickenfoot, a sentence on what the next player probably holds.
    """

    position: str
    exact: bool
    judge: str
    moves: list[MoveAdvice]
    remarks: list[str] = field(repr=False)
    guess: str | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `advise --json` prints."""
        return {"position": self.position, "bust": not self.moves} | asdict(self)

    def __str__(self) -> str:
        parts = [self.position[:1].upper() + self.position[1:], *self.remarks, *filter(None, [self.guess])]
        if self.moves:
            parts.insert(1, choices_table([asdict(move) for move in self.moves], self.exact))
            parts.append(how_sure(self.exact))
        return "\n\n".join(parts)


def advise(
    game: Spec | str | Table,
    scores: Sequence[int] | None = None,
    *,
    effort: int | None = None,
    threads: int | None = None,
    show_progress: bool = False,
    **details: Any,
) -> Advice:
    """Gives the chance to win after each choice in a position, judged on what the mover can see.

    Args:
        game: A game's name or a spec, with the position in `scores` and `details`. Or a `Table`, by itself.
        scores: Yours, then the others' in playing order. With a game's name, they set the number of players. In
            Chickenfoot they are the totals before this round, and may be left out.
        effort: How many futures an estimate samples. Four times as many halve its noise.
        threads: By default, one for each core.
        show_progress: Whether to show a progress bar if the game has to be solved first.
        **details: The rest of the position, as the command's flags take it, or as lists. Dice has `turn`, `throw`,
            `offer` and `dice_left`. Chickenfoot has `hand`, `moves` and `double`.

    Raises:
        BadInput: If the position cannot occur. The message says why.

    Examples:
        >>> from chicken_envs import game_spec
        >>> short = game_spec("dice", target=2000, opening=500)
        >>> best = advise(short, [500, 900], turn=300, throw="1 1 4 4 6 C").moves[0]
        >>> best.move, best.then, round(best.win_chance, 2)
        ('keep 1 1 C', 'bank', 0.6)
    """
    details = {name: value for name, value in details.items() if value is not None}
    if isinstance(game, Table) and (scores is not None or details):
        raise BadInput("A Table is a whole position, so give it without scores or other details.")
    table = game if isinstance(game, Table) else _position(game, scores, details)
    spec, found = table.game_spec, hint(table, effort=effort, threads=threads, show_progress=show_progress)
    position, moves = spec.position(table.view(table.to_move or 0)), [MoveAdvice(**move) for move in found["moves"]]
    remarks = support(spec).advisor().remarks(table)
    return Advice(position, found["exact"], found["judge"], moves, remarks, found["guess"])


def _position(game: Spec | str, scores: Sequence[int] | None, details: dict[str, Any]) -> Table:
    scores = None if scores is None else checked_scores(scores)
    spec = game_spec(game, players=len(scores)) if isinstance(game, str) and scores else spec_of(game)
    read = {name: _read(_detail(spec, name), value) for name, value in details.items()}
    return support(spec).advisor().position(spec, scores, read)


def _detail(spec: Spec, name: str) -> Detail:
    own = {detail.name: detail for detail in support(spec).advisor().details}
    if name in own:
        return own[name]
    for game in GAMES:
        for detail in support(game).advisor().details:
            if detail.name == name:
                raise BadInput(f"{detail.flag} is for {game}, not for {spec.game}.")
    raise unknown("detail of a position", name, own)


def _read(detail: Detail, value: object) -> int | str:
    if detail.is_number:
        return read_whole(detail.flag, value)
    return ", ".join(map(str, value)) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
