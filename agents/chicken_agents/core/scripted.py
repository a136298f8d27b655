"""What the scripted agents share. A script is a game's few settings, and `scripted_move` plays by it."""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.row_loop import row_loop
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.envs.playing_on import GROUP, play_to_choices
from chicken_envs.games.interface import MOST_MOVES, fetch_soon, list_moves
from chicken_envs.games.kernels import key_of
from chicken_envs.threads import QUICK_ROWS


def scripted_move(game: State, rules: Rules, script: Any, moves: Array) -> int:
    """One of two or more `moves`. It may read only what the mover's observation holds."""
    raise NotImplementedError


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, script: Any) -> int:
    """The move of the game's script."""
    return scripted_move(game, rules, script, moves)


@jit
def play_rivals(
    games: Array,
    rulebook: Array,
    rows: Array,
    actions: Array,
    seats: Array,
    skip_forced: bool,
    histories: Array | None,
    script: Any,
) -> None:
    """Makes the learners' moves in `rows`, and plays on by `script`, or else at random, until their next."""
    rules, moves = rulebook[0], scratch(MOST_MOVES, np.int16)
    group, chosen = scratch(GROUP, np.int64), scratch(GROUP, np.int64)
    for start in range(0, len(rows), GROUP):
        count = min(GROUP, len(rows) - start)
        for index in range(count):
            group[index], chosen[index] = rows[start + index], actions[start + index]
            fetch_soon(games[np.uint64(rows[start + index])])
        while count:
            count = play_to_choices(games, rules, group[:count], chosen, seats, skip_forced, histories)
            for index in range(count):
                game = games[np.uint64(group[index])]
                legal = moves[: list_moves(game, rules, moves)]
                if script is None:
                    chosen[index] = legal[randint(fold_in(key_of(game), 0), len(legal))]
                else:
                    chosen[index] = scripted_move(game, rules, script, legal)


class Scripted(BuiltInAgent):
    """An agent that plays by its `script`, which the game's `scripted_move` reads. With none it plays at random."""

    script: Any = None
    needs_positions = False
    rows_per_thread = QUICK_ROWS

    def _kernel(self) -> tuple[Any, ...]:
        return choose, self.script

    def play_rivals(
        self,
        spec: Spec,
        games: Array,
        rows: Array,
        actions: Array,
        seats: Array,
        skips: bool,
        histories: Array | None = None,
    ) -> bool:
        """A single-seat environment's shortcut to the moves that `act` would give. Returns whether it was taken."""
        if not self._may_take_shortcut(spec):
            return False
        play_rivals(games, spec.rulebook, rows, actions, seats, skips, histories, self.script)
        return True
