"""The value learner's games under one set of rules: playing them, and keeping their positions and targets."""

import numpy as np

import chicken_envs
from chicken_agents.core.trajectories import Targets, blank_trajectories
from chicken_agents.core.weights import Weights
from chicken_agents.games import support
from chicken_agents.training.learners.learner import Opponent
from chicken_envs.asking import blamed_on
from chicken_envs.compiled import Array
from chicken_envs.games.kernels import LEAVE
from chicken_envs.threads import over_rows


class Actor:
    """Plays up to `games` at once, and keeps `values` numbers for each position."""

    def __init__(self, targets: Targets, games: int, values: int, seed: int, threads: int) -> None:
        self._targets, self._spec, self._threads = targets, targets.spec, threads
        self._played = blank_trajectories(self._spec, games, targets.length, values)
        self._games = chicken_envs.batch(self._spec, len(self._played.counts), seed=seed, autoreset=False)

    @property
    def steps(self) -> int:
        """The moves of the latest games."""
        return int(self._games.states["moves"].sum())

    @property
    def choices(self) -> int:
        """Those that the learner chose."""
        return int(self._played.choices.sum())

    def play(self, weights: Weights, number: int, generator: np.random.Generator, opponent: Opponent) -> list[float]:
        """Plays the games of iteration `number`, and works out their targets. Returns the learner's share of each."""
        games, rows = self._games, np.arange(len(self._games))
        self._valuer = support(self._spec).valuer(weights, self._spec)
        games.restart(numbers=number * len(games) + rows)
        if opponent.agent is None:
            self._targets.vary_starts(games.states, generator)
        seats = games.numbers % self._spec.players
        self._play_out(opponent, seats)
        self._targets.write_targets(games.states, self._valuer, self._played)
        return list((games.winners[rows, seats] / np.maximum(games.winners.sum(axis=1), 1)).tolist())

    def _play_out(self, opponent: Opponent, seats: Array) -> None:
        """Plays every game to its end, with the learner in `seats`, or in all of them."""
        games, played = self._games, self._played
        played.counts[:] = played.choices[:] = 0
        while True:
            actions = np.full(len(games), LEAVE)
            if opponent.agent is not None:
                has_room = played.counts < self._targets.length
                with blamed_on(opponent.name):
                    actions = games.ask(opponent.agent, (games.to_move != seats) & has_room)
            arguments = games.states, self._valuer, opponent.agent is None, played, actions
            over_rows(self._targets.move, len(games), self._threads, *arguments)
            if actions.max() == LEAVE:
                return
            games.step(actions)

    def recorded(self) -> Array:
        """The numbers of the positions that were recorded."""
        return np.flatnonzero(np.arange(self._targets.length) < self._played.counts[:, None])

    def list_inputs(self, chosen: Array, *inputs: Array) -> Array:
        """Writes the inputs of the `chosen` positions, as `Targets.list_inputs` does, and returns their targets."""
        positions = self._played.positions.reshape(-1)
        self._targets.list_inputs(positions, self._valuer, chosen, *inputs)
        return self._played.targets.reshape(len(positions), -1)[chosen]
