"""The learner's games. They outlast an iteration, so each remembers its opponent, and all are saved with the run."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.learners.selfplay.rollout import GOES_ON, TERMINATED, TRUNCATED
from chicken_envs import Spec
from chicken_envs.asking import blamed_on, has_memory, wants_context
from chicken_envs.compiled import Array
from chicken_envs.envs.batch import Batch
from chicken_envs.games.kernels import show_states
from chicken_envs.threads import over_rows, threads_for

ITSELF = -1  # in place of an opponent's number


class Games(Batch):
    """A batch that always stands at the learner's choices: those of every seat, or of one against an opponent."""

    _least_rows = 256  # the threads are awake already, and each goes on to read the rows that it has stepped

    def __init__(self, spec: Spec, size: int, seed: int, threads: int, shaping: float) -> None:
        super().__init__(spec, size, seed=seed, threads=threads, autoreset=False, reward="points", skip_forced=True)
        self._shaping, self._wins = np.float32(shaping), _win_rewards(spec.players)
        self._opponents: dict[int, Opponent] = {}  # by number, those that are playing or are about to
        self._opponent_of, self._next_opponent = np.full(size, ITSELF), ITSELF
        self._shares: dict[str, list[float]] = defaultdict(list)
        self._has_begun, self._global_states = False, super().state()

    def state(self) -> Array:
        """As the batch's, but shared among the threads, into a buffer that the next call overwrites."""
        over_rows(self._show_states, self.size, threads_for(self.size, self.threads, self._least_rows))
        return self._global_states

    def _show_states(self, first: int, last: int) -> None:
        spec, rows = self.game_spec, slice(first, last)
        show_states(self.states[rows], spec.rulebook, self.to_move[rows], spec.features, self._global_states[rows])

    def meet(self, opponent: Opponent) -> None:
        """Sets the opponent of the games that start from now on."""
        playing = np.unique(self._opponent_of).tolist() if self._opponents else []
        self._opponents = {number: each for number, each in self._opponents.items() if number in playing}
        self._next_opponent = ITSELF if opponent.agent is None else self._number_of(opponent)
        if not self._has_begun:
            self._opponent_of[:], self._has_begun = self._next_opponent, True
            self._begin()

    def _number_of(self, opponent: Opponent) -> int:
        known = (number for number, each in self._opponents.items() if each.name == opponent.name)
        number = next(known, max(self._opponents, default=-1) + 1)
        self._opponents[number] = opponent
        return number

    def _begin(self) -> None:
        self._let_opponents_play(np.zeros((self.size, self.players), np.float32), np.zeros(self.size, np.int8))

    def advance(self, actions: Array, rewards: Array, endings: Array) -> None:
        """Makes the learner's moves and plays on to its next. Writes what each seat was paid, and which games ended."""
        points, terminated, truncated = self.step(actions)
        np.multiply(points, self._shaping, out=rewards)
        endings[:] = GOES_ON
        self._end_games(terminated, truncated, rewards, endings)
        self._let_opponents_play(rewards, endings)

    def _let_opponents_play(self, rewards: Array, endings: Array) -> None:
        while self._opponents and (waiting := (self._opponent_of != ITSELF) & (self.to_move != self._seats())).any():
            actions = np.full(self.size, -1)
            for number, (name, agent) in self._opponents.items():
                if (its := waiting & (self._opponent_of == number)).any():
                    with blamed_on(name):
                        actions[its] = self.ask(agent, its)[its]
            points, terminated, truncated = self.step(actions)
            rewards += self._shaping * points * (endings == GOES_ON)[:, None]
            self._end_games(terminated, truncated, rewards, endings)

    def _seats(self) -> Array:
        """The learner's seat where it has an opponent. It moves on by one with each of a row's games."""
        return (self._rows + self.states["number"] // self.size) % self.players

    def _end_games(self, terminated: Array, truncated: Array, rewards: Array, endings: Array) -> None:
        """Pays for the wins, and starts the next games. Only a row's first ending follows from the learner's move."""
        if not len(rows := (terminated | truncated).nonzero()[0]):
            return
        own = rows[endings[rows] == GOES_ON]
        endings[own] = np.where(terminated[own], TERMINATED, TRUNCATED)
        rewards[own] += self._wins[self.states["winners"][own]]
        if self._opponents:
            winners, seats = self.winners, self._seats()
            for row in rows[self._opponent_of[rows] != ITSELF].tolist():
                share = winners[row, seats[row]] / max(winners[row].sum(), 1)
                self._shares[self._opponents[self._opponent_of[row]].name].append(float(share))
        self._opponent_of[rows] = self._next_opponent
        self.restart(rows)

    def take_results(self) -> dict[str, list[float]]:
        """By opponent, the learner's share of each game that has ended since the last call."""
        shares, self._shares = self._shares, defaultdict(list)
        return shares

    def save_state(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = {"games.states": self.states.view(np.uint8), "games.numbers": self.numbers}
        if len(self._histories):
            arrays["games.histories"] = self._histories
        notes = {"opponents": {str(number): each.name for number, each in self._opponents.items()}}
        return arrays | {"games.opponents": self._opponent_of}, notes | {"layout": str(self.states.dtype)}

    def load_state(self, arrays: dict[str, Array], notes: dict[str, Any], find: Callable[[str], Opponent]) -> None:
        """Games begin again if another release laid them out, or if an opponent has lost its memory of them."""
        self._opponents = {int(number): find(name) for number, name in notes["opponents"].items()}
        self._opponent_of[:], self._has_begun = arrays["games.opponents"], True
        readers = [agent for _, agent in self._opponents.values() if wants_context(agent)]
        is_lost = any(has_memory(agent) or "games.histories" not in arrays for agent in readers)
        if notes["layout"] != str(self.states.dtype) or is_lost:
            self.restart(numbers=arrays["games.numbers"])
            self._has_begun = False
        else:
            self.states.view(np.uint8)[:] = arrays["games.states"]
            if "games.histories" in arrays:
                self._kept_histories()[:] = arrays["games.histories"]
            self._show(self._rows)


def _win_rewards(players: int) -> Array:
    """The environments' `win` reward for each seat, by the set of winners as bits."""
    won = np.arange(1 << players)[:, None] >> np.arange(players) & 1
    winners = won.sum(axis=1, keepdims=True)
    return ((players * won / np.maximum(winners, 1) - (winners > 0)) / (players - 1)).astype(np.float32)
