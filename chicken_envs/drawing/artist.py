"""What a game supplies to be drawn. The defaults show any game, as a list of what its view holds."""

from collections.abc import Sequence

from chicken_envs.drawing import words
from chicken_envs.drawing.frame import IVORY, PANEL_WIDTH, frame, headline
from chicken_envs.drawing.shapes import Area, Label, Picture, Shape, shortened
from chicken_envs.games import View

Fact = tuple[str, str]  # a label, and what follows it

_IN_EVERY_VIEW = ("game", "rules", "seat", "to_move", "scores", "winners", "truncated", "history")


class Artist:
    """Turns a game's views into words and shapes. `register_game` names a game's own subclass."""

    width, height = 1024, 576  # pixels

    def goal(self, view: View) -> str:
        """A few words to follow the game's title."""
        return ", ".join(f"{name} {value}" for name, value in view["rules"].items())

    def task(self, view: View) -> str:
        """What the seat to move is to do, as in "Ann to move"."""
        return "move"

    def seat_note(self, view: View, seat: int, shots: bool) -> str:
        """What the text says after a seat's score."""
        return ""

    def facts(self, view: View, names: Sequence[str]) -> list[Fact]:
        """The position in words. The text leaves out facts that are empty."""
        own = {key: value for key, value in view.items() if key not in _IN_EVERY_VIEW}
        return [(key.replace("_", " ").capitalize(), str(value)) for key, value in own.items()]

    def shapes(self, view: View, names: Sequence[str], shots: bool, whole: Area) -> list[Shape]:
        """The picture, from the back to the front."""
        felt = whole._replace(left=PANEL_WIDTH, width=whole.width - PANEL_WIDTH)
        room = felt.width - 56
        shapes = [*frame(view, names, shots, whole, lambda seat, area: ()), headline(view, names, felt, room)]
        for place, (label, fact) in enumerate(self.facts(view, names)):
            shapes.append(Label(felt.at(28, 96 + 30 * place), shortened(f"{label}: {fact}", 18, room), 18, IVORY))
        return shapes

    def picture(self, view: View, names: Sequence[str], shots: bool) -> Picture:
        """The shapes, with a title for those who cannot see them."""
        shapes = self.shapes(view, names, shots, Area(0, 0, self.width, self.height))
        return Picture(self.width, self.height, f"{words.title(view)}: {words.status(view, names)}", shapes)
