"""The one place that calls an agent's `act`: for matches, grading, opponents, training and both tables."""

import inspect
import itertools
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.context import Context
from chicken_envs.envs.actions import as_actions
from chicken_envs.errors import BadInput, IllegalMove, describe, raised_at
from chicken_envs.games import Spec, kernels
from chicken_envs.table import Table, illegal_move

NONE = -1  # in place of an id, or of the move at which a seat was last asked
_FIRST_ROW = np.zeros(1, np.int64)
_ids = itertools.count()


class IllegalAnswer(IllegalMove):
    """An agent's answer was not one legal action a row. `row` is the first game that it failed in."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class Choices(NamedTuple):
    """Games in which the seat to move has more than one move. The last three have an entry for each of `rows`."""

    games: Array
    histories: Array  # of all `games`; NO_HISTORIES will do unless the agent `wants_context`
    rows: Array
    observations: Array
    masks: Array
    keys: Array

    def part(self, chosen: Array) -> "Choices":
        return Choices(self.games, self.histories, *(each[chosen] for each in self[2:]))


class _Asked(NamedTuple):
    """What one agent with a context has been asked, by [row, seat]."""

    agent: Any
    at_move: Array
    answers: Array


@lru_cache(maxsize=64)
def _takes_context(act: Any) -> bool:
    try:
        return "context" in inspect.signature(act).parameters
    except (TypeError, ValueError):  # compiled code may have no signature
        return False


def wants_context(agent: Any) -> bool:
    """Whether the agent's `act` has a parameter named `context`."""
    act = agent.act
    return _takes_context(act.__func__) if inspect.ismethod(act) else _takes_context.__wrapped__(act)


def has_memory(agent: Any) -> bool:
    """Whether the agent may keep state between calls: it takes a context, and does not say that it keeps none."""
    return wants_context(agent) and bool(getattr(agent, "has_memory", True))


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turns whatever goes wrong in asking an agent into an error that names it."""
    try:
        yield
    except IllegalAnswer as error:
        raise IllegalAnswer(f"The agent {name} failed: {error}", error.row) from None
    except (Exception, SystemExit) as error:
        failure = f"{describe(error)}{raised_at(error)}".removesuffix(".")
        raise BadInput(f"The agent {name} failed with {failure}.") from error


class Asker:
    """Asks agents for their moves in `size` rows of games, and checks that those are legal.

    An agent that wants a context is asked once at each choice under an id. Its owner calls `forget` for rows whose
    games end or restart. After a failure the seat gets a new id, and `remind` takes the agent through its past again.
    """

    def __init__(self, spec: Spec, size: int = 1) -> None:
        self._asked: list[_Asked] = []
        self._spec, self._ids = spec, np.full((size, spec.players), NONE, np.int64)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy in another process keeps its ids, so that process must count on from them."""
        global _ids
        vars(self).update(state)
        _ids = itertools.count(max(next(_ids), int(self._ids.max()) + 1))

    def __del__(self) -> None:
        if getattr(self, "_asked", None) and not sys.is_finalizing():
            self.forget()

    def context(self, games: Array, histories: Array, rows: Array, own_rows: Array | None = None) -> Context:
        """The context of the seats to move in `rows`. `own_rows` are their rows here, where those differ."""
        places = rows if own_rows is None else own_rows, np.maximum(games["to_move"][rows], 0)
        ids = self._ids[places]
        if count := np.count_nonzero(new := ids == NONE):
            ids[new] = np.fromiter(_ids, np.int64, count)
            self._ids[places] = ids
        return Context(self._spec, games, histories, rows, ids)

    def ask(self, agent: Any, choices: Choices, own_rows: Array | None = None) -> Array:
        """The agent's legal action in each of the rows. What it raises is raised here."""
        if not wants_context(agent):
            return self._act(agent, choices)
        own_rows = choices.rows if own_rows is None else own_rows
        asked, moves = self._record_of(agent), choices.games["moves"][choices.rows]
        seats = choices.games["to_move"][choices.rows]
        if (new := asked.at_move[own_rows, seats] != moves).any():
            choices, places = choices.part(new), (own_rows[new], seats[new])
            context = self.context(choices.games, choices.histories, choices.rows, places[0])
            asked.at_move[places] = moves[new]
            try:
                asked.answers[places] = self._act(agent, choices, context=context)
            except BaseException:
                self.forget(*places)
                raise
            finally:
                context._expire()
        return asked.answers[own_rows, seats]

    def probabilities(self, agent: Any, choices: Choices) -> Array:
        """(rows, actions): the agent's policy. One with no `probabilities` method is certain of the move it makes.

        For an agent with a context this takes the place of `ask` at these choices.
        """
        if not hasattr(agent, "probabilities"):
            return np.eye(self._spec.actions)[self.ask(agent, choices)]
        games, histories, rows, observations, masks, keys = choices
        context = {"context": self.context(games, histories, rows)} if wants_context(agent) else {}
        if context:
            asked, places = self._record_of(agent), (rows, games["to_move"][rows])
            asked.at_move[places], asked.answers[places] = games["moves"][rows], masks.argmax(axis=1)
        try:
            chances = np.asarray(agent.probabilities(observations, masks.view(bool), keys, **context), np.float64)
        finally:
            for each in context.values():
                each._expire()
        if chances.shape != masks.shape:
            raise IllegalAnswer(f"Its probabilities must have shape {masks.shape}, not {chances.shape}.", int(rows[0]))
        is_proper = np.where(masks, chances >= 0, chances == 0).all(axis=1) & (abs(chances.sum(axis=1) - 1) < 1e-4)
        if not is_proper.all():
            place = is_proper.argmin()
            rule = "Its probabilities must be shared among the legal actions, and add up to 1"
            raise IllegalAnswer(f"{rule}, but {_flaw(chances[place], masks[place])}.", int(rows[place]))
        return chances / chances.sum(axis=1, keepdims=True)

    def _act(self, agent: Any, choices: Choices, **context: Context) -> Array:
        games, _, rows, observations, masks, keys = choices
        if not context and hasattr(type(agent), "act_unchecked"):  # a built-in agent need not check rows of real games
            answer = agent.act_unchecked(self._spec, observations, masks.view(bool), keys)
        else:
            answer = agent.act(observations, masks.view(bool), keys, **context)
        try:
            actions = as_actions(np.reshape(answer, 1) if len(rows) == 1 and _is_scalar(answer) else answer, len(rows))
        except IllegalMove as error:
            raise IllegalAnswer(f"Its {error}", int(rows[0])) from None
        if (wrong := kernels.first_illegal(0, len(rows), games, self._spec.rulebook, rows, actions, 0)) >= 0:
            row = int(rows[wrong])
            raise IllegalAnswer(str(illegal_move(self._spec, games[row : row + 1], int(actions[wrong]))), row)
        return actions

    def _record_of(self, agent: Any) -> _Asked:
        for asked in self._asked:
            if asked.agent is agent:
                return asked
        self._asked.append(_Asked(agent, np.full_like(self._ids, NONE), np.zeros_like(self._ids)))
        return self._asked[-1]

    def is_new(self, agent: Any, rows: Array, seats: Array) -> Array:
        """For each row, whether the agent has yet to be asked under that seat's id."""
        return np.asarray(self._record_of(agent).at_move[rows, seats] == NONE)

    def remind(self, agent: Any, seat: int, positions: Iterable[Table], row: int = 0) -> None:
        """Asks an agent that wants a context at each of `positions` in which `seat` had a choice."""
        for table in positions if has_memory(agent) else ():
            if table.to_move == seat:
                self._ask_one(agent, table, row)

    def ask_table(self, agent: Any, table: Table) -> int:
        """The agent's move at one table. It is first asked for any earlier choices of that seat that it has missed."""
        if (seat := table.to_move) is None:
            raise IllegalMove("The game is over, so there is no move to ask for.")
        if wants_context(agent):
            if self._record_of(agent).at_move[0, seat] > table.moves_made:  # the game has been taken back
                self.forget(0, seat)
            self.remind(agent, seat, table.positions(int(self._record_of(agent).at_move[0, seat]) + 1))
        return self._ask_one(agent, table, 0)

    def _ask_one(self, agent: Any, table: Table, row: int) -> int:
        observation, mask, key = table.observe()
        if np.count_nonzero(mask) == 1:
            return int(mask.argmax())
        shown = observation[None], mask[None], np.array([key], np.int64)
        choices = Choices(table.games, table.histories, _FIRST_ROW, *shown)
        return int(self.ask(agent, choices, _FIRST_ROW + row)[0])

    def forget(self, rows: Any = slice(None), seats: Any = slice(None)) -> None:
        """Retires the ids of these rows, and tells each agent that was asked under them."""
        ids, self._ids[rows, seats] = self._ids[rows, seats].copy(), NONE
        due = []
        for asked in self._asked:
            known, asked.at_move[rows, seats] = asked.at_move[rows, seats] != NONE, NONE
            if known.any():
                due.append((asked.agent, np.asarray(ids)[known]))
        self._asked = [asked for asked in self._asked if asked.at_move.max() != NONE]
        for agent, its_ids in due:
            if hasattr(agent, "forget"):
                agent.forget(its_ids)


def _flaw(chances: Array, mask: Array) -> str:
    """What is wrong with one row of probabilities."""
    if len(wrong := np.flatnonzero(~np.where(mask, chances >= 0, chances == 0))):
        return f"{'legal' if mask[wrong[0]] else 'illegal'} action {wrong[0]} has {chances[wrong[0]]:g}"
    return f"a row adds up to {chances.sum():g}"


def _is_scalar(answer: Any) -> bool:
    return isinstance(answer, int | np.integer) or getattr(answer, "shape", None) == ()
