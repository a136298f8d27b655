"""The inputs that tell a Chickenfoot network about blocking: who could play each double, and how the count would fall.

A double that cannot get its tiles drains the boneyard into the hands and ends the round, as most rounds do end.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs, put, put_between
from chicken_agents.games.chickenfoot.features.shape import LATE, own_showing
from chicken_envs.compiled import Rules, State, has_bit, inner, lowest_bit, scratch
from chicken_envs.games.chickenfoot.rules import live_numbers
from chicken_envs.games.chickenfoot.state import MOST_NUMBERS, TABLE, tile_of

OWED, OWN, UNSEEN = range(3)  # where a double is
PER_KIND, KINDS, KNOTS = 6, 3 * 3 * 3 * 4, 17
DOUBLES = PER_KIND * KINDS + 2 * KNOTS  # inputs


@inner
def margin_if_blocked(game: State, rules: Rules, seat: int, unseen: State, number: int, where: int) -> float:
    """The next seat's expected pips less the seat's, if the two lay their toes and share the boneyard turn by turn."""
    margin, own = unseen.next_pips - unseen.next_toe_pips[number] - game.pips[seat], own_showing(game, seat, number)
    toes = np.int64(game.suits[seat, number]) & ~(1 << number)
    while toes:
        margin += number + lowest_bit(toes)
        toes &= toes - 1
    points, held = rules.points[tile_of(number, number)], unseen.next_double[number]
    margin += points * (where == OWN) - (held * points + (1 - held) * rules.max_pip) * (where == UNSEEN)
    odd = (1 - (1 - 2 * ((game.boneyard + own) & 1)) * unseen.next_evenness[number]) / 2
    more_draws = own - unseen.next_shows[number] + odd * (1 - 2 * (where == UNSEEN))
    share = min(max(more_draws / max(game.boneyard, 1), -1.0), 1.0)
    return margin + share * (unseen.boneyard_pips - unseen.boneyard_toe_pips[number])


@inner
def describe_doubles(
    game: State, rules: Rules, seat: int, spread: float, unseen: State, inputs: Inputs, count: int, at: int
) -> int:
    """Adds inputs within DOUBLES places of `at` to a list of `count`, and returns the new count."""
    live, stays_shut = live_numbers(game), scratch(MOST_NUMBERS, np.float32)  # through the next seat's turn
    for number in range(rules.numbers):
        stays_shut[number] = 1
    for index in range(unseen.count):
        high, low, chance = rules.high[unseen.tiles[index]], rules.low[unseen.tiles[index]], unseen.next_holds[index]
        stays_shut[high] *= 1 - chance * (has_bit(live, low) & (high != low))
        stays_shut[low] *= 1 - chance * (has_bit(live, high) & (high != low))
    stage = (game.boneyard > 0) + np.int64(game.boneyard > LATE)
    for number in range(rules.numbers):
        place, is_owed = game.place[tile_of(number, number)], game.owed > 0 and number == game.owed_pip
        if place == TABLE and not is_owed:
            continue
        where = OWED if is_owed else OWN if place == seat else UNSEEN
        can_open = (game.suits[seat, number] & game.open_numbers) != 0
        reach = 0 if is_owed or game.open_ends[number] else 2 - can_open
        spare = own_showing(game, seat, number) + unseen.showing[number] - (reach > 0)
        spare -= game.owed if is_owed else rules.toes
        margin = margin_if_blocked(game, rules, seat, unseen, number, where)
        kind = at + PER_KIND * (((stage * 3 + where) * 3 + reach) * 4 + min(max(spare + 1, 0), 3))
        held = unseen.next_double[number] if where == UNSEEN else 1.0
        for first, chance in ((kind, held), (kind + 3, held * (1 - stays_shut[number]))):
            count = put(inputs, count, first, chance)
            count = put(inputs, count, first + 1 + (margin > 0), chance * abs(margin) * 2 * unseen.per_pip)
        if is_owed and spare < 0:
            is_last = game.rounds_done == rules.rounds - 1
            lead = margin + is_last * (unseen.best_total - unseen.next_pips - game.scores[seat])
            count = put_between(inputs, count, at + PER_KIND * KINDS + KNOTS * is_last, KNOTS, 8 + 4 * lead / spread)
    return count
