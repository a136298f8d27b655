"""Games seen from one learner's seat, with the other seats played by agents.

The Gymnasium environment, the vector environment and the SB3 VecEnv are thin shells around this.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chicken_envs.agents import Agent, load_agent
from chicken_envs.compiled import Array, inner, jit, scratch, wipe
from chicken_envs.compiled.rng import check_seed, fold_in, randint, streams
from chicken_envs.envs.actions import Referee, as_actions, refuse_illegal
from chicken_envs.envs.batch import MOST_GAMES
from chicken_envs.errors import BadInput, IllegalMove
from chicken_envs.games import View, game_spec
from chicken_envs.games.interface import FINISHED, MOST_MOVES, MOST_SEATS, PLAYING, TRUNCATED, blank_states, list_moves
from chicken_envs.games.kernels import LEAVE, key_of, pay, play, show, start_again
from chicken_envs.options import whole_number
from chicken_envs.records import LAST_NUMBER

DRAWN = -1  # in place of a fixed seat


@jit
def deal_in(games: Array, rulebook: Array, rows: Array, roots: Array, numbers: Array, seat: int, seats: Array) -> None:
    for row in rows:
        game, rules = games[row], rulebook[0]
        start_again(game, rules, roots[row], numbers[row])
        seats[row] = randint(fold_in(game.key, -2), rules.players) if seat == DRAWN else seat


@inner
def play_to_a_choice(game: Any, rules: Any, action: int, stop_at: int) -> None:
    """Plays `action`, then forced moves, until a seat has a choice or seat `stop_at` is to move."""
    moves = scratch(MOST_MOVES, np.int16)
    while game.status == PLAYING:
        if action == LEAVE:
            if game.to_move == stop_at or list_moves(game, rules, moves) > 1:
                return
            action = moves[0] + 0
        play(game, rules, action)
        action = LEAVE


@jit
def play_on(
    games: Array,
    rulebook: Array,
    rows: Array,
    actions: Array,
    seats: Array,
    skip_forced: bool,
    observations: Array,
    masks: Array,
    keys: Array,
) -> int:
    """Moves in `rows`. Packs the rows where a rival now has a choice, and what it sees, at the front. Counts them."""
    rules, waiting = rulebook[0], 0
    for index in range(len(rows)):
        row = rows[index]
        game = games[row]
        play_to_a_choice(game, rules, actions[index], -1 if skip_forced else seats[row])
        if game.status == PLAYING and game.to_move != seats[row]:
            show(game, rules, game.to_move, observations[waiting], masks[waiting])
            rows[waiting], keys[waiting] = row, key_of(game)
            waiting += 1
    return waiting


@jit
def show_learners(games: Array, rulebook: Array, rows: Array, seats: Array, observations: Array, masks: Array) -> None:
    for row in rows:
        show(games[row], rulebook[0], seats[row], observations[row], masks[row])
        masks[row, 0] |= games[row].status != PLAYING  # trainers cannot sample from an empty mask


@jit
def pay_learners(
    games: Array,
    rulebook: Array,
    actions: Array,
    seats: Array,
    per_point: float,
    rewards: Array,
    terminated: Array,
    truncated: Array,
) -> None:
    """Writes over zeros in the rows where the learner has moved."""
    everyone = scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        if actions[row] != LEAVE:
            wipe(everyone)
            pay(games[row], rulebook[0], per_point, everyone)
            rewards[row] = everyone[seats[row]]
            terminated[row], truncated[row] = games[row].status == FINISHED, games[row].status == TRUNCATED


class Seats:
    def __init__(
        self,
        game: str,
        size: int,
        *,
        opponent: Any = "heuristic",
        seat: int | None = None,
        skip_forced: bool = True,
        reward: str = "win",
        on_illegal: str = "substitute",
        **options: Any,
    ) -> None:
        self.spec = spec = game_spec(game, **options)
        self.size = size = whole_number("num_envs", size, 1, MOST_GAMES)
        self._seat = DRAWN if seat is None else whole_number("seat", seat, 0, spec.players - 1)
        self._skip_forced, self._per_point = bool(skip_forced), spec.per_point(reward)
        self._referee = Referee(spec, on_illegal, 'action_masks() or info["action_mask"]')
        self.rows = np.arange(size, dtype=np.int64)
        self.games, self.seats = blank_states(size, spec.STATE), np.zeros(size, np.int64)
        self._roots, self.next_numbers, self._stride = np.zeros((size, 2), np.int64), self.rows.copy(), size
        self.is_seeded = self.has_started = False
        self._shown = *self.blank(), np.empty(size, np.int64)  # what rivals are shown
        self.lineups: dict[int, list[Agent]] = {}  # those still in use, and the next; rivals in order after the learner
        self.lineup_of, self.next_lineup = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self._only: Agent | None = None
        self.set_opponent(opponent)

    def blank(self) -> tuple[Array, Array]:
        """New arrays for every row's observation and mask."""
        spec = self.spec
        return np.empty((self.size, spec.features), np.float32), np.empty((self.size, spec.actions), np.int8)

    def set_opponent(self, opponent: Any, rows: Any = slice(None)) -> int:
        """Sets the rivals of each row's next episode. Returns the number of this lineup."""
        rivals = self.spec.players - 1
        if not isinstance(opponent, list | tuple):
            lineup = [load_agent(opponent, self.spec)] * rivals
        elif len(opponent) == rivals:
            lineup = [load_agent(rival, self.spec) for rival in opponent]
        else:
            raise BadInput(f"A list of opponents needs one for each other seat: {rivals}, not {len(opponent)}.")
        number = max(self.lineups, default=-1) + 1
        self.lineups[number] = lineup
        self.next_lineup[rows] = number
        if not self.has_started:
            self.lineup_of[rows] = number
        self._forget_lineups()
        return number

    def _forget_lineups(self) -> None:
        self.lineups = {
            number: self.lineups[number] for number in np.union1d(self.lineup_of, self.next_lineup).tolist()
        }
        agents = [agent for lineup in self.lineups.values() for agent in lineup]
        self._only = agents[0] if all(agent is agents[0] for agent in agents) else None

    def seed(self, seed: int | Sequence[int | None] | None, rows: Array | None = None, first: int = 0) -> None:
        """With one seed, row `r` plays its games `first + r`, then `size` later. With a list, each row has its own."""
        rows = self.rows if rows is None else rows
        if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str):
            if len(seed) != self.size:
                raise BadInput(f"A list of seeds needs {self.size} of them, not {len(seed)}.")
            rows = np.array([row for row in rows.tolist() if seed[row] is not None or not self.is_seeded], np.int64)
            self._roots[rows] = np.reshape([streams(check_seed(seed[row])) for row in rows.tolist()], (-1, 2))
            self.next_numbers[rows], self._stride = first, 1
        else:
            self._roots[rows] = streams(check_seed(seed))
            self.next_numbers[rows], self._stride = first + rows, self.size
        self.is_seeded = True

    def reset(self, seed: Any, number: Any = None, rows: Array | None = None) -> None:
        """Starts episodes. `number` picks the first row's game."""
        rows = self.rows if rows is None else rows
        first = 0 if number is None else whole_number("The game number", number, 0, LAST_NUMBER)
        if seed is not None or not self.is_seeded:
            self.seed(seed, rows, first)
        elif number is not None:
            self.next_numbers[rows] = first + rows * (self._stride > 1)
        self.restart(rows)

    def _deal(self, rows: Array) -> None:
        deal_in(self.games, self.spec.rulebook, rows, self._roots, self.next_numbers, self._seat, self.seats)
        self.next_numbers[rows] += self._stride
        self.has_started = True
        if len(self.lineups) > 1:
            self.lineup_of[rows] = self.next_lineup[rows]
            self._forget_lineups()

    def restart(self, rows: Array) -> None:
        self._deal(rows)
        self._play(rows, np.full(len(rows), LEAVE, np.int64))

    def step(self, actions: Any, restarting: Array | None = None) -> tuple[Array, Array, Array, Array]:
        """Plays the learner's actions and then the rivals'. Returns rewards, terminated, truncated and replaced.

        Games that are over ignore their actions. The rows listed in `restarting` begin new episodes, and get zeros.
        """
        chosen, replaced = self._referee.rule(self.games, self.rows, as_actions(actions, self.size), 0)
        if restarting is not None and len(restarting):
            chosen = chosen.copy()
            chosen[restarting] = LEAVE
            self._deal(restarting)
        self._play(self.rows, chosen)
        results = np.zeros(self.size), np.zeros(self.size, bool), np.zeros(self.size, bool)
        pay_learners(self.games, self.spec.rulebook, chosen, self.seats, self._per_point, *results)
        return *results, replaced

    def _play(self, rows: Array, actions: Array) -> None:
        """Makes the learners' moves in `rows`, and plays on until their next.

        An agent's class may offer `play_rivals`, which does all of this in one compiled call.
        """
        shortcut = getattr(type(self._only), "play_rivals", None)
        arguments = self.spec, self.games, rows, actions, self.seats, self._skip_forced
        try:
            if not (shortcut and shortcut(self._only, *arguments)):
                self._ask_rivals(rows.copy(), actions)
        except BaseException:
            self.has_started = False  # some games stop at a rival's turn
            raise

    def _ask_rivals(self, rows: Array, actions: Array) -> None:
        games, rulebook = self.games, self.spec.rulebook
        while count := play_on(games, rulebook, rows, actions, self.seats, self._skip_forced, *self._shown):
            rows, shown = rows[:count], [part[:count] for part in self._shown]
            if self._only is not None:
                actions = as_actions(self._only.act(shown[0], shown[1].view(bool), shown[2]), count, _RIVALS)
            else:
                actions = self._ask_each(rows, *shown)
            try:
                refuse_illegal(self.spec, games, rows, actions, 0)
            except IllegalMove as error:
                raise IllegalMove(f"An opponent moved illegally. {error}") from None

    def _ask_each(self, rows: Array, observations: Array, masks: Array, keys: Array) -> Array:
        places = (self.games["to_move"][rows] - self.seats[rows] - 1) % self.spec.players
        chairs = self.lineup_of[rows] * MOST_SEATS + places
        askers: dict[int, tuple[Agent, Array]] = {}
        for chair in np.unique(chairs).tolist():
            agent = self.lineups[chair // MOST_SEATS][chair % MOST_SEATS]
            askers[id(agent)] = agent, (chairs == chair) | askers.get(id(agent), (None, False))[1]
        actions = np.empty(len(rows), np.int64)
        for agent, its in askers.values():
            chosen = agent.act(observations[its], masks[its].view(bool), keys[its])
            actions[its] = as_actions(chosen, int(its.sum()), _RIVALS)
        return actions

    def show(self, rows: Array | None = None, into: tuple[Array, Array] | None = None) -> tuple[Array, Array]:
        """The learner's observations and masks, as new arrays unless `into` gives some to update."""
        shown = into or self.blank()
        show_learners(self.games, self.spec.rulebook, self.rows if rows is None else rows, self.seats, *shown)
        return shown

    def view(self, row: int, reveal: bool = False) -> View:
        view = self.spec.view(self.games[row], int(self.seats[row]))
        return view | self.spec.revealed(self.games[row]) if reveal else view


_RIVALS = "An opponent's actions"
