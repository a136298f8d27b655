"""The inputs that tell a Chickenfoot network the shape of a position, whichever numbers happen to make it.

A number's kind is how it can be played on and who holds it, and a tile is described by the kinds of its two numbers.
What is learned of one number then holds for all. The end of a round, where tactics rule, has its own copy of these.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs, put
from chicken_envs.compiled import Array, Rules, State, count_bits, has_bit, inner, lowest_bit, scratch
from chicken_envs.games.chickenfoot.state import MOST_NUMBERS, TABLE, tile_of
from chicken_envs.games.interface import seat_after

LATE = 4  # tiles in the boneyard
KINDS, NUMBER_KINDS = 24, 180
PAIRS = KINDS * (KINDS + 1) // 2
STAGE = 3 * NUMBER_KINDS + 4 * PAIRS + 12 + 64  # inputs in one copy


@inner
def up_to(number: int) -> int:
    """The numbers from 0 to this one, one bit each."""
    return (2 << number) - 1


@inner
def own_showing(game: State, seat: int, number: int) -> int:
    """The seat's tiles that show a number, its double apart."""
    return count_bits(game.suits[seat, number] & ~(1 << number))


@inner
def reachable(numbers: int, suits: Array, more_suits: Array) -> int:
    """The numbers that chains of these tiles could open, starting from `numbers`. One bit each."""
    seen = 0
    while numbers != seen:
        number = lowest_bit(numbers & ~seen)
        seen |= 1 << number
        numbers = numbers | suits[number] | more_suits[number]
    return numbers


@inner
def put_tile(
    inputs: Inputs, count: int, at: int, kinds: Array, rules: Rules, unseen: State, tile: int, chance: float
) -> int:
    pair = at + tile_of(kinds[rules.high[tile]], kinds[rules.low[tile]])
    count = put(inputs, count, pair, chance)
    return put(inputs, count, pair + PAIRS, chance * (rules.points[tile] - rules.max_pip) * unseen.per_tile_pip)


@inner
def describe_shape(game: State, rules: Rules, seat: int, unseen: State, inputs: Inputs, count: int, at: int) -> int:
    """Adds inputs within 2 * STAGE places of `at` to a list of `count`, and returns the new count."""
    at += STAGE * (game.boneyard <= LATE)
    own_kinds, rival_kinds = scratch(MOST_NUMBERS, np.int64), scratch(MOST_NUMBERS, np.int64)
    margin, owed_pip = (unseen.rival_pips - game.pips[seat]) * unseen.per_pip, game.owed_pip if game.owed else -1
    for number in range(rules.numbers):
        own, hidden = own_showing(game, seat, number), unseen.showing[number]
        ends = 3 if number == owed_pip else min(game.open_ends[number], 2)
        own_kinds[number] = 6 * ends + 3 * (own > 1) + min(hidden, 2)
        rival_kinds[number] = 6 * ends + 3 * (hidden > 1) + min(own, 2)
        place = game.place[tile_of(number, number)]
        holder = 0 if place == TABLE else 1 + (place == seat)
        kind = at + 60 * holder + 20 * ((ends + 1) // 2) + 5 * min(own, 3) + min(hidden, 4)
        count = put(inputs, count, kind, 1.0)
        count = put(inputs, count, kind + NUMBER_KINDS, unseen.next_shows[number])
        count = put(inputs, count, kind + 2 * NUMBER_KINDS, margin * (holder > 0 or ends == 3))  # a double may block
    at += 3 * NUMBER_KINDS

    hand, start = game.suits[seat], game.open_numbers | ((game.owed > 0) << game.owed_pip)
    by_seat, by_rivals = reachable(start, hand, hand), reachable(start, unseen.suits, unseen.suits)
    by_all = reachable(by_seat | by_rivals, hand, unseen.suits)
    stranded = scratch(12, np.float32)  # tiles and pips: that their holder can reach, that others must open, and dead
    for index in range(12):
        stranded[index] = 0
    for high in range(rules.numbers):
        lows = np.int64(hand[high]) & up_to(high)
        while lows:
            low = lowest_bit(lows)
            lows &= lows - 1
            tile, need = tile_of(high, low), 2 - has_bit(by_seat, high) - has_bit(by_all, high)
            stranded[need] += 0.25
            stranded[3 + need] += rules.points[tile] * unseen.per_pip
            if low != high:
                count = put_tile(inputs, count, at, own_kinds, rules, unseen, tile, 1.0)
    at += 2 * PAIRS
    for index in range(unseen.count):
        tile, chance = unseen.tiles[index], unseen.next_holds[index]
        need = 2 - has_bit(by_rivals, rules.high[tile]) - has_bit(by_all, rules.high[tile])
        stranded[6 + need] += 0.25 * chance
        stranded[9 + need] += rules.points[tile] * unseen.per_pip * chance
        if rules.low[tile] != rules.high[tile]:
            count = put_tile(inputs, count, at, rival_kinds, rules, unseen, tile, chance)
    at += 2 * PAIRS
    for index in range(12):
        count = put(inputs, count, at + index, stranded[index])
    race = 8 * min(game.hand_sizes[seat], 7) + min(game.hand_sizes[seat_after(rules, seat, 1)], 7)
    return put(inputs, count, at + 12 + race, 1.0)
