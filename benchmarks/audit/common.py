"""The invariants of every game. A check returns 0, or the number of the first invariant that is broken."""

from typing import NamedTuple

import numpy as np

from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, count_bits, inner, jit, scratch, wipe
from chicken_envs.compiled.rng import randint
from chicken_envs.games.interface import (
    FINISHED,
    FREE,
    MOST_MOVES,
    NOBODY,
    PLAYING,
    TRUNCATED,
    forced_move,
    is_legal,
    list_moves,
    observe,
    restore,
)

MOST_FEATURES = 512
SELDOM = 256  # the costly checks are made at one decision in so many

INVARIANTS = ["none"]


def invariant(words: str) -> int:
    INVARIANTS.append(words)
    return len(INVARIANTS) - 1


A_MOVER = invariant("a game in play has a seat to move and no winner, and one that is over has no seat to move")
ONE_MOVE = invariant("a step makes one move")
MASK = invariant("the mask, the list of moves and the test of one move agree, and allow some move until the end")
IN_SPACE = invariant("an observation is within its space")
ENDINGS = invariant("a step reports an ending if and only if there is one, and only a finished game has winners")
REWARDS = invariant("rewards add up to 0, and without points only a finished game pays, and most to its winners")
RESTORED = invariant("a state rebuilt from an observation gives the same observation and moves")


class Step(NamedTuple):
    """What a batch was given and what it gave back, a row for each game."""

    actions: Array
    observations: Array
    masks: Array
    to_move: Array
    keys: Array
    rewards: Array
    terminated: Array
    truncated: Array


def check_position(game: State, rules: Rules, moves: Array, mask: Array, key: int) -> int:
    """A game's own invariants, for one in play. A `key` other than 0 asks for the costly checks too."""
    raise NotImplementedError


def check_move(before: State, game: State, rules: Rules, action: int) -> int:
    """A game's own invariants, for the move that led from `before` to `game`."""
    raise NotImplementedError


@inner
def has_a_mover(game: State, rules: Rules) -> bool:
    if game.status == PLAYING:
        return (game.to_move >= 0) & (game.to_move < rules.players) & (game.winners == 0) & (not game.chance_due)
    return game.to_move == NOBODY


@inner
def mask_agrees(game: State, rules: Rules, mask: Array, moves: Array, key: int) -> bool:
    marked, agrees, last = np.uint16(0), True, -1
    for action in range(len(mask)):
        marked = np.uint16(marked + mask[action])
    if game.status != PLAYING:
        return marked == 0
    for index in range(len(moves)):
        agrees &= (mask[np.uint16(moves[index])] == 1) & (moves[index] > last)
        last = moves[index]
    any_action = randint(key, len(mask))
    return agrees & (marked == len(moves)) & (marked > 0) & (is_legal(game, rules, any_action) == mask[any_action])


@inner
def is_within(observation: Array, highs: Array) -> bool:
    within = True
    for place in range(min(len(observation), len(highs))):
        within &= (observation[place] >= 0) & (observation[place] <= highs[place])
    return within


@inner
def ending_agrees(game: State, rules: Rules, terminated: bool, truncated: bool) -> bool:
    is_reported = (terminated == (game.status == FINISHED)) & (truncated == (game.status == TRUNCATED))
    return is_reported & ((game.winners != 0) == terminated) & (game.winners >> rules.players == 0)


@inner
def rewards_agree(game: State, rewards: Array, terminated: bool, pays_points: bool) -> bool:
    total = size = 0.0
    for seat in range(len(rewards)):
        total, size = total + rewards[seat], size + abs(rewards[seat])
    if size and not (terminated or pays_points):
        return False
    if game.status == FINISHED and not pays_points:
        for seat in range(len(rewards)):
            if (game.winners >> seat & 1 == 1) != (rewards[seat] > 0 or count_bits(game.winners) == len(rewards)):
                return False
    return abs(total) <= 1e-6 * size


@inner
def is_restored(game: State, rules: Rules, observation: Array, moves: Array) -> bool:
    rebuilt, again, listed = copy_of(game), scratch(MOST_FEATURES, np.float32), scratch(MOST_MOVES, np.int16)
    restore(rebuilt, rules, observation)
    wipe(again)
    observe(rebuilt, rules, 0, again[: len(observation)])
    is_same = list_moves(rebuilt, rules, listed) == len(moves)
    for place in range(len(observation)):
        is_same &= again[place] == observation[place]
    for index in range(len(moves)):
        is_same &= listed[index] == moves[index]
    return is_same


@inner
def check_last_move(before: State, game: State, rules: Rules, step: Step, row: int) -> int:
    terminated, truncated = step.terminated[row], step.truncated[row]
    if not has_a_mover(game, rules) or step.to_move[row] != game.to_move:
        return A_MOVER
    if game.number != before.number:  # the next game has taken its place, so its last position cannot be seen
        return 0 if terminated or truncated else ENDINGS
    if game.moves != before.moves + 1:
        return ONE_MOVE
    if not ending_agrees(game, rules, terminated, truncated):
        return ENDINGS
    return check_move(before, game, rules, step.actions[row])


@inner
def check_choice(game: State, rules: Rules, observation: Array, mask: Array, key: int) -> int:
    listed = scratch(MOST_MOVES, np.int16)
    if game.status != PLAYING:
        return 0 if mask_agrees(game, rules, mask, listed[:0], key) else MASK
    moves, is_thorough = listed[: list_moves(game, rules, listed)], key % SELDOM == 0
    broken = check_position(game, rules, moves, mask, key * is_thorough)
    if broken:
        return broken
    only = moves[0] + 0 if len(moves) == 1 else FREE
    if not mask_agrees(game, rules, mask, moves, key) or forced_move(game, rules) != only:
        return MASK
    return RESTORED if is_thorough and not is_restored(game, rules, observation, moves) else 0


@jit
def check_step(
    before: Array, games: Array, rulebook: Array, step: Step, highs: Array, pays_points: bool
) -> tuple[int, int]:
    """The first row that breaks an invariant, and which; or else zeros, and then `before` holds the `games`."""
    rules = rulebook[0]
    for row in range(len(games)):
        game, observation = games[row], step.observations[row]
        broken = check_last_move(before[row], game, rules, step, row)
        if broken:
            return row, broken
        if not rewards_agree(game, step.rewards[row], step.terminated[row], pays_points):
            return row, REWARDS
        if not is_within(observation, highs):
            return row, IN_SPACE
        broken = check_choice(game, rules, observation, step.masks[row], step.keys[row])
        if broken:
            return row, broken
        copy_into(before[row], game)
    return 0, 0
