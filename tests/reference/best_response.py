"""A best response with perfect recall, by brute force over every deal and every order of the boneyard."""

import copy
from collections import defaultdict
from itertools import combinations, permutations

from reference.chickenfoot import Chickenfoot, names_of


def _deals(rules):
    tiles = [f"{high}-{low}" for high in range(rules["max_pip"] + 1) for low in range(high + 1)]
    tiles = tiles[:-1] if rules["opening_double"] == "set_out" else tiles
    for first in combinations(tiles, rules["hand_size"]):
        rest = [tile for tile in tiles if tile not in first]
        for second in combinations(rest, rules["hand_size"]):
            for boneyard in permutations(tile for tile in rest if tile not in second):
                yield Chickenfoot(" | ".join(map(" ".join, (first, second, boneyard))), **rules)


def _after(game, move):
    game = copy.copy(game)
    game.hands, game.boneyard = [[*hand] for hand in game.hands], [*game.boneyard]
    game.table, game.ends, game.owed = [*game.table], [*game.ends], [*game.owed]
    game.play(move, None)
    return game


def _wins(worlds, seat, policy):
    """Summed over `(game, moves so far)`, which the seat could not tell apart before the latest move."""
    total, alike = 0, defaultdict(list)
    for game, moves in worlds:
        if game.over:
            mine, theirs = game.scores[seat], game.scores[1 - seat]
            total += (mine < theirs) + (mine == theirs) / 2
        else:
            alike[game.seat, *moves[-1:], *names_of(game.hands[seat])].append((game, moves))
    for (mover, *_), group in alike.items():
        if mover == seat:
            tries = ([(_after(game, move), (*moves, move)) for game, moves in group] for move in group[0][0].legal())
            total += max(_wins(after, seat, policy) for after in tries)
        else:
            made = ((game, moves, policy(game.legal(), moves)) for game, moves in group)
            total += _wins([(_after(game, move), (*moves, move)) for game, moves, move in made], seat, policy)
    return total


def best_response_wins(rules, policy):
    """Against `policy(legal moves, moves so far)`, over both seats."""
    worlds, seats = [(game, ()) for game in _deals(rules)], range(1 + (rules["opening_double"] == "set_out"))
    return sum(_wins(worlds, seat, policy) for seat in seats) / len(seats) / len(worlds)
