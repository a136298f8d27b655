"""The invariants of Chickenfoot. A hand is checked whenever its seat is to move."""

import numpy as np

from audit.common import check_move, check_position, invariant
from chicken_envs.compiled import Array, Rules, State, by_game, copy_of, count_bits, inner, scratch, wipe
from chicken_envs.games.chickenfoot.state import (
    DRAW,
    FIRST_PLAY,
    MOST_NUMBERS,
    MOST_TILES,
    PASS,
    STATE,
    TABLE,
    UNSEEN,
    tile_of,
)
from chicken_envs.games.interface import FINISHED, PLAYING, redraw_unseen

TILES = invariant("each tile is in one place, and the hands, the table and the boneyard count theirs rightly")
HAND = invariant("a hand's suits and pips are those of its tiles, and it holds no more of a number than it could")
PLAYS = invariant("the legal moves are the hand's plays on live numbers, or else a draw, or else a pass")
ENDS = invariant("the open ends and the tiles owed are those that the round's plays leave")
WORLDS = invariant("a redeal of what the mover cannot see keeps its hand and fits what the table knows")
ORDER = invariant("a move passes the turn on, unless it draws a tile that fits or must draw again")
SCORING = invariant("only a round's end changes scores: by the pips left in each hand")
WINNERS = invariant("the winners are the seats with the lowest score after the last round")


@inner
def count_at(game: State, rules: Rules, place: int) -> int:
    count = np.uint8(0)
    for tile in range(MOST_TILES):
        count = np.uint8(count + (game.place[tile] == np.int8(place)))
    return count - (MOST_TILES - rules.tiles) * (place == UNSEEN)


@inner
def tiles_add_up(game: State, rules: Rules, seat: int) -> bool:
    total = game.laid + game.boneyard
    for other in range(rules.players):
        total += game.hand_sizes[other]
    are_counted = (count_at(game, rules, TABLE) == game.laid) & (count_at(game, rules, UNSEEN) == game.boneyard)
    return are_counted & (total == rules.tiles) & (count_at(game, rules, seat) == game.hand_sizes[seat])


@inner
def hand_holds(game: State, rules: Rules, seat: int) -> bool:
    pips, suits, could_hold = np.int16(0), game.suits[seat], game.could_hold[seat]
    for tile in range(MOST_TILES):
        pips = np.int16(pips + rules.points[tile] * (game.place[tile] == np.int8(seat)))
    ends, holds, size = np.int16(0), pips == game.pips[seat], game.hand_sizes[seat]
    for number in range(MOST_NUMBERS):
        showing = np.int16(count_bits(suits[number]))
        ends = np.int16(ends + showing + (suits[number] & np.uint16(1 << number) != 0))
        holds &= (showing <= could_hold[number]) & (could_hold[number] <= size)
    return holds & (ends == 2 * size) & (size > 0)


@inner
def plays_hold(game: State, rules: Rules, moves: Array, mask: Array) -> bool:
    seat, suits, live = game.to_move + 0, game.suits[game.to_move], 0
    if game.hunting:
        fitting = 0 + (game.place[tile_of(game.double, game.double)] == seat)
        live = 1 << game.double
    else:
        fitting = 0
        for number in range(MOST_NUMBERS):
            is_live = ((game.owed > 0) & (number == game.owed_pip)) | ((game.owed == 0) & (game.open_ends[number] > 0))
            live, fitting = live | is_live << number, fitting + is_live * count_bits(suits[number])
    if not fitting:
        return len(moves) == 1 and mask[DRAW if game.boneyard else PASS] > 0 and not game.drew_fit
    hold = (len(moves) == fitting) & (mask[DRAW] + mask[PASS] == 0)
    for index in range(len(moves)):
        touching, left_open = rules.touching[moves[index]], rules.left_open[moves[index]]
        hold &= (moves[index] == FIRST_PLAY + touching * rules.numbers + left_open) & (live >> touching & 1 == 1)
        hold &= (game.place[tile_of(touching, left_open)] == seat) & ((touching == left_open) | (not game.hunting))
    return hold


@inner
def ends_hold(game: State, rules: Rules) -> bool:
    """Lays the round's tiles again."""
    ends, owed, owed_pip, hold = scratch(MOST_NUMBERS, np.int64), 1, game.double + 0, True
    wipe(ends)
    for index in range(game.laid):
        touching, left_open = divmod(game.table[index] + 0, rules.numbers)
        hold &= game.place[tile_of(touching, left_open)] == TABLE
        hold &= touching == owed_pip if owed else ends[touching] > 0
        ends[touching] -= owed == 0
        ends[left_open] += touching != left_open
        owed = max(owed - 1, 0)
        if touching == left_open:
            owed, owed_pip = rules.toes if index else rules.opening_arms, touching
    for number in range(MOST_NUMBERS):
        hold &= ends[number] == game.open_ends[number]
    return hold and game.hunting == (game.laid == 0) and game.owed + game.hunting == owed


@inner
def redeal_holds(game: State, rules: Rules, key: int) -> bool:
    world, hold = copy_of(game), True
    redraw_unseen(world, rules, game.to_move, key)
    for tile in range(rules.tiles):
        is_known = game.place[tile] == game.to_move or game.place[tile] == TABLE
        hold &= world.place[tile] == game.place[tile] or not is_known
    for seat in range(rules.players):
        hold &= tiles_add_up(world, rules, seat) & hand_holds(world, rules, seat)
        hold &= world.hand_sizes[seat] == game.hand_sizes[seat]
    return hold


@inner
def chickenfoot_position(game: State, rules: Rules, moves: Array, mask: Array, key: int) -> int:
    if not tiles_add_up(game, rules, game.to_move):
        return TILES
    if not hand_holds(game, rules, game.to_move):
        return HAND
    if not plays_hold(game, rules, moves, mask):
        return PLAYS
    if key and not ends_hold(game, rules):
        return ENDS
    is_redealt = key != 0 and key >> 60 == 0  # a redeal of a large set costs a hundred decisions
    return WORLDS if is_redealt and not redeal_holds(game, rules, key) else 0


@inner
def pips_left(before: State, game: State, rules: Rules, seat: int, action: int) -> int:
    """In a hand, after the move that ends a round."""
    pips, played = 0, tile_of(rules.touching[action], rules.left_open[action]) if action >= FIRST_PLAY else -1
    for tile in range(rules.tiles):
        is_drawn = action == DRAW and seat == before.to_move and before.place[tile] == UNSEEN  # the last one
        if (before.place[tile] == seat and tile != played) or is_drawn:
            pips += rules.high[tile] + rules.low[tile] if tile else rules.double_blank
    return pips


@inner
def chickenfoot_move(before: State, game: State, rules: Rules, action: int) -> int:
    is_new_round, lowest, is_right = game.rounds_done != before.rounds_done, game.scores[0] + 0, True
    for seat in range(rules.players):
        gain = pips_left(before, game, rules, seat, action) if is_new_round else 0
        is_right &= game.scores[seat] == before.scores[seat] + gain
        lowest = min(lowest, game.scores[seat])
    if not is_right:
        return SCORING
    if game.status != (FINISHED if game.rounds_done == rules.rounds else PLAYING):
        return WINNERS
    for seat in range(rules.players if game.status == FINISHED else 0):
        if (game.scores[seat] == lowest) != (game.winners >> seat & 1 == 1):
            return WINNERS
    draws_on = rules.until_fit and action == DRAW and game.laid > 0 and game.boneyard > 0
    is_in_order = (game.to_move - before.to_move) % rules.players == 1 - (game.drew_fit or draws_on)
    return 0 if is_new_round or (is_in_order & ((action == DRAW) | (not game.drew_fit))) else ORDER


by_game(check_position, STATE, chickenfoot_position)
by_game(check_move, STATE, chickenfoot_move)
