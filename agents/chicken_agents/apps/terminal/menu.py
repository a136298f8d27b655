"""The moves on offer to a person, and reading which one they mean."""

from rich.columns import Columns
from rich.text import Text

from chicken_agents.games import support
from chicken_envs import BadInput, Table
from chicken_envs.errors import quoted


class Menu:
    """The legal moves, numbered from 1."""

    def __init__(self, table: Table) -> None:
        self.table, self.names = table, table.game_spec.action_names
        self._presenter = support(table.game_spec).presenter()
        self.actions = self._presenter.menu(table)

    def __rich__(self) -> Columns:
        entries = []
        for number, action in enumerate(self.actions, 1):
            about = self._presenter.about(self.table, action)
            entries.append(Text.assemble((f"{number})", "bold yellow"), f" {self.names[action]} ", (about, "dim")))
        return Columns(entries, padding=(0, 3), column_first=True)

    def read(self, typed: str) -> int:
        """The action for a number on the menu or a move in notation. Enter alone makes a forced move."""
        count = len(self.actions)
        choose = f"Type {f'a number from 1 to {count}' if count > 1 else '1'}, a move, hint, help or quit."
        numbers = {str(number): action for number, action in enumerate(self.actions, 1)}
        if typed in numbers or (not typed and count == 1):
            return numbers[typed or "1"]
        for action in self.actions:  # as a hint words it
            if typed == self._presenter.spoken(self.table.game_spec, self.names[action]).lower():
                return action
        try:
            action = self._parse(typed)
        except BadInput as error:
            raise BadInput(f"{error} {choose}" if typed else choose) from None
        for meant in (action, self._presenter.meant(self.table, action)):
            if meant in self.actions:
                return meant
        reason = self._presenter.why_not(self.table, action)
        raise BadInput(f"You cannot {self.names[action]} now{reason and f': {reason}'}. {choose}")

    def _parse(self, typed: str) -> int:
        """A move of one word, such as `roll`, may be cut to its first letter."""
        by_initial = {name[0]: name for name in reversed(self.names) if name.isalpha()}
        try:
            return self.table.game_spec.parse_action(by_initial.get(typed, typed))
        except BadInput:
            if typed.startswith(tuple({name.split()[0] for name in self.names if " " in name})):
                raise  # the game says what is wrong with the rest
            raise BadInput(f"{quoted(typed)} is not a move.") from None
