"""Playing a group of single-seat games on to their next choices.

Taken one game after another, most of the time would go to branches that the processor guesses wrong. So all the games
make one move at a time, as a batch's do, and each stage has a list of the games that need it. A game joins a list
without a branch: it is always written at the end, and the list grows only if it belongs there.
"""

import numpy as np

from chicken_envs.compiled import Array, Rules, inner, lowest_bit, no_unroll, scratch, select, wipe
from chicken_envs.compiled.rows import where_equal_of_64
from chicken_envs.games.history import track
from chicken_envs.games.interface import (
    FREE,
    PLAYING,
    draw_chance,
    forced_move,
    move,
    settle_chance,
)
from chicken_envs.games.kernels import BLOCK, KINDS, LEAVE

GROUP = 4 * BLOCK  # games, few enough to stay in the processor's own caches
_PAST_A_GROUP = GROUP + BLOCK


@inner
def _make_moves(games: Array, rules: Rules, rows: Array, actions: Array, count: int) -> None:
    """Plays the first `count` actions, like moves together, and then all the chance that they left due."""
    kinds, due, chances = scratch(_PAST_A_GROUP, np.int8), scratch(_PAST_A_GROUP, np.uint32), 0
    wipe(kinds)  # kind 0 makes no move
    for index in range(count):
        kinds[index] = min(1 + actions[index], KINDS)
    for kind in range(1, 1 + KINDS):
        no_unroll()
        for start in range(0, count, BLOCK):
            alike = where_equal_of_64(kinds, start, kind)
            while alike:
                at = np.uint64(start + lowest_bit(alike))
                alike &= alike - 1
                game = games[rows[at]]
                game.moves += 1
                move(game, rules, actions[at])
                due[np.uint64(chances)] = rows[at]
                chances += game.chance_due
    for index in range(chances):
        draw_chance(games[due[index]], rules)
    for index in range(chances):
        settle_chance(games[due[index]], rules)


@inner
def play_to_choices(
    games: Array, rules: Rules, rows: Array, actions: Array, seats: Array, skip_forced: bool, histories: Array | None
) -> int:
    """Plays an action, or LEAVE, in each of at most GROUP rows, and then forced moves.

    A game stops at a choice, or without `skip_forced` at any move of its learner's seat. The rows where a rival now has
    a choice are written over the start of `rows`, and counted.
    """
    moving, next_actions = scratch(_PAST_A_GROUP, np.uint32), scratch(_PAST_A_GROUP, np.int16)
    choosing, count, waiting = scratch(_PAST_A_GROUP, np.uint32), len(rows), 0
    for index in range(count):
        moving[index] = rows[index]
        next_actions[index] = select(games[moving[index]].status == PLAYING, actions[index], LEAVE)
    while count:
        _make_moves(games, rules, moving, next_actions, count)
        moved, count = count, 0
        for index in range(moved):
            row = moving[index]
            game = games[row]
            if histories is not None:
                track(game, rules, histories[row])
            if game.status == PLAYING:
                action, is_rival = forced_move(game, rules), game.to_move != seats[row]
                moving[np.uint64(count)], next_actions[np.uint64(count)] = row, action
                count += (action != FREE) & (skip_forced | is_rival)
                choosing[np.uint64(waiting)] = row
                waiting += (action == FREE) & is_rival
    for index in range(waiting):
        rows[index] = choosing[index]
    return waiting
