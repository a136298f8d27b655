"""Whether a state that was rebuilt from an observation could arise in Chickenfoot.

The observer is seat 0, and the rivals' tiles are still among the unseen. From a state that passes, the unseen tiles can
be dealt in a few attempts, and the round comes to an end however it is played.
"""

from chicken_envs.compiled import Rules, State, inner
from chicken_envs.games.chickenfoot.rules import can_play, fits, weight
from chicken_envs.games.chickenfoot.state import TABLE, UNSEEN, tile_of
from chicken_envs.games.chickenfoot.worlds import is_fresh_deal


@inner
def table_agrees(game: State) -> bool:
    """The table is bare during the hunt. After it, the round's double is down, as is any double that is owed tiles."""
    if game.hunting:
        return game.laid == 0 and game.open_numbers == 0 and game.owed == 0
    if game.owed and game.place[tile_of(game.owed_pip, game.owed_pip)] != TABLE:
        return False
    return game.place[tile_of(game.double, game.double)] == TABLE


@inner
def could_move_first(game: State, rules: Rules) -> bool:
    """Ruling 2: the hands are as dealt, and seat 0 holds the round's double or could hold the heaviest tile."""
    for seat in range(rules.players):
        for number in range(rules.numbers):
            if game.could_hold[seat, number] != rules.hand_size:
                return False
    if can_play(game, 0):
        return True
    heaviest = lighter = 0
    for tile in range(rules.tiles):
        heaviest = max(heaviest, weight(rules, tile) if game.place[tile] == 0 else 0)
    for tile in range(rules.tiles):
        lighter += game.place[tile] == UNSEEN and weight(rules, tile) < heaviest and not fits(game, rules, tile)
    return lighter >= (rules.players - 1) * rules.hand_size


@inner
def round_goes_on(game: State, rules: Rules) -> bool:
    """Ruling 5: every seat holds a tile, and there is one to draw or one that fits."""
    for seat in range(rules.players):
        if game.hand_sizes[seat] == 0:
            return False
    if game.boneyard or can_play(game, 0):
        return True
    fitting = 0
    for tile in range(rules.tiles):
        fitting += game.place[tile] == UNSEEN and fits(game, rules, tile)
    return fitting > 0


@inner
def is_possible(game: State, rules: Rules) -> bool:
    """See `interface.is_possible`. Only the mover's own observation shows its hand."""
    if game.to_move != 0 or (game.drew_fit and not can_play(game, 0)):
        return False
    if is_fresh_deal(game, rules) and not could_move_first(game, rules):
        return False
    return table_agrees(game) and round_goes_on(game, rules)
