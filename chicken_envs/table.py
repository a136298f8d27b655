"""One game in play, with the moves that led to it."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from chicken_envs.compiled import Array, State
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.errors import BadInput, IllegalMove, quoted
from chicken_envs.games import Spec, View, game_spec, kernels
from chicken_envs.games.history import NO_HISTORIES, blank_histories, tokens_of, track_games
from chicken_envs.games.interface import PLAYING, TRUNCATED
from chicken_envs.options import whole_number
from chicken_envs.records import LAST_NUMBER, Move, Record, player_names
from chicken_envs.replaying import check_result, fast_forward

if TYPE_CHECKING:
    from chicken_envs.asking import Asker

_FIRST_ROW = np.zeros(1, np.int64)


def show(spec: Spec, games: Array, seat: int) -> tuple[Array, Array, int]:
    """The observation, mask and key of a seat in the first of `games`."""
    observation, mask = np.empty(spec.features, np.float32), np.empty(spec.actions, np.int8)
    return observation, mask, kernels.show_one(games, spec.rulebook, seat, observation, mask)


def global_states(spec: Spec, games: Array, seats: Array) -> Array:
    """Each game's global state from the side of its seat, which is int64. A seat of -1 counts as seat 0."""
    states = np.empty((len(games), spec.state_fields["seat"].stop), np.float32)
    kernels.show_states(games, spec.rulebook, seats, spec.features, states)
    return states


def illegal_move(spec: Spec, games: Array, action: int, where: str = "") -> IllegalMove:
    """The error for an action that the first of `games` does not allow: the move, the position, the legal ones."""
    if not 0 <= action < spec.actions:
        return IllegalMove(f"{where}An action is one whole number from 0 to {spec.actions - 1}, not {action}.")
    move = f"{spec.action_names[action]!r} (action {action})"
    if games[0]["status"] != PLAYING:
        return IllegalMove(f"{where}{move} is illegal, since the game is over.")
    seat = int(games[0]["to_move"])
    allowed = np.flatnonzero(show(spec, games, seat)[1]).tolist()
    legal = ", ".join(f"{spec.action_names[other]} ({other})" for other in allowed)
    position = spec.position(spec.view(games[0], seat))
    return IllegalMove(f"{where}{move} is illegal for seat {seat}. Position: {position}. Legal: {legal}.")


class Table:
    """Game `number` of `seed`. It can be played, viewed, forked, recorded, copied and pickled.

    >>> table = Table("dice", seed=0)
    >>> table.play("roll", outcome="1 1 1 4 6 -")
    >>> [table.game_spec.action_name(action) for action in table.legal_actions()]
    ['keep 1', 'keep 1 1', 'keep 1 1 1']

    Attributes:
        game_spec: The game and its rules.
        seed: With `number`, this picks the throws and deals still to come.
        number: Which game of the seed this is.
    """

    _asker: "Asker | None" = None

    def __init__(self, spec: Spec | str, seed: int | None = None, number: int = 0) -> None:
        self.game_spec = spec = game_spec(spec)
        self._begin(seed, number, with_chance=True)
        self._start = spec.outcome_text(self.state["outcome"].tolist()) if self.state["events"] else None
        self._settle(())

    def __getstate__(self) -> dict[str, Any]:
        """A copy may go another way, so agents meet it as a new game."""
        return vars(self) | {"_asker": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "histories" not in state:  # pickled by the first release
            self.histories = self._marked_histories = blank_histories(self.game_spec, 1)
            if self._earlier is not None:
                self.histories = Table.from_record(record := self.record()).histories
                self._marked_histories = Table.from_record(record, len(self._earlier)).histories

    def _begin(self, seed: int | None, number: int, with_chance: bool) -> None:
        self.seed, self.number = check_seed(seed), whole_number("The game number", number, 0, LAST_NUMBER)
        self.games, self.histories = np.zeros(1, self.game_spec.STATE), blank_histories(self.game_spec, 1)
        numbers = np.array([self.number], np.int64)
        kernels.start_games(self.games, self.game_spec.rulebook, _FIRST_ROW, streams(self.seed), numbers, with_chance)
        self._track()

    def _track(self) -> None:
        track_games(self.games, self.game_spec.rulebook, self.histories)

    def _settle(self, earlier: tuple[Move, ...] | None) -> None:
        """Marks this point. From here on a record is made by playing `actions` again, so a move costs one append."""
        self._earlier, self._marked, self._marked_histories = earlier, self.games.copy(), self.histories.copy()
        self.actions: list[int] = []

    @property
    def state(self) -> State:
        """The raw state that compiled code works on. It holds every hand."""
        return self.games[0]

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self.state["status"] != PLAYING)

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None once the game is over."""
        return None if self.over else int(self.state["to_move"])

    @property
    def moves_made(self) -> int:
        """How many moves have been made, forced ones included."""
        return int(self.state["moves"])

    @property
    def result(self) -> dict[str, Any] | None:
        """`scores`, `winners` and `truncated`, or None while the game goes on."""
        if not self.over:
            return None
        state, players = self.state, self.game_spec.players
        return {
            "scores": state["scores"][:players].tolist(),
            "winners": [seat for seat in range(players) if state["winners"] >> seat & 1],
            "truncated": bool(state["status"] == TRUNCATED),
        }

    def _seat(self, seat: object) -> int:
        return whole_number("seat", seat, 0, self.game_spec.players - 1)

    def observe(self, seat: int | None = None) -> tuple[Array, Array, int]:
        """A seat's observation, mask and key; by default those of the seat to move."""
        return show(self.game_spec, self.games, self.to_move or 0 if seat is None else self._seat(seat))

    def legal_actions(self) -> list[int]:
        """The actions that the seat to move may take, in ascending order."""
        return np.flatnonzero(self.observe()[1]).tolist()

    def view(self, seat: int, reveal: bool = False) -> View:
        """All that `seat` may know, ready for JSON. `reveal` adds what is hidden."""
        view = self.game_spec.view(self.state, self._seat(seat))
        return view | self.game_spec.revealed(self.state) if reveal else view

    def _legal(self, move: int | str) -> int:
        spec = self.game_spec
        action = spec.parse_action(move) if isinstance(move, str) else spec.check_action(move)
        if not kernels.allows(self.games, spec.rulebook, action):
            raise illegal_move(spec, self.games, action)
        return action

    def history(self, seat: int) -> Array:
        """The tokens of the public events as `seat` sees them, oldest first and padded with zeros."""
        self._track()
        return np.asarray(tokens_of(self.game_spec, self.histories, _FIRST_ROW, _FIRST_ROW + self._seat(seat))[0])

    def information_state(self, seat: int) -> str:
        """A text that is the same for two games just when all that matters of what `seat` knows is the same.

        For Chickenfoot that is the totals, the seat's hand and the round's history. For dice it is the position.
        """
        names = [self.game_spec.token_name(token) for token in self.history(seat).tolist() if token]
        return self.game_spec.information_state(self.view(seat), names)

    def outcomes(self, move: int | str) -> list[tuple[str, float]]:
        """Each throw that a legal move can bring, with its probability. Empty for a move that throws no dice."""
        games = self.games.copy()
        kernels.play_one(games, self.game_spec.rulebook, self._legal(move), False)
        return self.game_spec.outcomes(games[0]) if games[0]["chance_due"] else []

    def play(self, move: int | str, outcome: str | None = None) -> None:
        """Makes a move, given as an action or in notation. An illegal one raises IllegalMove and changes nothing.

        `outcome` is the throw or deal that follows, in the notation of records. By default the seed picks it.
        """
        action = self._legal(move)
        if outcome is None:
            kernels.play_one(self.games, self.game_spec.rulebook, action, True)
            self.actions.append(action)
            self._track()
        else:
            self._play_with(action, outcome)
        if self._asker and self.over:
            self._asker.forget()

    def _play_with(self, action: int, outcome: str) -> None:
        if not isinstance(outcome, str):
            raise BadInput(f"An outcome is a text in the notation of records, not {quoted(outcome)}.")
        spec, after, seat = self.game_spec, self.copy(), int(self.state["to_move"])
        kernels.play_one(after.games, spec.rulebook, action, False)
        after._take_outcome(outcome, f"The move {spec.action_names[action]!r}")
        move = Move(seat, spec.action_names[action], outcome and spec.outcome_text(after.state["outcome"].tolist()))
        earlier = None if self._earlier is None else (*self._moves(), move)
        self.games[:], self.histories[:] = after.games, after.histories
        self._settle(earlier)

    def ask(self, agent: Any) -> int:
        """The action that an agent chooses for the seat to move. It is not asked where there is only one.

        An agent with a context is first asked for those of the seat's earlier choices that it has not met here.
        """
        from chicken_envs.asking import Asker  # which takes tables, so it imports this module

        self._asker = self._asker or Asker(self.game_spec)
        return self._asker.ask_table(agent, self)

    def positions(self, since: int = 0) -> Iterator["Table"]:
        """The game before each of its moves from number `since`, counting from 0. `copy` a table to keep it.

        A table with no record goes back no further than where it was forked, set up or replayed to.
        """
        marked_at = int(self._marked[0]["moves"])
        if self._earlier and since < marked_at:
            yield from islice(Table.replay(replace(self.record(), result=None)), since, marked_at)
        table, skipped = self.copy(), max(since - marked_at, 0)
        table.games, table.histories, table.actions = self._marked.copy(), self._marked_histories.copy(), []
        table._play_all(self.actions[:skipped])
        for action in self.actions[skipped:]:
            yield table
            table.play(action)

    def copy(self) -> "Table":
        """The same game, with the same luck to come, to play on apart from this one."""
        twin = copy.copy(self)
        twin.games, twin.histories, twin.actions = self.games.copy(), self.histories.copy(), list(self.actions)
        return twin

    def fork(self, seat: int, seed: int | None = None) -> "Table":
        """A copy in which all that `seat` cannot know is drawn anew. It has no record."""
        twin = self.copy()
        twin.seed, twin.number, twin._start = check_seed(seed), 0, None
        kernels.fork_game(twin.games, self.game_spec.rulebook, self._seat(seat), streams(twin.seed, "forks"))
        twin._settle(None)
        return twin

    def record(self, players: Sequence[str] | None = None, **notes: Any) -> Record:
        """The game so far. It shows every hand, so it is not for a seat's eyes while the game goes on."""
        if self._earlier is None:
            raise BadInput("A fork has no record, and nor has a table set up from a position or taken from a batch.")
        names = player_names(self.game_spec, players)
        return Record(self.game_spec, names, self._moves(), self._start, self.result, self.seed, self.number, notes)

    def _moves(self) -> tuple[Move, ...]:
        spec, count = self.game_spec, len(self.actions)
        seats, chanced = np.empty(count, np.int64), np.empty(count, bool)
        outcomes = np.empty((count, len(self.state["outcome"])), np.int16)
        actions = np.array(self.actions, np.int64)
        kernels.transcribe(self._marked.copy(), spec.rulebook, actions, seats, chanced, outcomes, NO_HISTORIES)
        texts = (spec.outcome_text(outcome) for outcome in outcomes[chanced].tolist())
        moves = [
            Move(seat, spec.action_names[action], next(texts) if by_chance else None)
            for seat, action, by_chance in zip(seats.tolist(), self.actions, chanced.tolist(), strict=True)
        ]
        return (*(self._earlier or ()), *moves)

    @classmethod
    def from_actions(cls, spec: Spec | str, seed: int, number: int, actions: Sequence[int]) -> "Table":
        """Game `number` of `seed` after `actions`: the quick way to record a game from a batch."""
        table, given = cls(spec, seed, number), np.asarray(actions)
        if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
            raise IllegalMove(f"actions must be a list of whole numbers, not {quoted(actions)}.")
        table._play_all(given)
        return table

    def _play_all(self, actions: Any) -> None:
        spec, chosen = self.game_spec, np.array(actions, np.int64)
        unused = np.empty(len(chosen), np.int64), np.empty(len(chosen), bool), np.empty((len(chosen), 0), np.int16)
        played = kernels.transcribe(self.games, spec.rulebook, chosen, *unused, self.histories)
        if played < len(chosen):
            raise illegal_move(spec, self.games, int(chosen[played]), f"Move {played + 1}: ")
        self.actions += chosen.tolist()

    @classmethod
    def from_position(
        cls, spec: Spec | str, position: Mapping[str, Any], seed: int | None = None, number: int = 0
    ) -> "Table":
        """A game of dice that starts from a position, given by any of a view's keys. Such a game cannot be recorded.

        >>> table = Table.from_position("dice", {"scores": [3000, 4500], "turn_points": 350, "dice_left": 1})
        >>> table.outcomes("roll")[:2]
        [('1 C', 0.05555555555555555), ('1 -', 0.1111111111111111)]
        """
        if not isinstance(position, Mapping):
            raise BadInput(f"A position is a dict with the keys of a view, not {quoted(position)}.")
        table = cls(spec, seed, number)
        table.game_spec.set_position(table.state, position)
        table._settle(None)
        return table

    @classmethod
    def _from_row(cls, spec: Spec, seed: int, games: Array, histories: Array, row: int) -> "Table":
        table = cls.__new__(cls)
        table.game_spec, table.seed, table.number, table._start = spec, seed, int(games[row]["number"]), None
        table.games = games[row : row + 1].copy()
        table.histories = histories[row : row + 1].copy() if len(histories) else blank_histories(spec, 1)
        table._track()
        table._settle(None)
        return table

    @classmethod
    def replay(cls, record: Record, seed: int | None = None, number: int | None = None) -> Iterator["Table"]:
        """Checks a record move by move. Yields one table, at the start and after each move; `copy` it to keep it."""
        table = cls.__new__(cls)
        table.game_spec, table._start = record.spec, record.start
        table._begin(record.seed if seed is None else seed, record.number if number is None else number, False)
        table._take_outcome(record.start, "The start")
        table._settle(None)
        yield table
        for count, move in enumerate(record.moves, 1):
            try:
                if not table.over and move.seat != table.to_move:
                    raise IllegalMove(f"Seat {quoted(move.seat)} moves, but it is seat {table.to_move}'s turn.")
                kernels.play_one(table.games, record.spec.rulebook, table._legal(move.name), False)
                table._take_outcome(move.outcome, "This move")
            except BadInput as error:
                raise type(error)(f"Move {count} ({quoted(move.name)}): {error}") from None
            table._settle(None)
            yield table
        check_result(record, table)

    def _take_outcome(self, text: str | None, subject: str) -> None:
        state = self.state
        if bool(text) != state["chance_due"]:
            raise BadInput(f"{subject} {'is followed by no' if text else 'needs its'} throw or deal.")
        if text:
            outcome = self.game_spec.parse_outcome(text, state)
            state["outcome"][: len(outcome)] = outcome
            kernels.settle_only(self.games, self.game_spec.rulebook)
        self._track()

    @classmethod
    def from_record(
        cls, record: Record, move: int | None = None, seed: int | None = None, number: int | None = None
    ) -> "Table":
        """A record's game after `move` moves, or all of them. Later luck is `seed`'s, or else the record's own."""
        last = len(record.moves)
        count = last if move is None else whole_number("move", move, 0, last)
        table = next(cls.replay(record, seed, number))
        fast_forward(table, record, count)
        table._settle(record.moves[:count])
        return table
