"""The moves on offer to a person, and reading which one they mean."""

from rich.columns import Columns
from rich.text import Text

from chicken_envs import BadInput, Table
from chicken_envs.drawing.words import dice_in_words
from chicken_envs.errors import quoted

_SHORT = {"r": "roll", "b": "bank", "s": "steal", "d": "draw", "p": "pass"}


class Menu:
    def __init__(self, table: Table) -> None:
        self.table, self.names = table, table.game_spec.action_names
        self.view = table.view(table.to_move or 0)
        self.actions = table.legal_actions()
        if self.view.get("phase") == "keep":
            self._order_keeps()

    def _after(self, keep: int) -> Table:
        after = self.table.copy()
        after.play(keep)  # a keep throws no dice, so this shows nothing that is still to come
        return after

    def _order_keeps(self) -> None:
        """By points, except that `keep 5` is number 5, and so on: then a typed 5 cannot mean two things."""
        digits = {action: self.names[action][4:].replace(" ", "") for action in self.actions}
        places = {str(place): place - 1 for place in range(1, len(self.actions) + 1)}
        pinned = {places[text]: action for action, text in digits.items() if text in places}
        points = self.table.game_spec.rulebook[0]["keep_points"]
        others = iter(sorted(set(self.actions) - set(pinned.values()), key=lambda action: (points[action], action)))
        self.actions = [pinned[place] if place in pinned else next(others) for place in range(len(self.actions))]

    def _about(self, action: int) -> str:
        view, name = self.view, self.names[action]
        if name.startswith("keep"):
            after = self._after(action).view(view["seat"])
            gain = after["turn_points"] - view["turn_points"]
            return f"+{gain}" if after["to_move"] == view["seat"] else "past the target: a bust"
        if name == "bank":
            return f"to make {view['scores'][view['seat']] + view['turn_points']}"
        if name == "steal":
            return f"{view['offer']['points']} with {dice_in_words(view['offer']['dice'], view['offer']['chicken'])}"
        if name == "roll":
            return dice_in_words(view["dice_left"], view["chicken_left"]) if view["turn_points"] else "all the dice"
        return ""

    def __rich__(self) -> Columns:
        entries = (
            Text.assemble((f"{place})", "bold yellow"), f" {self.names[action]} ", (self._about(action), "dim"))
            for place, action in enumerate(self.actions, 1)
        )
        return Columns(entries, padding=(0, 3), column_first=True)

    def read(self, typed: str) -> int:
        """The action for a number on the menu or a move in notation. Enter alone makes a forced move."""
        words, count = _SHORT.get(typed, typed), len(self.actions)
        choose = f"Type {f'a number from 1 to {count}' if count > 1 else '1'}, a move, hint, help or quit."
        numbers = {str(place): action for place, action in enumerate(self.actions, 1)} | (
            {"": self.actions[0]} if count == 1 else {}
        )
        if words in numbers:
            return numbers[words]
        try:
            action = self.table.game_spec.parse_action(words)
        except BadInput as error:
            reason = (
                f"{error} " if words.startswith(("keep", "play")) else f"{quoted(typed)} is not a move. " * bool(typed)
            )
            raise BadInput(reason + choose) from None
        name = self.names[action]
        if action not in self.actions and name.startswith("play"):  # a tile may be typed either way round
            action = self.table.game_spec.parse_action("-".join(name[5:].split("-")[::-1]))
        if action not in self.actions:
            raise BadInput(f"You cannot {name} now{self._why_not(name)}. {choose}")
        return action

    def _why_not(self, name: str) -> str:
        view = self.view
        if name.startswith("play"):
            tile = "-".join(sorted(name[5:].split("-"), key=int, reverse=True))
            return ": it does not fit" if tile in view["hand"] else ": that tile is not in your hand"
        if name in ("draw", "pass"):
            return ": whoever can play must play" if self.names[self.actions[0]].startswith("play") else ""
        if view["phase"] == "keep":
            return ": those dice are not in the throw" if name.startswith("keep") else ": keep some dice first"
        if (name, view["phase"]) == ("bank", "decide") or (name == "steal" and view["offer"]):
            return f": it takes a turn of {view['rules']['opening']} to get on the board"
        return ""
