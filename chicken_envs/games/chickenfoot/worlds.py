"""Dealing the tiles that a seat cannot see, in a way that fits what the table has seen.

Each tile of a rival's hand is a slot with the numbers that it may show (see `reveal_play`). Slots are filled at
random, the narrowest first. A slot that finds nothing free takes a tile from another that can do without it.
"""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, count_bits, has_bit, inner, scratch
from chicken_envs.compiled.rng import fold_in, randint, shuffle
from chicken_envs.games.chickenfoot.rules import empty_hand, first_to_move, fits, give, is_blocked, weight
from chicken_envs.games.chickenfoot.state import MOST_TILES, TABLE, UNSEEN, tile_of
from chicken_envs.games.interface import PLAYING

FREE = -1
ATTEMPTS = 10_000  # for the two facts that slots do not express: who moves first, and that the round goes on

# A slot, in one integer:  heaviest weight allowed | must fit (1 bit) | seat (3) | the numbers it may show (16)
_SEAT, _MUST_FIT, _HEAVIEST = 16, 19, 20


@inner
def seat_of(slot: int) -> int:
    return (slot >> _SEAT) & 7


@inner
def suits_slot(game: State, rules: Rules, slot: int, tile: int) -> bool:
    if not (has_bit(slot, rules.high[tile]) & has_bit(slot, rules.low[tile])):
        return False
    if has_bit(slot, _MUST_FIT):
        return fits(game, rules, tile)
    if game.hunting:
        is_light_enough = weight(rules, tile) <= (slot >> _HEAVIEST)
        return is_light_enough and not (is_hunted(game, rules, slot) and fits(game, rules, tile))
    return True


@inner
def is_fresh_deal(game: State, rules: Rules) -> bool:
    return game.hunting and game.boneyard == rules.tiles - rules.players * rules.hand_size


@inner
def is_hunted(game: State, rules: Rules, slot: int) -> bool:
    """Whether the round's double is known not to be in this slot's hand."""
    return not is_fresh_deal(game, rules) or seat_of(slot) != game.to_move


@inner
def list_slots(game: State, rules: Rules, seat: int, slots: Array) -> int:
    """Writes the slots of all hands but `seat`'s, the narrowest first, and returns how many there are."""
    heaviest = 1 << 10
    if is_fresh_deal(game, rules) and game.to_move == seat and game.place[tile_of(game.double, game.double)] != seat:
        heaviest = 0
        for tile in range(rules.tiles):
            heaviest = max(heaviest, weight(rules, tile) if game.place[tile] == seat else 0)
    count = 0
    for rival in range(rules.players):
        for age in range(game.hand_sizes[rival] if rival != seat else 0):
            numbers = 0
            for number in range(rules.numbers):
                numbers |= (game.could_hold[rival, number] > age) << number
            must_fit = game.drew_fit and rival == game.to_move and age == 0
            index = count
            while index and count_bits(slots[index - 1] & 0xFFFF) > count_bits(numbers):
                slots[index] = slots[index - 1]
                index -= 1
            slots[index] = (heaviest << _HEAVIEST) | (must_fit << _MUST_FIT) | (rival << _SEAT) | numbers
            count += 1
    return count


@inner
def make_room(game: State, rules: Rules, slots: Array, needy: int, pool: Array, holders: Array) -> None:
    """Finds a tile for slot `needy` by a chain of swaps that ends at a free tile (an augmenting path)."""
    queue, came_from = scratch(MOST_TILES, np.int16), scratch(MOST_TILES, np.int16)
    unvisited, spare = -2, 0
    for index in range(len(pool)):
        came_from[index] = unvisited
        spare = index if holders[index] == FREE else spare
    reached = 0
    for head in range(-1, len(pool)):
        if head >= reached:
            break
        giver = queue[head] if head >= 0 else FREE
        slot = holders[giver] if head >= 0 else needy
        for index in range(len(pool)):
            if came_from[index] == unvisited and suits_slot(game, rules, slots[slot], pool[index]):
                came_from[index] = giver
                if holders[index] == FREE:
                    while came_from[index] != FREE:
                        holders[index] = holders[came_from[index]]
                        index = came_from[index]
                    holders[index] = needy
                    return
                queue[reached] = index
                reached += 1
    holders[spare] = needy  # no deal fits, so the observation came from no real game


@inner
def deal_slots(game: State, rules: Rules, seat: int, slots: Array, pool: Array, key: int) -> None:
    holders, choices = scratch(MOST_TILES, np.int16), scratch(MOST_TILES, np.int16)
    for index in range(len(pool)):
        holders[index] = FREE
    for slot in range(len(slots)):
        count = 0
        for index in range(len(pool)):
            choices[count] = index
            count += holders[index] == FREE and suits_slot(game, rules, slots[slot], pool[index])
        if count:
            holders[choices[randint(fold_in(key, slot), count)]] = slot
        else:
            make_room(game, rules, slots, slot, pool, holders)
    for rival in range(rules.players):
        if rival != seat:
            empty_hand(game, rival)
    top = rules.tiles
    for index in range(len(pool)):
        if holders[index] == FREE:
            top -= 1
            game.outcome[top] = pool[index]
            game.place[pool[index]] = UNSEEN
        else:
            give(game, rules, seat_of(slots[holders[index]]), pool[index])
    for index in range(top):
        game.outcome[index] = 0  # the real deal must not show through
    shuffle(game.outcome, top, rules.tiles, fold_in(key, -1))


@inner
def redraw_unseen(game: State, rules: Rules, seat: int, key: int) -> None:
    if game.status != PLAYING:
        return
    slots, pool = scratch(MOST_TILES, np.int64), scratch(MOST_TILES, np.int16)
    count = list_slots(game, rules, seat, slots)
    unseen = 0
    for tile in range(rules.tiles):
        if game.place[tile] != seat and game.place[tile] != TABLE:
            pool[unseen] = tile
            unseen += 1
    for attempt in range(ATTEMPTS):
        deal_slots(game, rules, seat, slots[:count], pool[:unseen], fold_in(key, attempt))
        if first_to_move(game, rules) == game.to_move if is_fresh_deal(game, rules) else not is_blocked(game, rules):
            return
