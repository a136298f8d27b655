"""The rules of Chickenfoot. Numbers refer to the rulings in docs/chickenfoot.md."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, count_bits, has_bit, inner, lowest_bit, no_unroll, select, wipe
from chicken_envs.compiled.rng import fold_in, shuffle
from chicken_envs.compiled.rows import add_where, fill_where, put_flags, where_at_least, where_not
from chicken_envs.games.chickenfoot.state import (
    BLOCKED,
    DEALT,
    DRAW,
    DREW,
    FIRST_PLAY,
    MOST_NUMBERS,
    MOST_TILES,
    PASS,
    PASSED,
    PLAYED,
    TABLE,
    UNSEEN,
    WENT_OUT,
    ends_of,
    tile_of,
)
from chicken_envs.games.interface import FINISHED, FREE, NOBODY, end_game, mover, note, seat_after

EVERY_NUMBER = (1 << MOST_NUMBERS) - 1


@inner
def set_up(game: State, rules: Rules) -> None:
    game.chance_due = True


@inner
def give(game: State, rules: Rules, seat: int, tile: int) -> None:
    high, low = rules.high[tile] & (MOST_NUMBERS - 1), rules.low[tile] & (MOST_NUMBERS - 1)
    game.suits[seat, high] |= 1 << low
    game.suits[seat, low] |= 1 << high
    game.place[tile] = seat
    game.hand_sizes[seat] += 1
    game.pips[seat] += rules.points[tile]


@inner
def empty_hand(game: State, seat: int) -> None:
    wipe(game.suits[seat])
    game.hand_sizes[seat] = game.pips[seat] = 0


@inner
def weight(rules: Rules, tile: int) -> int:
    """Ruling 2: more pips are heavier, and of equal pips the higher end."""
    return (rules.high[tile] + rules.low[tile]) * MOST_NUMBERS + rules.high[tile]


@inner
def first_to_move(game: State, rules: Rules) -> int:
    """Ruling 2: the holder of the round's double, or else of the heaviest tile."""
    holder = game.place[tile_of(game.double, game.double)]
    if holder == UNSEEN:
        heaviest = -1
        for tile in range(rules.tiles):
            held = weight(rules, tile) if game.place[tile] != UNSEEN else -1
            holder = game.place[tile] if held > heaviest else holder
            heaviest = max(heaviest, held)
    return holder


@inner
def draw_chance(game: State, rules: Rules) -> None:
    for tile in range(rules.tiles):
        game.outcome[tile] = tile
    shuffle(game.outcome, 0, rules.tiles, fold_in(game.luck, game.rounds_done))
    if rules.set_out:  # the double goes between the hands and the boneyard
        number, aside = rules.max_pip - game.rounds_done, rules.players * rules.hand_size
        for index in range(rules.tiles):
            if game.outcome[index] == tile_of(number, number):
                game.outcome[index], game.outcome[aside] = game.outcome[aside], game.outcome[index]


@inner
def set_out_double(game: State, rules: Rules) -> None:
    """Ruling 8."""
    game.place[tile_of(game.double, game.double)] = TABLE
    game.table[0] = game.double * rules.numbers + game.double
    game.laid, game.owed, game.owed_pip = 1, rules.opening_arms, game.double
    game.boneyard -= 1
    game.to_move = game.rounds_done % rules.players


@inner
def settle_chance(game: State, rules: Rules) -> None:
    """Deals a round."""
    for tile in range(MOST_TILES):
        game.place[tile] = UNSEEN
    for seat in range(rules.players):
        empty_hand(game, seat)
        for index in range(rules.hand_size):
            give(game, rules, seat, game.outcome[seat * rules.hand_size + index])
        fill_where(game.could_hold[seat], EVERY_NUMBER, rules.hand_size)
    wipe(game.open_ends)
    game.open_numbers = game.owed = game.laid = 0
    game.boneyard = rules.tiles - rules.players * rules.hand_size
    game.double = rules.max_pip - game.rounds_done
    game.hunting = not rules.set_out
    game.chance_due = game.drew_fit = False
    if rules.set_out:
        set_out_double(game, rules)
    else:
        game.to_move = first_to_move(game, rules)
    note(game, DEALT, game.to_move, game.double, 0)


@inner
def live_numbers(game: State) -> int:
    """Ruling 3: the numbers that may be played on, one bit each. While tiles are owed there is only one."""
    return select(game.owed > 0, 1 << game.owed_pip, game.open_numbers)


@inner
def fits(game: State, rules: Rules, tile: int) -> bool:
    shown = (1 << rules.high[tile]) | (1 << rules.low[tile])
    shows_live_number = (shown & live_numbers(game)) != 0
    is_hunted_double = game.hunting & (shown == (1 << game.double))
    return shows_live_number | is_hunted_double


@inner
def numbers_held(game: State, seat: int) -> int:
    return where_not(game.suits[seat], 0, 0)


@inner
def playable_numbers(game: State, seat: int) -> int:
    """The numbers that a seat has a tile to play on. During the hunt none is live, and only the double will do."""
    hunted = select(game.hunting, 1 << game.double, 0)
    hunted_double_held = game.suits[seat, np.uint8(game.double)] & hunted
    return (numbers_held(game, seat) & live_numbers(game)) | hunted_double_held


@inner
def allowed_ends(game: State) -> int:
    """The numbers that a play may leave open."""
    return select(game.hunting, 1 << game.double, EVERY_NUMBER)


@inner
def can_play(game: State, seat: int) -> bool:
    return playable_numbers(game, seat) != 0


@inner
def last_resort(game: State) -> int:
    """Ruling 4: whoever can play must play; otherwise draw; otherwise pass."""
    return select(game.boneyard > 0, DRAW, PASS)


@inner
def list_moves(game: State, rules: Rules, moves: Array) -> int:
    numbers, count = playable_numbers(game, mover(game)), 0
    moves[0] = last_resort(game)
    while numbers:
        touching = lowest_bit(numbers)
        numbers &= numbers - 1
        others = game.suits[mover(game), touching] & allowed_ends(game)
        while others:
            moves[count] = FIRST_PLAY + touching * rules.numbers + lowest_bit(others)
            others &= others - 1
            count += 1
    return max(count, 1)


@inner
def forced_move(game: State, rules: Rules) -> int:
    numbers = playable_numbers(game, mover(game))
    touching = lowest_bit(numbers) & (MOST_NUMBERS - 1)
    others = game.suits[mover(game), touching] & allowed_ends(game)
    has_one_play = (count_bits(numbers) == 1) & (count_bits(others) == 1)
    play = select(has_one_play, FIRST_PLAY + touching * rules.numbers + lowest_bit(others), FREE)
    return select(numbers == 0, last_resort(game), play)


@inner
def mark_moves(game: State, rules: Rules, mask: Array) -> None:
    seat, count = mover(game), rules.numbers
    numbers, allowed = playable_numbers(game, seat), allowed_ends(game)
    put_flags(mask, 0, len(mask), (numbers == 0) << last_resort(game))
    for touching in range(count):  # upward, since each writes zeros over the start of the next
        no_unroll()
        first = FIRST_PLAY + touching * count
        other_ends = select(has_bit(numbers, touching), game.suits[seat, touching] & allowed, 0)
        put_flags(mask, first, len(mask) - first, other_ends)


@inner
def is_legal(game: State, rules: Rules, action: int) -> bool:
    seat, (touching, left_open) = mover(game), ends_of(rules, action)
    numbers = playable_numbers(game, seat)
    other_ends = game.suits[seat, touching] & allowed_ends(game)
    holds_fit = has_bit(numbers, touching) & has_bit(other_ends, left_open)
    is_last_resort = (numbers == 0) & (action == last_resort(game))
    return select(action >= FIRST_PLAY, holds_fit, is_last_resort) == 1


@inner
def reveal_no_fit(game: State, seat: int) -> None:
    """A draw or a pass tells the table that no tile in the hand shows a live number."""
    fill_where(game.could_hold[seat], live_numbers(game), 0)


@inner
def reveal_draw(game: State, seat: int) -> None:
    """The new tile could show any number, but a live one only if it fits. No older tile shows a live number."""
    add_where(game.could_hold[seat], EVERY_NUMBER, 1)
    fill_where(game.could_hold[seat], live_numbers(game), game.drew_fit)


@inner
def reveal_play(game: State, seat: int, one: int, other: int) -> None:
    """Takes a played tile out of what the table knows of a hand.

    Picture the hand in order of arrival. The newest `could_hold[n]` tiles may show n, and the older ones cannot. The
    tile is taken to be the oldest that it could have been, which rules out no hand that is still possible.
    """
    age = min(game.could_hold[seat, one], game.could_hold[seat, other])
    add_where(game.could_hold[seat], where_at_least(game.could_hold[seat], 0, age), -1)


@inner
def draw(game: State, rules: Rules, seat: int) -> None:
    tile = game.outcome[rules.tiles - game.boneyard]
    game.boneyard -= 1
    give(game, rules, seat, tile)
    game.drew_fit = fits(game, rules, tile)
    reveal_draw(game, seat)


@inner
def lay(game: State, rules: Rules, seat: int, action: int) -> None:
    """Ruling 3."""
    touching, left_open = ends_of(rules, action)
    tile = tile_of(touching, left_open)
    game.suits[seat, touching] &= ~(1 << left_open)
    game.suits[seat, left_open] &= ~(1 << touching)
    game.place[tile] = TABLE
    game.hand_sizes[seat] -= 1
    game.pips[seat] -= rules.points[tile]
    game.table[np.uint16(game.laid)] = action - FIRST_PLAY
    game.laid += 1
    game.drew_fit = False
    reveal_play(game, seat, touching, left_open)
    covers_an_end, is_double = (game.owed == 0) & (not game.hunting), touching == left_open
    game.open_ends[touching] -= covers_an_end
    game.open_numbers &= ~((game.open_ends[touching] == 0) << touching)
    game.open_ends[left_open] += not is_double
    game.open_numbers |= (not is_double) << left_open
    toes = select(game.hunting, rules.opening_arms, rules.toes)
    game.owed = select(is_double, toes, max(game.owed - 1, 0))
    game.owed_pip = select(is_double, touching, game.owed_pip)
    game.hunting = False


@inner
def is_blocked(game: State, rules: Rules) -> bool:
    """Ruling 5."""
    if game.boneyard:
        return False
    anyone = False
    for seat in range(rules.players):
        no_unroll()
        anyone |= can_play(game, seat)
    return not anyone


@inner
def end_round(game: State, rules: Rules, went_out: int) -> None:
    """Ruling 6."""
    note(game, BLOCKED if went_out == NOBODY else WENT_OUT, game.to_move, game.double, 0)
    game.last_out = went_out
    for tile in range(MOST_TILES):
        game.last_place[tile] = game.place[tile]
    lowest = game.scores[0] + game.pips[0]
    for seat in range(rules.players):
        game.last_points[seat] = game.pips[seat]
        game.scores[seat] += game.pips[seat]
        lowest = min(lowest, game.scores[seat])
    game.rounds_done += 1
    if game.rounds_done < rules.rounds:
        game.chance_due = True
        return
    winners = 0
    for seat in range(rules.players):
        winners |= (game.scores[seat] == lowest) << seat
    end_game(game, FINISHED, winners)


@inner
def moves_again(game: State, rules: Rules, action: int) -> bool:
    """Rulings 4 and 9: after a draw, a seat stays on to play the tile or, under `until_fit`, to draw another."""
    draws_on = rules.until_fit & (action == DRAW) & (not game.hunting) & (game.boneyard > 0)
    return game.drew_fit | draws_on


@inner
def move(game: State, rules: Rules, action: int) -> None:
    seat = mover(game)
    if action >= FIRST_PLAY:
        note(game, PLAYED, seat, action, 0)
        lay(game, rules, seat, action)
    elif action == DRAW:
        note(game, DREW, seat, 0, 0)
        draw(game, rules, seat)
    else:
        note(game, PASSED, seat, 0, 0)
        reveal_no_fit(game, seat)
    if game.hand_sizes[seat] == 0 or is_blocked(game, rules):
        end_round(game, rules, NOBODY if game.hand_sizes[seat] else seat)
    else:
        game.to_move = seat_after(rules, seat, 1 - moves_again(game, rules, action))
