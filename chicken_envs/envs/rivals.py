"""The agents in a learner's other seats, and their moves."""

from typing import Any

import numpy as np

from chicken_envs.agents import Agent, load_agent
from chicken_envs.asking import Asker, Choices, IllegalAnswer, wants_context
from chicken_envs.compiled import Array
from chicken_envs.envs.seat_kernels import play_on
from chicken_envs.errors import BadInput, IllegalMove
from chicken_envs.games import Spec
from chicken_envs.games.history import NO_HISTORIES
from chicken_envs.games.interface import MOST_SEATS
from chicken_envs.table import Table


class Rivals:
    """For each of `size` rows, the lineup that plays now and the one for its next game.

    A lineup has an agent for each seat after the learner's, in order.
    """

    def __init__(self, spec: Spec, size: int) -> None:
        self._spec, self._asker = spec, Asker(spec, size)
        self.lineups: dict[int, list[Agent]] = {}
        self._as_given: dict[int, Any] = {}
        self.lineup_of, self._next_lineup = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._only: Agent | None = None  # the agent, where one plays every seat of every lineup
        self.want_context = False
        shown = np.empty((size, spec.features), np.float32), np.empty((size, spec.actions), np.int8)
        self._shown = *shown, np.empty(size, np.int64)

    def choose(self, opponent: Any, rows: Any) -> int:
        """Sets the lineup of each row's next game, and returns its number."""
        rivals = self._spec.players - 1
        if not isinstance(opponent, list | tuple):
            lineup = [load_agent(opponent, self._spec)] * rivals
        elif len(opponent) == rivals:
            lineup = [load_agent(rival, self._spec) for rival in opponent]
        else:
            raise BadInput(f"A list of opponents needs one for each other seat: {rivals}, not {len(opponent)}.")
        self._next_lineup[rows] = number = max(self.lineups, default=-1) + 1
        self.lineups[number], self._as_given[number] = lineup, opponent
        self._drop_old_lineups()
        return number

    def chosen(self, row: int) -> Any:
        """The opponent of a row's next game, as it was given."""
        return self._as_given[int(self._next_lineup[row])]

    def restore(self, lineups: dict[int, list[Agent]], lineup_of: Array, next_lineup: Array) -> None:
        """Takes on lineups that have been chosen elsewhere."""
        self.lineups, self._as_given = lineups, self._as_given or dict(lineups)
        self.lineup_of, self._next_lineup = lineup_of.copy(), next_lineup.copy()
        self._drop_old_lineups()

    def of_row(self, row: int) -> "Rivals":
        """The same agents, for a new game in a row of its own."""
        twin = Rivals(self._spec, 1)
        twin._as_given = self._as_given
        twin.restore(self.lineups, self.lineup_of[row : row + 1], self._next_lineup[row : row + 1])
        return twin

    def _drop_old_lineups(self) -> None:
        numbers = np.union1d(self.lineup_of, self._next_lineup).tolist()
        self.lineups = {number: self.lineups[number] for number in numbers}
        self._as_given = {number: self._as_given[number] for number in numbers}
        agents = [agent for lineup in self.lineups.values() for agent in lineup]
        self._only = agents[0] if all(agent is agents[0] for agent in agents) else None
        self.want_context = any(map(wants_context, agents))

    def sit_down(self, rows: Array) -> None:
        """Ends the games in `rows` for their agents, and seats the next lineups."""
        self.forget(rows)
        if len(self.lineups) > 1:
            self.lineup_of[rows] = self._next_lineup[rows]
            self._drop_old_lineups()

    def forget(self, rows: Array) -> None:
        """Tells the agents with memory that the games in `rows` are over."""
        if self.want_context and len(rows):
            self._asker.forget(rows)

    def remind(self, row: int, learner: int, table: Table) -> None:
        """Takes a row's agents with memory through their earlier choices in a game that is under way."""
        for place, agent in enumerate([] if table.over else self.lineups[int(self.lineup_of[row])], 1):
            self._asker.remind(agent, (learner + place) % self._spec.players, table.positions(), row)

    def play(
        self, games: Array, histories: Array | None, rows: Array, actions: Array, seats: Array, skip_forced: bool
    ) -> None:
        """Makes the learners' moves in `rows`, and plays on until their next.

        An agent's class may offer `play_rivals`, which does all of this in one compiled call.
        """
        shortcut = getattr(type(self._only), "play_rivals", None)
        kept = () if histories is None else (histories,)
        if shortcut and shortcut(self._only, self._spec, games, rows, actions, seats, skip_forced, *kept):
            return
        rows = rows.copy()
        while count := play_on(games, self._spec.rulebook, rows, actions, seats, skip_forced, histories, *self._shown):
            rows, shown = rows[:count], [part[:count] for part in self._shown]
            try:
                actions = self._ask(
                    Choices(games, NO_HISTORIES if histories is None else histories, rows, *shown), seats
                )
            except IllegalAnswer as error:
                raise IllegalMove(f"An opponent moved illegally. {error}") from None

    def _ask(self, choices: Choices, seats: Array) -> Array:
        """Asks each agent once, for all the games that wait for it."""
        if self._only is not None:
            return self._asker.ask(self._only, choices)
        rows = choices.rows
        places = (choices.games["to_move"][rows] - seats[rows] - 1) % self._spec.players
        chairs = self.lineup_of[rows] * MOST_SEATS + places
        waiting: dict[int, tuple[Agent, Array]] = {}
        for chair in np.unique(chairs).tolist():
            agent = self.lineups[chair // MOST_SEATS][chair % MOST_SEATS]
            waiting[id(agent)] = agent, (chairs == chair) | waiting.get(id(agent), (None, False))[1]
        actions = np.empty(len(rows), np.int64)
        for agent, its in waiting.values():
            actions[its] = self._asker.ask(agent, choices.part(its))
        return actions
