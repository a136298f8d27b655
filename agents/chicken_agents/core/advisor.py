"""What `advise` needs from a game: a position from what a player says of it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from chicken_envs import BadInput, Spec, Table
from chicken_envs.errors import quoted
from chicken_envs.typed_numbers import whole_number


class Detail(NamedTuple):
    """One thing that a player can say of a position. It is a keyword of `advise`, and a flag of the command."""

    name: str
    form: str  # as --help shows it
    meaning: str
    is_number: bool = False  # or else it is text
    has_spaces: bool = False  # so that its flag takes several words

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"


class Advisor:
    details: ClassVar[tuple[Detail, ...]] = ()

    def position(self, spec: Spec, scores: Sequence[int] | None, details: dict[str, Any]) -> Table:
        """A table at which seat 0 is to move. `details` holds those that were given, each a number or a text."""
        raise BadInput(f"A position of {spec.title} cannot be typed in. In Python, give advise a Table.")

    def remarks(self, table: Table) -> list[str]:
        """Sentences that explain why a move that the player may expect is not listed."""
        return []

    def hidden_guess(self, table: Table) -> str | None:
        """A sentence on what the seat to move cannot see, going by what it can."""
        return None

    def follow_ups(self, table: Table, best_moves: Callable[[list[Table]], list[str]]) -> dict[int, str]:
        """By action, what comes next where a move is only half of a decision. `best_moves` names one for each table."""
        return {}


def checked_scores(scores: Any) -> list[int]:
    """One score for each seat."""
    if isinstance(scores, str) or not isinstance(scores, Iterable):
        raise BadInput(f"The scores of a position are a list, yours first, like [2350, 4100], not {quoted(scores)}.")
    return [whole_number("A score", score) for score in scores]
