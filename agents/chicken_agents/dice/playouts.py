"""Estimated move values where the game is not solved: `heuristic` plays each move out, over the same throws."""

import numpy as np

from chicken_agents.base import read_choices
from chicken_agents.scripted.dice import heuristic_move
from chicken_envs.compiled import Array, copy_into, copy_of, jit, scratch
from chicken_envs.compiled.luck import branch
from chicken_envs.games.dice.rules import list_moves
from chicken_envs.games.interface import FINISHED, MOST_MOVES, PLAYING
from chicken_envs.games.kernels import play


@jit
def play_out(
    first: int,
    last: int,
    blank: Array,
    rulebook: Array,
    observation: Array,
    mask: Array,
    key: int,
    results: Array,
    points: Array,
    chances: Array,
    fresh: int,
) -> None:
    """Writes `results[playout, move]`: 1 where the mover goes on to win."""
    position, game, rules = copy_of(blank[0]), copy_of(blank[0]), rulebook[0]
    choices, moves = scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.int16)
    count = read_choices(position, rules, observation, mask, choices)
    for playout in range(first, last):
        for index in range(count):
            copy_into(game, position)
            game.luck, action = branch(key, playout), choices[index] + 0
            while game.status == PLAYING:
                play(game, rules, action)
                action = heuristic_move(game, rules, points, chances, fresh, moves[: list_moves(game, rules, moves)])
            won = game.winners >> position.to_move & 1
            results[playout, index] = won if game.status == FINISHED else 1 / rules.players
