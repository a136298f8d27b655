"""One game in play, with the moves that led to it."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from chicken_envs.compiled import Array, State
from chicken_envs.compiled.rng import check_seed, streams
from chicken_envs.errors import BadInput, IllegalMove, quoted
from chicken_envs.games import Spec, View, kernels
from chicken_envs.games.interface import PLAYING, TRUNCATED
from chicken_envs.options import whole_number
from chicken_envs.records import LAST_NUMBER, Move, Record, player_names

_FIRST_ROW = np.zeros(1, np.int64)


def show(spec: Spec, games: Array, seat: int) -> tuple[Array, Array, int]:
    """The observation, mask and key of a seat in the first of `games`."""
    observation, mask = np.empty(spec.features, np.float32), np.empty(spec.actions, np.int8)
    return observation, mask, kernels.show_one(games, spec.rulebook, seat, observation, mask)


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
    """Game `number` of `seed`. It can be played, viewed, forked, recorded, copied and pickled."""

    def __init__(self, spec: Spec, seed: int | None = None, number: int = 0) -> None:
        self.game_spec = spec
        self._begin(seed, number, with_chance=True)
        self._start = spec.outcome_text(self.state["outcome"].tolist()) if self.state["events"] else None
        self._settle(())

    def _begin(self, seed: int | None, number: int, with_chance: bool) -> None:
        self.seed, self.number = check_seed(seed), whole_number("The game number", number, 0, LAST_NUMBER)
        self.games = np.zeros(1, self.game_spec.STATE)
        numbers = np.array([self.number], np.int64)
        kernels.start_games(self.games, self.game_spec.rulebook, _FIRST_ROW, streams(self.seed), numbers, with_chance)

    def _settle(self, earlier: tuple[Move, ...] | None) -> None:
        """Marks this point. From here on a record is made by playing `actions` again, so a move costs one append."""
        self._earlier, self._marked = earlier, self.games.copy()
        self.actions: list[int] = []

    @property
    def state(self) -> State:
        return self.games[0]

    @property
    def over(self) -> bool:
        return bool(self.state["status"] != PLAYING)

    @property
    def to_move(self) -> int | None:
        return None if self.over else int(self.state["to_move"])

    @property
    def moves_made(self) -> int:
        return int(self.state["moves"])

    @property
    def result(self) -> dict[str, Any] | None:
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

    def play(self, move: int | str) -> None:
        """Makes a move, given as an action or in notation. An illegal one raises IllegalMove and changes nothing."""
        action = self._legal(move)
        kernels.play_one(self.games, self.game_spec.rulebook, action, True)
        self.actions.append(action)

    def ask(self, agent: Any) -> int:
        """The action that an agent chooses for the seat to move."""
        observation, mask, key = self.observe()
        chosen = np.asarray(agent.act(observation[None], mask[None].view(bool), np.array([key], np.int64)))
        return self._legal(self.game_spec.check_action(chosen[0] if chosen.shape == (1,) else chosen))

    def copy(self) -> "Table":
        twin = copy.copy(self)
        twin.games, twin.actions = self.games.copy(), list(self.actions)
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
        spec, count = self.game_spec, len(self.actions)
        if self._earlier is None:
            raise BadInput("A fork has no record, since its hidden parts were drawn anew.")
        names = player_names(spec, players)
        seats, chanced = np.empty(count, np.int64), np.empty(count, bool)
        outcomes = np.empty((count, len(self.state["outcome"])), np.int16)
        actions = np.array(self.actions, np.int64)
        kernels.transcribe(self._marked.copy(), spec.rulebook, actions, seats, chanced, outcomes)
        texts = (spec.outcome_text(outcome) for outcome in outcomes[chanced].tolist())
        moves = [
            Move(seat, spec.action_names[action], next(texts) if by_chance else None)
            for seat, action, by_chance in zip(seats.tolist(), self.actions, chanced.tolist(), strict=True)
        ]
        return Record(spec, names, (*self._earlier, *moves), self._start, self.result, self.seed, self.number, notes)

    @classmethod
    def from_actions(cls, spec: Spec, seed: int, number: int, actions: Sequence[int]) -> "Table":
        """Game `number` of `seed` after `actions`: the quick way to record a game from a batch."""
        table, given = cls(spec, seed, number), np.asarray(actions)
        if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
            raise IllegalMove(f"actions must be a list of whole numbers, not {quoted(actions)}.")
        chosen = given.astype(np.int64)
        unused = np.empty(len(chosen), np.int64), np.empty(len(chosen), bool), np.empty((len(chosen), 0), np.int16)
        played = kernels.transcribe(table.games, spec.rulebook, chosen, *unused)
        if played < len(chosen):
            raise illegal_move(spec, table.games, int(chosen[played]), f"Move {played + 1}: ")
        table.actions = chosen.tolist()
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
            yield table
        reached = table.result
        if record.result is not None and (not reached or reached != reached | record.result):
            raise BadInput(f"The record's result is {quoted(record.result)}, but its moves give {reached or 'none'}.")

    def _take_outcome(self, text: str | None, subject: str) -> None:
        state = self.state
        if bool(text) != state["chance_due"]:
            raise BadInput(f"{subject} {'is followed by no' if text else 'needs its'} throw or deal.")
        if text:
            outcome = self.game_spec.parse_outcome(text, state)
            state["outcome"][: len(outcome)] = outcome
            kernels.settle_only(self.games, self.game_spec.rulebook)

    @classmethod
    def from_record(
        cls, record: Record, move: int | None = None, seed: int | None = None, number: int | None = None
    ) -> "Table":
        """A record's game after `move` moves, or all of them. Later luck is `seed`'s, or else the record's own."""
        last = len(record.moves)
        count = last if move is None else whole_number("move", move, 0, last)
        for made, table in enumerate(cls.replay(record, seed, number)):  # noqa: B007
            if made == count < last:
                break
        table._settle(record.moves[:count])
        return table
