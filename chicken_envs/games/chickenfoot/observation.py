"""A game of Chickenfoot as one seat observes it, and the way back."""

import numpy as np

from chicken_envs.compiled import Array, Rules, State, count_bits, inner, lowest_bit, no_unroll, wipe
from chicken_envs.compiled.rows import AT_ONCE, fill_where, put_flags, put_scaled, where_above, where_equal
from chicken_envs.games.chickenfoot.rules import give
from chicken_envs.games.chickenfoot.state import MOST_TILES, TABLE, UNSEEN
from chicken_envs.games.interface import seat_after, whole
from chicken_envs.games.spec import Field

END_SCALE = 4
HAND_SCALE = 8


def layout(players: int, numbers: int, most_score: float) -> list[Field]:
    tiles = numbers * (numbers + 1) // 2
    most_tiles, most_ends = tiles / HAND_SCALE, numbers / END_SCALE
    return [
        Field("hand", tiles, "1 for each tile in the seat's hand, in the order 0-0, 1-0, 1-1, 2-0, ..."),
        Field("table", tiles, "1 for each tile on the table"),
        Field("open_ends", numbers, f"how many open ends show each number, over {END_SCALE}", most_ends),
        Field("owed_pip", numbers, "1 for the number of the double that is owed tiles"),
        Field("owed_tiles", 1, f"how many it is owed, over {END_SCALE}", most_ends),
        Field("hunting", 1, "1 until the round's double is down"),
        Field("drew_fit", 1, "1 if the seat to move has just drawn a tile that it must play"),
        Field("to_move", players, "1 for the seat to move; zeros once the game is over"),
        Field("hand_sizes", players, f"tiles in each hand, over {HAND_SCALE}", most_tiles),
        Field("boneyard", 1, f"tiles in the boneyard, over {HAND_SCALE}", most_tiles),
        Field(
            "could_hold",
            players * numbers,
            f"per seat and number: the most tiles that could show it, "
            f"given the seat's draws and passes, over {HAND_SCALE}",
            most_tiles,
        ),
        Field("scores", players, "each seat's total, over `rounds * hand_size * max_pip`", most_score),
        Field("rounds_left", 1, "rounds not yet finished, over `rounds`"),
    ]


@inner
def observe(game: State, rules: Rules, seat: int, observation: Array) -> None:
    numbers, per_tile = rules.numbers, np.float32(1 / HAND_SCALE)
    for part in range((rules.tiles + AT_ONCE - 1) >> 4):
        no_unroll()
        first = min(part * AT_ONCE, MOST_TILES - AT_ONCE)
        put_flags(observation, rules.at_hand + first, rules.tiles - first, where_equal(game.place, first, seat))
        put_flags(observation, rules.at_table + first, rules.tiles - first, where_equal(game.place, first, TABLE))
    put_scaled(observation, rules.at_open_ends, numbers, game.open_ends, 1 / END_SCALE)
    observation[rules.at_owed_pip + game.owed_pip] = game.owed > 0
    observation[rules.at_owed_tiles] = game.owed / END_SCALE
    observation[rules.at_hunting] = game.hunting
    observation[rules.at_drew_fit] = game.drew_fit
    observation[rules.at_boneyard] = game.boneyard * per_tile
    observation[rules.at_rounds_left] = (rules.rounds - game.rounds_done) / rules.rounds
    for place in range(rules.players):
        no_unroll()
        other = seat_after(rules, seat, place)
        observation[rules.at_to_move + place] = other == game.to_move
        observation[rules.at_hand_sizes + place] = game.hand_sizes[other] * per_tile
        observation[rules.at_scores + place] = game.scores[other] / rules.score_scale
        put_scaled(observation, rules.at_could_hold + place * numbers, numbers, game.could_hold[other], per_tile)


@inner
def observe_hidden(game: State, rules: Rules, seat: int, hidden: Array) -> None:
    for place in range(1, rules.players):
        rival, hand = seat_after(rules, seat, place), hidden[(place - 1) * rules.tiles :]
        for tile in range(rules.tiles):
            hand[tile] = game.place[tile] == rival


@inner
def restore(game: State, rules: Rules, observation: Array) -> None:
    """Rivals get their hand sizes and no tiles, until `redraw_unseen` deals them some."""
    wipe(game)
    for tile in range(MOST_TILES):
        game.place[tile] = UNSEEN
    for first in range(0, rules.tiles, AT_ONCE):
        in_set = (1 << min(rules.tiles - first, AT_ONCE)) - 1
        hand = where_above(observation, rules.at_hand + first, 0.5) & in_set
        table = where_above(observation, rules.at_table + first, 0.5) & in_set & ~hand
        game.laid += count_bits(table)
        start = min(first, MOST_TILES - AT_ONCE)
        fill_where(game.place[start:], table << (first - start), TABLE)
        while hand:
            give(game, rules, 0, first + lowest_bit(hand))
            hand &= hand - 1
    for number in range(rules.numbers):
        game.open_ends[number] = whole(observation[rules.at_open_ends + number], END_SCALE, rules.numbers)
        game.open_numbers |= (game.open_ends[number] > 0) << number
        game.owed_pip = number if observation[rules.at_owed_pip + number] > 0.5 else game.owed_pip
    game.owed = whole(observation[rules.at_owed_tiles], END_SCALE, rules.numbers)
    game.hunting = observation[rules.at_hunting] > 0.5
    game.drew_fit = observation[rules.at_drew_fit] > 0.5
    game.rounds_done = rules.rounds - max(1, whole(observation[rules.at_rounds_left], rules.rounds, rules.rounds))
    game.double = rules.max_pip - game.rounds_done
    game.boneyard = rules.tiles - game.laid - game.hand_sizes[0]
    for seat in range(rules.players):
        game.to_move = seat if observation[rules.at_to_move + seat] > 0.5 else game.to_move
        game.scores[seat] = whole(observation[rules.at_scores + seat], rules.score_scale, rules.score_cap)
        if seat:
            game.hand_sizes[seat] = whole(observation[rules.at_hand_sizes + seat], HAND_SCALE, game.boneyard)
            game.boneyard -= game.hand_sizes[seat]
        for number in range(rules.numbers):
            could_hold = observation[rules.at_could_hold + seat * rules.numbers + number]
            game.could_hold[seat, number] = whole(could_hold, HAND_SCALE, game.hand_sizes[seat])
