"""One sitting at the terminal table."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from rich.console import Console
from rich.text import Text

from chicken_agents.apps.coach.choices import choices_table
from chicken_agents.apps.coach.hints import hint
from chicken_agents.apps.terminal.board import board, event_lines, events_so_far
from chicken_agents.apps.terminal.help import help_page
from chicken_agents.apps.terminal.keyboard import Stopper, ask
from chicken_agents.apps.terminal.menu import Menu
from chicken_agents.apps.terminal.seating import Seat, shown_names
from chicken_agents.core.reports.console import how_sure
from chicken_agents.games import support
from chicken_envs import Agent, BadInput, Table
from chicken_envs.asking import blamed_on
from chicken_envs.drawing.words import status
from chicken_envs.games import View

_QUIT = ("quit", "q", "exit")
_WIPE = "\x1b[2J\x1b[3J\x1b[H"  # the screen, and what has scrolled off it
RECAP = 12  # events shown to someone who is handed the keyboard


@dataclass
class Session:
    """Shows a game, asks its people and agents for their moves, and counts each seat's `hints`."""

    table: Table
    seats: Sequence[Seat]
    hints: list[int]
    console: Console
    pace: float = 0.0  # seconds after each move of an agent
    shots: bool = False
    stopper: Stopper = field(default_factory=Stopper)

    def __post_init__(self) -> None:
        self.names = shown_names([seat.player for seat in self.seats])
        people = [number for number, seat in enumerate(self.seats) if seat.agent is None]
        self._presenter = support(self.table.game_spec).presenter()
        self._is_shared = self._presenter.hides_hands and len(people) > 1
        self._onlooker = people[0] if people else 0
        self._on_screen: int | None = None  # whose hand can be seen
        self._log: list[Text] = []
        self._told = max(0, events_so_far(self.table.view(0)) - 4)
        self._hinted_at: int | None = None

    def run(self) -> None:
        """Plays to the end. Raises EOFError or KeyboardInterrupt if someone leaves first."""
        try:
            self._tell()
            while (seat := self.table.to_move) is not None:
                agent = self.seats[seat].agent
                action = self._choose(seat) if agent is None else self._ask(agent, seat)
                before = self.table.view(seat)
                with self.stopper.held_off():
                    self.table.play(action)
                if self._on_screen != self.table.to_move:
                    self._hide_hand()
                self._tell()
                if agent is None and not self._is_shared:
                    self._tell_mover(seat, before)
                time.sleep(self.pace if agent else 0)
        finally:
            self._hide_hand()
        self._show(self._onlooker, reveal=True)
        self.console.print(f"Game over. {status(self.table.view(0), self.names)}.", style="bold green")

    def _tell(self) -> None:
        view = self.table.view(0)
        for line in event_lines(view, self.names, self._told, self.shots):
            self._log.append(line)
            self.console.print(line)
        self._told = events_so_far(view)

    def _ask(self, agent: Agent, seat: int) -> int:
        with blamed_on(self.names[seat]):
            return self.table.ask(agent)

    def _tell_mover(self, seat: int, before: View) -> None:
        if news := self._presenter.tell_mover(before, self.table.view(seat)):
            self.console.print(f"  {news}", style="dim")

    def _hide_hand(self) -> None:
        if self._on_screen is not None:
            self._on_screen = None
            can_wipe = self.console.is_terminal and not (self.console.is_dumb_terminal or self.console.legacy_windows)
            self.console.file.write(_WIPE if can_wipe else "\n" * self.console.height * 2)
            for line in self._log[-RECAP:]:
                self.console.print(line)

    def _show(self, seat: int, reveal: bool = False) -> None:
        self.console.line()
        self.console.print(
            board(self.table.view(seat, reveal), self.names, self.shots, self.console.options.ascii_only)
        )

    def _choose(self, seat: int) -> int:
        if self._is_shared and self._on_screen != seat:
            if ask(f"\nPass the keyboard to {self.names[seat]}, then press Enter. ") in _QUIT:
                raise EOFError
            self._on_screen = seat
        menu = Menu(self.table)
        self._show(seat)
        self.console.print(menu)
        while (typed := ask(f"{self.names[seat]}> ")) not in _QUIT:
            if typed in ("help", "h", "?", "rules"):
                self.console.print(help_page(self.table.game_spec, self.shots))
            elif typed == "hint":
                self._hint(seat, menu)
            elif typed == "board":
                self._show(seat)
                self.console.print(menu)
            else:
                try:
                    return menu.read(typed)
                except BadInput as error:
                    self.console.print(str(error), style="red")
        raise EOFError

    def _hint(self, seat: int, menu: Menu) -> None:
        if len(menu.actions) == 1:
            return self.console.print(f"There is only one move: {menu.names[menu.actions[0]]}.")
        advice = hint(self.table, show_progress=True)
        self.hints[seat] += self._hinted_at != self.table.moves_made
        self._hinted_at = self.table.moves_made
        moves = [
            move | {"spoken": f"{menu.actions.index(move['action']) + 1}) {move['spoken']}"} for move in advice["moves"]
        ]
        self.console.out(choices_table(moves, advice["exact"]))
        if advice["guess"]:
            self.console.print(advice["guess"])
        self.console.print(how_sure(advice["exact"]), style="dim")
