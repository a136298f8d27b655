"""The value of a dice move: exact where the game is solved, and elsewhere from short playouts by `learned`."""

from typing import Any

import numpy as np

from chicken_agents.core.judge import SamplingJudge
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.value_network import Valuer, after_turn, best_move, valuer_of
from chicken_agents.games.networks import shipped_weights
from chicken_envs import Spec
from chicken_envs.compiled import Array, copy_into, copy_of, jit, scratch
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.dice.rules import list_moves
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS, PLAYING
from chicken_envs.games.kernels import play
from chicken_envs.threads import over_rows

TURNS = 3  # enough for a steal and its answer; each further turn adds more luck than it takes off the network's error


@jit
def play_out(
    first: int, last: int, positions: Array, rulebook: Array, choices: Array, key: int, valuer: Valuer, results: Array
) -> None:
    """Writes `results[playout, move]`: the mover's chance to win once TURNS turns have ended, by the network."""
    position, game, rules = positions[0], copy_of(positions[0]), rulebook[0]
    moves, chances = scratch(MOST_MOVES, np.int16), scratch(MOST_SEATS, np.float64)
    for playout in range(first, last):
        for index in range(len(choices)):
            copy_into(game, position)
            game.luck, action, turns = fold_in(key, playout), choices[index] + 0, 0
            while True:
                seat = game.to_move + 0
                play(game, rules, action)
                turns += game.to_move != seat
                if game.status != PLAYING or turns == TURNS:
                    break
                action = best_move(game, rules, valuer, moves, list_moves(game, rules, moves))
            after_turn(game, rules, valuer, chances)
            results[playout, index] = chances[position.to_move]


class ExactJudge:
    """Reads each move's value from the solved table."""

    exact, name = True, "perfect play"

    def __init__(self, spec: Spec, show_progress: bool = False) -> None:
        self._solution = solution(spec, show_progress)

    def values(self, observations: Any, masks: Any, keys: Any = None, histories: Any = None) -> tuple[Array, Array]:
        """See `Judge.values`. The errors are zero."""
        values = self._solution.values(observations, masks)
        return values, values * 0


class PlayoutJudge(SamplingJudge):
    """Has `learned` play on after each move, `effort` times, with the same dice for every move."""

    def __init__(self, spec: Spec, effort: int | None, threads: int) -> None:
        super().__init__(spec, effort or 400, threads)
        self.name = f"{self.effort} playouts by learned"
        self._valuer = valuer_of(shipped_weights(spec), spec)

    def _futures(self, position: Array, moves: Array, key: int, history: Array | None) -> Array:
        results = np.empty((self.effort, len(moves)))
        over_rows(play_out, self.effort, self.threads, position, self.spec.rulebook, moves, key, self._valuer, results)
        return results
