"""The value of a dice move: exact where the game is solved. Elsewhere `heuristic` plays each out, on the same dice."""

from typing import Any

import numpy as np

from chicken_agents.core.judge import SamplingJudge
from chicken_agents.games.dice.scripted import heuristic_move, heuristic_tables
from chicken_agents.games.dice.solution import solution
from chicken_envs import Spec
from chicken_envs.compiled import Array, copy_into, copy_of, has_bit, jit, scratch
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.dice.rules import list_moves
from chicken_envs.games.interface import FINISHED, MOST_MOVES, PLAYING
from chicken_envs.games.kernels import play
from chicken_envs.threads import over_rows


@jit
def play_out(
    first: int, last: int, positions: Array, rulebook: Array, choices: Array, key: int, tables: Any, results: Array
) -> None:
    """Writes `results[playout, move]`: 1 where the mover goes on to win."""
    position, game, rules = positions[0], copy_of(positions[0]), rulebook[0]
    moves, (points, chances, fresh) = scratch(MOST_MOVES, np.int16), tables
    for playout in range(first, last):
        for index in range(len(choices)):
            copy_into(game, position)
            game.luck, action = fold_in(key, playout), choices[index] + 0
            while game.status == PLAYING:
                play(game, rules, action)
                action = heuristic_move(game, rules, points, chances, fresh, moves[: list_moves(game, rules, moves)])
            won = has_bit(game.winners, position.to_move)
            results[playout, index] = 1.0 * won if game.status == FINISHED else 1 / rules.players


class ExactJudge:
    """Reads each move's value from the solved table."""

    exact, name = True, "perfect play"

    def __init__(self, spec: Spec, show_progress: bool = False) -> None:
        self._solution = solution(spec, show_progress)

    def values(self, observations: Any, masks: Any, keys: Any = None) -> tuple[Array, Array]:
        """See `Judge.values`. The errors are zero."""
        values = self._solution.values(observations, masks)
        return values, values * 0


class PlayoutJudge(SamplingJudge):
    """Has `heuristic` finish the game after each move, `effort` times."""

    def __init__(self, spec: Spec, effort: int | None, threads: int) -> None:
        super().__init__(spec, effort or 400, threads)
        self.name = f"{self.effort} playouts by heuristic"
        self._tables = heuristic_tables(spec)

    def _futures(self, position: Array, moves: Array, key: int) -> Array:
        results = np.empty((self.effort, len(moves)))
        over_rows(play_out, self.effort, self.threads, position, self.spec.rulebook, moves, key, self._tables, results)
        return results
