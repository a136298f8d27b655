"""Kernels over many games, written once for every game.

`games` is an array of states and `rulebook` an array of one rules record. Kernels that start with `first, last`
work on those rows alone, so that threads can share a batch.
"""

import numpy as np

from chicken_envs.compiled import (
    Array,
    Rules,
    State,
    copy_into,
    copy_of,
    count_bits,
    inner,
    jit,
    lowest_bit,
    no_unroll,
    scratch,
    select,
    wipe,
)
from chicken_envs.compiled.intrinsics import prefetch
from chicken_envs.compiled.rng import KEYS, LUCK, fold_in, randint
from chicken_envs.compiled.rows import where_equal_of_64
from chicken_envs.games.history import begin_row, track, track_row
from chicken_envs.games.interface import (
    FINISHED,
    FREE,
    MOST_MOVES,
    NOBODY,
    PLAYING,
    TRUNCATED,
    draw_chance,
    fetch_front_soon,
    fetch_soon,
    forced_move,
    is_legal,
    list_moves,
    mark_moves,
    move,
    mover,
    observe,
    observe_hidden,
    redraw_unseen,
    set_up,
    settle_chance,
)

LEAVE = -1  # the action that leaves a game alone
REFUSED, SEAT, PAID, OVER = -1, 7, 8, 16  # what `step_one` reports
BLOCK = 64  # rows that step together: a set of them fits an integer, and they stay in the nearest caches
_PAST_A_BLOCK = BLOCK + 1
CACHED_BYTES = 1 << 20  # of states: a larger batch outgrows the processor's own cache, and fetches games ahead
FAR_GAMES = 2048  # past this, observations are far from the processor too
AHEAD = 16  # rows, where each takes only a few nanoseconds
KINDS = 4  # of move: the first actions are each a kind of their own, and all later ones are the last kind


@inner
def take_chance(game: State, rules: Rules) -> None:
    if game.chance_due:
        draw_chance(game, rules)
        settle_chance(game, rules)


@inner
def clear(game: State, rules: Rules, roots: Array, number: int) -> None:
    """A new game, before any chance."""
    wipe(game)
    game.number = number
    game.luck = fold_in(roots[LUCK], number)
    game.key = fold_in(roots[KEYS], number)
    set_up(game, rules)


@inner
def start_again(game: State, rules: Rules, roots: Array, number: int) -> None:
    """A new game, ready for its first move."""
    clear(game, rules, roots, number)
    take_chance(game, rules)


@inner
def play(game: State, rules: Rules, action: int) -> None:
    game.moves += 1
    move(game, rules, action)
    take_chance(game, rules)


@inner
def key_of(game: State) -> int:
    return fold_in(game.key, game.moves)


@inner
def show(game: State, rules: Rules, seat: int, observation: Array, mask: Array) -> None:
    """Writes what a seat sees. Its mask is empty unless it is to move."""
    wipe(observation)
    observe(game, rules, seat, observation)
    if seat == game.to_move:
        mark_moves(game, rules, mask)
    else:
        wipe(mask)


@inner
def pay(game: State, rules: Rules, per_point: float, rewards: Array) -> None:
    """Writes each seat's reward since the last payment. `per_point` is 0 where only the win pays."""
    players = rules.players
    if per_point:
        total = 0
        for seat in range(players):
            total += game.scores[seat] - game.rewarded[seat]
        for seat in range(players):
            gain = game.scores[seat] - game.rewarded[seat]
            rewards[seat] = (gain * players - total) * per_point / (players - 1) + 0.0
            game.rewarded[seat] = game.scores[seat]
    elif game.status == FINISHED:
        for seat in range(players):
            share = (game.winners >> seat & 1) / count_bits(game.winners)
            rewards[seat] = (players * share - 1) / (players - 1)


@jit
def start_games(games: Array, rulebook: Array, rows: Array, roots: Array, numbers: Array, with_chance: bool) -> None:
    for index in range(len(rows)):
        game = games[rows[index]]
        clear(game, rulebook[0], roots, numbers[index])
        if with_chance:
            take_chance(game, rulebook[0])


@jit
def play_forced(game: State, rules: Rules, histories: Array, row: int) -> None:
    """Plays on until a seat has a choice, or the game is over."""
    while game.status == PLAYING:
        action = forced_move(game, rules)
        if action == FREE:
            return
        play(game, rules, action)
        track_row(game, rules, histories, row)


@jit
def open_game(game: State, rules: Rules, histories: Array, row: int, skip_forced: bool) -> None:
    """Begins a new game's history, and may skip to its first choice.

    A game that has no choice at all stays at its start, so that a step can report how it ends.
    """
    begin_row(game, rules, histories, row)
    if skip_forced:
        trial = copy_of(game)
        play_forced(trial, rules, histories[:0], row)
        if trial.status == PLAYING:
            play_forced(game, rules, histories, row)


@jit
def open_games(games: Array, rulebook: Array, rows: Array, histories: Array, skip_forced: bool) -> None:
    for row in rows:
        open_game(games[row], rulebook[0], histories, row, skip_forced)


@jit
def forced_actions(games: Array, rulebook: Array, rows: Array, actions: Array) -> None:
    """Writes the move of each row that has only one, and FREE where there is a choice."""
    for row in rows:
        if games[row].status == PLAYING:
            actions[row] = forced_move(games[row], rulebook[0])


@jit
def show_states(games: Array, rulebook: Array, seats: Array, features: int, states: Array) -> None:
    rules = rulebook[0]
    for row in range(len(games)):
        seat, state = max(seats[row], 0), states[row]
        wipe(state)
        observe(games[row], rules, seat, state[:features])
        observe_hidden(games[row], rules, seat, state[features:])
        state[len(state) - rules.players + seat] = 1


@jit
def show_games(
    games: Array, rulebook: Array, rows: Array, seats: Array, observations: Array, masks: Array, keys: Array
) -> None:
    for index in range(len(rows)):
        row = rows[index]
        show(games[row], rulebook[0], seats[index], observations[row], masks[row])
        keys[row] = key_of(games[row])


@jit
def first_illegal(first: int, last: int, games: Array, rulebook: Array, rows: Array, actions: Array, least: int) -> int:
    """The first index whose action is under `least`, past the action space, or illegal in its game; else -1."""
    rules = rulebook[0]
    for index in range(first, last):
        game, action = games[np.uint64(rows[np.uint64(index)])], actions[np.uint64(index)]
        if len(rows) * games.itemsize > CACHED_BYTES and index + AHEAD < last:
            fetch_front_soon(games[np.uint64(rows[np.uint64(index + AHEAD)])])
        if action < least or action >= rules.actions:
            return index
        if action != LEAVE and game.status == PLAYING and not is_legal(game, rules, action):
            return index
    return -1


@jit
def substitute(games: Array, rulebook: Array, actions: Array, least: int, replaced: Array) -> int:
    """Replaces each illegal action by a random legal one. Returns the first row whose action is out of range, or -1."""
    rules = rulebook[0]
    moves = scratch(MOST_MOVES, np.int16)
    for row in range(len(games)):
        game, action = games[row], actions[row]
        if action < least or action >= rules.actions:
            return row
        replaced[row] = action != LEAVE and game.status == PLAYING and not is_legal(game, rules, action)
        if replaced[row]:
            actions[row] = moves[randint(key_of(game), list_moves(game, rules, moves))]
    return -1


@inner
def make_moves(games: Array, rules: Rules, actions: Array, movers: Array, upcoming: Array) -> int:
    """Plays a block's actions. Notes who moved in each row, or NOBODY, and returns how many did.

    Most of a move's time would go to branches that the processor guesses wrong. So like moves are made together, and
    then all the chance that they left due. Meanwhile the `upcoming` games are fetched.
    """
    kinds, due = scratch(BLOCK, np.int8), scratch(_PAST_A_BLOCK, np.uint16)
    wipe(kinds)  # kind 0 makes no move
    count = chances = 0
    for row in range(len(games)):
        movers[row] = seat = select(actions[row] == LEAVE, NOBODY, games[row].to_move)
        kinds[row] = select(seat == NOBODY, 0, min(1 + actions[row], KINDS))
    for kind in range(1, 1 + KINDS):
        no_unroll()
        alike = where_equal_of_64(kinds, 0, kind)
        while alike:
            if count < len(upcoming):
                fetch_soon(upcoming[count])
            row = lowest_bit(alike)
            alike &= alike - 1
            games[row].moves += 1
            move(games[row], rules, actions[row])
            due[np.uint16(chances)] = row
            count, chances = count + 1, chances + games[row].chance_due
    for index in range(chances):
        draw_chance(games[due[index]], rules)
    for index in range(chances):
        settle_chance(games[due[index]], rules)
    return count


@jit
def step_games(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    actions: Array,
    roots: Array,
    stride: int,
    per_point: float,
    observations: Array,
    masks: Array,
    to_move: Array,
    keys: Array,
    rewards: Array,
    terminated: Array,
    truncated: Array,
    histories: Array | None,
    skip_forced: bool,
) -> None:
    """Makes one legal move in each game. Unless `stride` is 0, a game that ends gives way to that many games later.

    Where `histories` is None, the loop is compiled with neither histories nor skipping, and pays nothing for them.
    """
    rules, movers, is_large = rulebook[0], scratch(BLOCK, np.int8), games.nbytes > CACHED_BYTES
    wipe(rewards[first:last])
    wipe(terminated[first:last])
    wipe(truncated[first:last])
    for start in range(first, last, BLOCK):
        stop = min(start + BLOCK, last)
        moved = make_moves(games[start:stop], rules, actions[start:stop], movers, games[stop : last * is_large])
        is_wiped = moved == stop - start and len(games) <= FAR_GAMES  # far memory is better written a row at a time
        if is_wiped:
            wipe(observations[start:stop])
        for index in range(stop - start):
            row, seat = np.uint64(start + index), movers[index] + 0
            if is_large:
                prefetch(games, stop + index + BLOCK)  # `fetch_soon` reads the first line
            if seat == NOBODY:
                continue
            game = games[row]
            if histories is not None:
                track_row(game, rules, histories, start + index)
                if skip_forced:
                    play_forced(game, rules, histories, start + index)
            pay(game, rules, per_point, rewards[row])
            if game.status != PLAYING:
                terminated[row], truncated[row] = game.status == FINISHED, game.status == TRUNCATED
                if stride:
                    start_again(game, rules, roots, game.number + stride)
                    if histories is not None:
                        open_game(game, rules, histories, start + index, skip_forced)
            if not is_wiped:
                wipe(observations[row])
            to_move[row], keys[row] = game.to_move, key_of(game)
            if game.status == PLAYING:
                seat = mover(game)
                mark_moves(game, rules, masks[row])
            else:
                wipe(masks[row])
            observe(game, rules, seat, observations[row])


@jit
def step_one(
    games: Array,
    rulebook: Array,
    action: int,
    per_point: float,
    observation: Array,
    mask: Array,
    rewards: Array,
    histories: Array,
) -> int:
    """Tries a move in the first game, and shows it to the next mover. Returns REFUSED, or SEAT | PAID | OVER."""
    game, rules = games[0], rulebook[0]
    if not is_legal(game, rules, action):
        return REFUSED
    play(game, rules, action)
    track(game, rules, histories[0])
    wipe(rewards)
    pay(game, rules, per_point, rewards)
    paid = False
    for reward in rewards:
        paid |= reward != 0
    if game.status != PLAYING:
        return OVER | PAID * paid
    show(game, rules, game.to_move, observation, mask)
    return game.to_move | PAID * paid


@jit
def show_one(games: Array, rulebook: Array, seat: int, observation: Array, mask: Array) -> int:
    show(games[0], rulebook[0], seat, observation, mask)
    return key_of(games[0])


@jit
def allows(games: Array, rulebook: Array, action: int) -> bool:
    return games[0].status == PLAYING and is_legal(games[0], rulebook[0], action)


@jit
def play_one(games: Array, rulebook: Array, action: int, with_chance: bool) -> None:
    """Makes a legal move in the first game. Without chance, it stops where a throw or deal is due."""
    games[0].moves += 1
    move(games[0], rulebook[0], action)
    if with_chance:
        take_chance(games[0], rulebook[0])


@jit
def settle_only(games: Array, rulebook: Array) -> None:
    settle_chance(games[0], rulebook[0])


@jit
def transcribe(
    games: Array, rulebook: Array, actions: Array, seats: Array, chanced: Array, outcomes: Array, histories: Array
) -> int:
    """Plays `actions` in the first game, noting movers and outcomes. Returns how many were legal."""
    game, rules = games[0], rulebook[0]
    for index in range(len(actions)):
        action = actions[index]
        if game.status != PLAYING or not 0 <= action < rules.actions or not is_legal(game, rules, action):
            return index
        seats[index] = game.to_move
        game.moves += 1
        move(game, rules, action)
        chanced[index] = game.chance_due
        take_chance(game, rules)
        track_row(game, rules, histories, 0)
        if chanced[index]:
            for place in range(outcomes.shape[1]):
                outcomes[index, place] = game.outcome[place]
    return len(actions)


@jit
def fork_game(games: Array, rulebook: Array, seat: int, roots: Array) -> None:
    """Gives the first game new luck, and new hidden parts as `seat` sees it."""
    game = games[0]
    game.luck = fold_in(roots[LUCK], 0)
    game.key = fold_in(roots[KEYS], 0)
    game.number = 0
    redraw_unseen(game, rulebook[0], seat, fold_in(roots[LUCK], 1))


@jit
def fork_games(games: Array, rulebook: Array, rows: Array, roots: Array, forks: Array) -> None:
    """Copies the games in `rows`, each with new luck, and new hidden parts as its seat to move sees it."""
    for index in range(len(rows)):
        fork = forks[index]
        copy_into(fork, games[rows[index]])
        fork.luck, fork.key, fork.number = fold_in(roots[LUCK], index), fold_in(roots[KEYS], index), index
        for seat in range(rulebook[0].players):
            fork.rewarded[seat] = fork.scores[seat]
        if fork.status == PLAYING:
            redraw_unseen(fork, rulebook[0], mover(fork), fold_in(fork.luck, -1))
