"""Whether a state that was rebuilt from an observation could arise in Chicken Dice."""

from chicken_envs.compiled import Rules, State, inner
from chicken_envs.games.dice.state import DECIDING, STARTING


@inner
def scores_agree(game: State, rules: Rules) -> bool:
    """The leader has the highest score, and it is the last turns exactly when that has reached the target."""
    highest = game.scores[game.leader]
    for seat in range(rules.players):
        if game.scores[seat] > highest:
            return False
    if highest < rules.target:
        return game.last_turns == 0
    return game.last_turns > 0 and rules.final_round and not rules.exact and game.leader != game.to_move


@inner
def turn_agrees(game: State, rules: Rules) -> bool:
    """The turn's points and dice are those of its phase."""
    if (game.stolen or game.offer > 0) and not rules.steal:
        return False
    if game.phase == STARTING:
        return game.turn_points == 0 and not game.stolen
    if game.phase == DECIDING:
        return game.turn_points > 0
    thrown = 0
    for face in range(6):
        thrown += rules.throw_faces[game.outcome[0], face]
    return thrown == game.dice_left


@inner
def is_possible(game: State, rules: Rules) -> bool:
    """See `interface.is_possible`."""
    return scores_agree(game, rules) and turn_agrees(game, rules)
