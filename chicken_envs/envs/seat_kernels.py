"""The compiled half of `Seats`. Where `histories` is None, a kernel is compiled without them and pays nothing."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, inner, jit, scratch, wipe
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.envs.playing_on import GROUP, play_to_choices
from chicken_envs.games.history import show_history, track
from chicken_envs.games.interface import (
    FINISHED,
    MOST_MOVES,
    MOST_SEATS,
    PLAYING,
    TRUNCATED,
    is_legal,
    list_moves,
    mark_moves,
    observe,
)
from chicken_envs.games.kernels import BLOCK, LEAVE, key_of, pay, show, start_again

DRAWN = -1  # in place of a fixed seat


@inner
def learners_seat(game: State, rules: Rules, seat: int) -> int:
    return randint(fold_in(game.key, -2), rules.players) if seat == DRAWN else seat


@jit
def seat_for(games: Array, rulebook: Array, seat: int) -> int:
    """The learner's seat in the first game."""
    return learners_seat(games[0], rulebook[0], seat)


@jit
def deal_in(
    games: Array,
    rulebook: Array,
    rows: Array,
    roots: Array,
    next_numbers: Array,
    strides: Array,
    seat: int,
    seats: Array,
    histories: Array | None,
) -> None:
    """Starts each row's next game, and seats its learner."""
    for row in rows:
        game, rules = games[row], rulebook[0]
        start_again(game, rules, roots[row], next_numbers[row])
        next_numbers[row] += strides[row]
        seats[row] = learners_seat(game, rules, seat)
        if histories is not None:
            wipe(histories[row])
            track(game, rules, histories[row])


@jit
def take_actions(
    games: Array, rulebook: Array, given: Array, idle: Array, substitutes: bool, chosen: Array, replaced: Array
) -> int:
    """Writes a legal action for each row, or LEAVE where it is `idle`. Returns the first row to be refused, or -1."""
    rules, moves = rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(len(games)):
        game, action = games[row], given[row]
        if idle[row]:
            chosen[row], replaced[row] = LEAVE, False
            continue
        if not 0 <= action < rules.actions:
            return row
        chosen[row], replaced[row] = action, game.status == PLAYING and not is_legal(game, rules, action)
        if replaced[row]:
            if not substitutes:
                return row
            chosen[row] = moves[randint(key_of(game), list_moves(game, rules, moves))]
    return -1


@jit
def play_on(
    games: Array,
    rulebook: Array,
    rows: Array,
    actions: Array,
    seats: Array,
    skip_forced: bool,
    histories: Array | None,
    observations: Array,
    masks: Array,
    keys: Array,
) -> int:
    """Moves in `rows`. Packs the rows where a rival now has a choice, and what it sees, at the front. Counts them."""
    rules, waiting = rulebook[0], 0
    for start in range(0, len(rows), GROUP):
        group = rows[start : start + GROUP]
        choosing = play_to_choices(games, rules, group, actions[start : start + GROUP], seats, skip_forced, histories)
        for index in range(choosing):
            row = group[index]
            show(games[row], rules, games[row].to_move, observations[waiting], masks[waiting])
            rows[waiting], keys[waiting] = row, key_of(games[row])
            waiting += 1
    return waiting


@jit
def show_learners(games: Array, rulebook: Array, rows: Array, seats: Array, observations: Array, masks: Array) -> None:
    """Writes over `rows`, which are in ascending order."""
    rules, is_all = rulebook[0], len(rows) == len(games)
    for start in range(0, len(rows), BLOCK):
        if is_all:
            wipe(observations[start : start + BLOCK])
        for index in range(start, min(start + BLOCK, len(rows))):
            row = np.uint64(rows[np.uint64(index)])
            game = games[row]
            if not is_all:
                wipe(observations[row])
            observe(game, rules, seats[row] & (MOST_SEATS - 1), observations[row])
            if game.to_move == seats[row]:
                mark_moves(game, rules, masks[row])
            else:
                wipe(masks[row])
                masks[row, 0] = game.status != PLAYING  # trainers cannot sample from an empty mask


@jit
def show_tokens(histories: Array, rows: Array, seats: Array, tokens: Array) -> None:
    for row in rows:
        show_history(histories[row], seats[row], tokens[row])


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
        if actions[row] != LEAVE and (per_point or games[row].status != PLAYING):
            wipe(everyone)
            pay(games[row], rulebook[0], per_point, everyone)
            rewards[row] = everyone[seats[row]]
            terminated[row], truncated[row] = games[row].status == FINISHED, games[row].status == TRUNCATED
