"""What a Chickenfoot network is told of the table just after a seat's play. It reads nothing that the seat cannot know.

The inputs about unseen tiles are the same after each of the seat's possible plays, so they are listed apart.
"""

import math

import numpy as np

from chicken_agents.core.mlp import WIDEST, Inputs, put, put_between
from chicken_agents.games.chickenfoot.features.any_rules import ANY_RULES_INPUTS, describe_for_any_rules
from chicken_agents.games.chickenfoot.features.doubles import DOUBLES, describe_doubles
from chicken_agents.games.chickenfoot.features.shape import STAGE, describe_shape, own_showing, up_to
from chicken_envs.compiled import Array, Rules, State, count_bits, inner, jit, lowest_bit, scratch, struct, wipe
from chicken_envs.games.chickenfoot.rules import live_numbers
from chicken_envs.games.chickenfoot.state import MOST_NUMBERS, MOST_TILES, TABLE, tile_of
from chicken_envs.games.interface import seat_after

SIZES = 16  # hands and boneyards from this size up look alike

# What a seat can work out about the tiles that it cannot see. "Next" is the seat that moves after it.
UNSEEN = struct(
    ("any_rules", "?"),  # these three are the network's, and do not change
    ("per_pip", "f8"),
    ("per_tile_pip", "f8"),
    ("count", "i8"),
    ("inputs_end", "i8"),
    ("tiles", "i2", MOST_TILES),
    ("ends", "i4", MOST_TILES),  # one bit for each of a tile's numbers
    ("next_holds", "f4", MOST_TILES),  # the chance of it
    ("in_boneyard", "f4", MOST_TILES),
    ("suits", "u2", MOST_NUMBERS),  # the unseen tiles, laid out as a hand is
    ("showing", "i2", MOST_NUMBERS),  # unseen tiles that show a number, its double apart
    ("next_shows", "f4", MOST_NUMBERS),  # how many of them the next seat is expected to hold
    ("next_evenness", "f4", MOST_NUMBERS),  # the chance that it holds an even count of them, less that of an odd one
    ("next_toe_pips", "f4", MOST_NUMBERS),  # the pips of those that it holds
    ("boneyard_toe_pips", "f4", MOST_NUMBERS),
    ("next_double", "f4", MOST_NUMBERS),  # the chance that it holds a number's double
    ("next_pips", "f8"),
    ("boneyard_pips", "f8"),
    ("rival_pips", "f8"),  # expected, of the mean rival
    ("best_total", "f8"),  # the lowest rival's total, were the round to end now
)


def blank_unseen(any_rules: bool, spread: float) -> Array:
    """One UNSEEN record, which scales pips so that they make inputs near 1."""
    unseen = np.zeros(1, UNSEEN)
    unseen["any_rules"] = any_rules
    unseen["per_pip"], unseen["per_tile_pip"] = (1.2 / spread, 4 / spread) if any_rules else (0.05, 1 / 6)
    return unseen


@inner
def chances_held(game: State, rules: Rules, unseen: State, rival: int, held: Array) -> None:
    """Each unseen tile's chance to be in a rival's hand, whose places take fewer kinds of tile the older they are."""
    size, ages, takers = game.hand_sizes[rival] + 0, scratch(MOST_TILES, np.int16), scratch(WIDEST, np.float32)
    for age in range(size + 1):
        takers[age] = 0
    for index in range(unseen.count):
        tile = unseen.tiles[index]
        ages[index] = min(game.could_hold[rival, rules.high[tile]], game.could_hold[rival, rules.low[tile]], size)
        takers[ages[index]] += 1
    fitting, missed = unseen.count - takers[0], 1.0
    for age in range(size):
        missed *= 1 - 1 / max(fitting - (size - 1 - age), 1.0)
        fitting -= takers[age + 1]
        takers[age + 1] = 1 - missed
    takers[0] = 0
    for index in range(unseen.count):
        held[index] = takers[ages[index]]


@inner
def sum_by_number(rules: Rules, unseen: State) -> None:
    for number in range(rules.numbers):
        unseen.next_evenness[number], unseen.next_double[number] = 1, 0
        unseen.next_toe_pips[number] = unseen.boneyard_toe_pips[number] = 0
    for index in range(unseen.count):
        high, low, chance = rules.high[unseen.tiles[index]], rules.low[unseen.tiles[index]], unseen.next_holds[index]
        if high == low:
            unseen.next_double[high] = chance
            continue
        for number in (high, low):
            unseen.next_evenness[number] *= 1 - 2 * chance
            unseen.next_toe_pips[number] += chance * (high + low)
            unseen.boneyard_toe_pips[number] += unseen.in_boneyard[index] * (high + low)


@jit
def describe_unseen(game: State, rules: Rules, seat: int, spread: float, unseen: State, inputs: Inputs) -> int:
    """Fills in `unseen`, and lists the inputs that the seat's play cannot change. Returns their count."""
    held, count, at = scratch(MOST_TILES, np.float32), 0, 0
    unseen.count, unseen.rival_pips, unseen.best_total = 0, 0.0, 1e9
    wipe(unseen.showing)
    wipe(unseen.suits)
    for tile in range(rules.tiles):
        unseen.tiles[unseen.count] = tile
        unseen.count += (game.place[tile] != seat) & (game.place[tile] != TABLE)
    for index in range(unseen.count):
        high, low = rules.high[unseen.tiles[index]], rules.low[unseen.tiles[index]]
        unseen.ends[index], unseen.in_boneyard[index] = (1 << high) | (1 << low), game.boneyard > 0
        unseen.suits[high] |= 1 << low
        unseen.suits[low] |= 1 << high
        unseen.showing[high] += high != low
        unseen.showing[low] += high != low
    rounds_left = rules.rounds - game.rounds_done
    for place in range(rules.players - 1, 0, -1):  # ends with the next seat, whose figures stay in `unseen`
        rival, pips = seat_after(rules, seat, place), 0.0
        chances_held(game, rules, unseen, rival, held)
        wipe(unseen.next_shows)
        for index in range(unseen.count):
            tile, chance = unseen.tiles[index], held[index]
            count = put(inputs, count, at + tile, chance)
            pips += chance * rules.points[tile]
            unseen.next_holds[index] = chance
            unseen.in_boneyard[index] = max(unseen.in_boneyard[index] - chance, 0)
            unseen.next_shows[rules.high[tile]] += chance * (rules.high[tile] != rules.low[tile])
            unseen.next_shows[rules.low[tile]] += chance * (rules.high[tile] != rules.low[tile])
        at += rules.tiles
        for number in range(rules.numbers):
            count = put_between(inputs, count, at + 4 * number, 4, unseen.next_shows[number])
        at += 4 * rules.numbers
        lead = (game.scores[rival] - game.scores[seat]) / (spread * math.sqrt(rounds_left))
        count = put(inputs, count, at + min(game.hand_sizes[rival], SIZES - 1), 1.0)
        count = put(inputs, count, at + SIZES, pips * unseen.per_pip)
        count = put_between(inputs, count, at + SIZES + 1 + 9 * min(rounds_left - 1, 2), 9, 4 + 1.6 * lead)
        at += SIZES + 28
        unseen.next_pips = pips
        unseen.rival_pips += pips / (rules.players - 1)
        unseen.best_total = min(unseen.best_total, game.scores[rival] + pips)
    pips = 0.0
    for index in range(unseen.count):
        count = put(inputs, count, at + unseen.tiles[index], unseen.in_boneyard[index])
        pips += unseen.in_boneyard[index] * rules.points[unseen.tiles[index]]
    at += rules.tiles
    unseen.boneyard_pips = pips
    sum_by_number(rules, unseen)
    count = put(inputs, count, at, pips * unseen.per_pip / 2)
    count = put(inputs, count, at + 1 + min(game.boneyard, SIZES - 1), 1.0)
    count = put(inputs, count, at + 1 + SIZES + game.boneyard % rules.players, 1.0)
    count = put(inputs, count, at + 1 + SIZES + rules.players + game.rounds_done, 1.0)
    unseen.inputs_end = at + 1 + SIZES + rules.players + rules.rounds
    if unseen.any_rules:  # its inputs take the place of those above, whose places depend on the rules
        unseen.inputs_end = ANY_RULES_INPUTS
        return describe_for_any_rules(game, rules, seat, spread, unseen, inputs)
    return count


@jit
def describe_table(
    game: State, rules: Rules, seat: int, spread: float, unseen: State, inputs: Inputs, count: int
) -> tuple[int, int]:
    """Adds the inputs that follow from the seat's play to a list of `count`. Returns the new count, and their range."""
    at, live, playable, stranded = unseen.inputs_end, live_numbers(game), 0, 0
    for high in range(rules.numbers):
        lows = game.suits[seat, high] & up_to(high)
        while lows:
            low = lowest_bit(lows)
            lows &= lows - 1
            ends, tile = (1 << high) | (1 << low), tile_of(high, low)
            has_end = (ends & (game.open_numbers | live)) != 0
            if unseen.any_rules:
                role = at + 4 * (high == low) + 2 * has_end
                count = put(inputs, put(inputs, count, role, 0.5), role + 1, rules.points[tile] * unseen.per_pip)
            else:
                count = put(inputs, count, at + 2 * tile + has_end, 1.0)
            playable += (ends & live) != 0
            stranded += rules.points[tile] * (not has_end)
    at += 8 if unseen.any_rules else 2 * rules.tiles
    for number in range(rules.numbers):
        own, hidden, ends = own_showing(game, seat, number), unseen.showing[number], game.open_ends[number]
        count = put(inputs, count, at + 20 * min(ends, 2) + 5 * min(own, 3) + min(hidden, 4), 1.0)
        place = game.place[tile_of(number, number)]
        if place != TABLE:
            count = put(inputs, count, at + 60 + 12 * (place == seat) + 6 * (ends > 0) + min(own + hidden, 5), 1.0)
        at += 0 if unseen.any_rules and number < rules.max_pip else 84  # there, all numbers share their inputs
    if game.owed:
        pip, owed = game.owed_pip, min(game.owed, 4) - 1
        own, hidden = min(own_showing(game, seat, pip), 3), min(unseen.showing[pip], 5)
        count = put(inputs, count, at + 24 * owed + 6 * own + hidden, 1.0)
        count = put_between(inputs, count, at + 96 + 16 * owed + 4 * own, 4, unseen.next_shows[pip])
        count = put(inputs, count, at + 160 + (min(game.owed, 7) if unseen.any_rules else pip), 1.0)
    at += 160 + (8 if unseen.any_rules else rules.numbers)
    stuck, replies, doubles, draws_fit = 1.0, 0.0, 0.0, 0.0
    for index in range(unseen.count):
        fits = (unseen.ends[index] & live) != 0
        stuck *= 1 - fits * unseen.next_holds[index]
        replies += fits * unseen.next_holds[index]
        doubles += fits * (count_bits(unseen.ends[index]) == 1) * unseen.next_holds[index]
        draws_fit += fits * unseen.in_boneyard[index] / max(game.boneyard, 1)
    count = put(inputs, count, at + (game.boneyard > 0), stuck)
    count = put(inputs, count, at + 2, replies / 2)
    count = put(inputs, count, at + 3, doubles)
    count = put(inputs, count, at + 4, draws_fit)
    count = put(inputs, count, at + 5, stranded * unseen.per_pip)
    count = put(inputs, count, at + 6, (unseen.rival_pips - game.pips[seat]) * unseen.per_pip)
    count = put(inputs, count, at + 7 + min(playable, 4), 1.0)
    count = put(inputs, count, at + 12 + min(game.hand_sizes[seat], SIZES - 1), 1.0)
    at += 12 + SIZES
    if game.rounds_done == rules.rounds - 1:
        lead = (unseen.best_total - game.scores[seat] - game.pips[seat]) / spread
        count = put_between(inputs, count, at, 17, 8 + 4 * lead)
    at += 17
    count = describe_shape(game, rules, seat, unseen, inputs, count, at)
    at += 2 * STAGE
    return describe_doubles(game, rules, seat, spread, unseen, inputs, count, at), at + DOUBLES


@jit
def input_range(games: Array, rulebook: Array, unseen: Array) -> int:
    inputs = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32))
    describe_unseen(games[0], rulebook[0], 0, 1.0, unseen[0], inputs)
    return describe_table(games[0], rulebook[0], 0, 1.0, unseen[0], inputs, 0)[1]
