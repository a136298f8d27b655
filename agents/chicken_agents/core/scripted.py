"""What the scripted agents share. A script is a game's few settings, and `scripted_move` plays by it."""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.row_loop import row_loop
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.interface import MOST_MOVES, PLAYING, list_moves
from chicken_envs.games.kernels import LEAVE, key_of, play


def scripted_move(game: State, rules: Rules, script: Any, moves: Array) -> int:
    """One of two or more `moves`. It may read only what the mover's observation holds."""
    raise NotImplementedError


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, script: Any) -> int:
    """The move of the game's script."""
    return scripted_move(game, rules, script, moves)


@jit
def play_rivals(
    games: Array, rulebook: Array, rows: Array, actions: Array, seats: Array, skip_forced: bool, script: Any
) -> None:
    """Makes the learners' moves in `rows`, and plays on by `script`, or else at random, until their next."""
    rules, moves = rulebook[0], scratch(MOST_MOVES, np.int16)
    for index in range(len(rows)):
        game, learner, action = games[rows[index]], seats[rows[index]], actions[index]
        while game.status == PLAYING:
            if action == LEAVE:
                count = list_moves(game, rules, moves)
                if (game.to_move == learner) & ((count > 1) | (not skip_forced)):
                    break
                if script is None:
                    action = moves[randint(fold_in(key_of(game), 0), count)] + 0
                else:
                    action = scripted_move(game, rules, script, moves[:count]) if count > 1 else moves[0] + 0
            play(game, rules, action)
            action = LEAVE


class Scripted(BuiltInAgent):
    """An agent that plays by its `script`, which the game's `scripted_move` reads. With none it plays at random."""

    script: Any = None
    needs_positions = False

    def _kernel(self) -> tuple[Any, ...]:
        return choose, self.script

    def play_rivals(self, spec: Spec, games: Array, rows: Array, actions: Array, seats: Array, skips: bool) -> bool:
        """A single-seat environment's shortcut to the moves that `act` would give. Returns whether it was taken."""
        if not self._may_take_shortcut(spec):
            return False
        play_rivals(games, spec.rulebook, rows, actions, seats, skips, self.script)
        return True
