"""What the tables for people need from one game: its rules in words, and what a page or a terminal shows of it."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from rich.console import RenderableType
from rich.text import Text

from chicken_envs import Spec, Table
from chicken_envs.games import View


class Rule(NamedTuple):
    """One rule, in the players' words."""

    text: str
    example: str = ""  # pieces that show it, in the game's notation
    extra: str = ""  # it is stated only at a table that plays with this one of `Presenter.extras`


class Presenter:
    """The defaults list the options as they are, and show each view as it is."""

    labels: ClassVar[dict[str, str]] = {}  # the players' words for each option, and for each of an option's choices
    extras: ClassVar[dict[str, str]] = {}  # labels of what a table may add that changes no move and no result
    chance_events: ClassVar[tuple[str, ...]] = ()  # the kinds of event that show a throw or a deal
    typed_moves: ClassVar[str] = "its name in the list"  # examples, for the terminal's help
    hides_hands: ClassVar[bool] = False  # so people who share a screen must take turns to look
    event_styles: ClassVar[dict[str, str]] = {}  # the terminal's style for each kind of event

    def rules(self, spec: Spec) -> list[Rule]:
        """Every rule in force. Changing any option must change the text."""
        stated = [option for option in spec.OPTIONS if option.name in spec.rules]
        return [Rule(f"{option.meaning.capitalize()}: {spec.rules[option.name]}.") for option in stated]

    def choices(self, table: Table) -> list[dict[str, Any]]:
        """Each legal move as `{"move": name}`, with whatever its mover can already know of its result.

        `then` lists the moves that the same seat has next, after a move for which `leads_on` holds.
        """
        return [{"move": move} for move in legal_moves(table)]

    def leads_on(self, move: str) -> bool:
        """Whether a move shows nothing new, so that a person may choose it together with their next one."""
        return False

    def annotate(self, events: list[View], before: View, after: View) -> None:
        """Adds to one move's events what later views will no longer hold. All of it must be public."""

    def scenes(self, view: View, events: list[View]) -> list[tuple[View, list[View]]]:
        """What a page draws for one move: a view with its events, or several in a row."""
        return [(view, events)]

    def spoken(self, spec: Spec, move: str) -> str:
        """A move as a hint or the coach says it. It starts with the move's name, so that it can be typed."""
        return move

    def picture(self, view: View, ascii_only: bool) -> RenderableType | None:
        """What a terminal draws between the seats and the facts."""
        return None

    def is_pictured(self, view: View, label: str) -> bool:
        """Whether `picture` takes the place of the fact with this label."""
        return False

    def tell(self, view: View, event: dict[str, Any], names: Sequence[Text], shots: bool) -> list[Text]:
        """The lines for one event of the view's history. Everyone sees them."""
        return [Text.assemble(names[event["seat"]], " ", (event["text"], self.event_styles.get(event["event"], "")))]

    def tell_mover(self, before: View, after: View) -> str:
        """What only the player who has just moved has learnt."""
        return ""

    def menu(self, table: Table) -> list[int]:
        """The legal actions, in the order in which a terminal numbers them."""
        return table.legal_actions()

    def about(self, table: Table, action: int) -> str:
        """A few words to put beside a move on the menu."""
        return ""

    def meant(self, table: Table, action: int) -> int:
        """The move that a player probably means by one that is illegal."""
        return action

    def why_not(self, table: Table, action: int) -> str:
        """Why a move is illegal, in words that follow a colon."""
        return ""


def legal_moves(table: Table) -> list[str]:
    """The names of the legal moves."""
    return [table.game_spec.action_names[action] for action in table.legal_actions()]


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 die" or "5 dice"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
