"""The rules of Pig: roll a die as often as you dare, then hold. A 1 loses the turn's points."""

import numpy as np

from chicken_envs.compiled import inner, struct, wipe
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.interface import FINISHED, end_game, implement, note, seat_after, state_struct, whole

ROLL, HOLD = 0, 1  # actions, and kinds of event
FACES = 6

STATE = state_struct(("turn_points", "i4"), ("outcome", "i1", (1,)))
RULES = struct(*((name, "i8") for name in ("players", "actions", "target", "at_scores", "at_turn_points")))


@inner
def set_up(game, rules):
    """A state of zeros is a new game already."""


@inner
def is_legal(game, rules, action):
    has_enough = game.scores[game.to_move] + game.turn_points >= rules.target
    return game.turn_points > 0 if action == HOLD else not has_enough


@inner
def list_moves(game, rules, moves):
    count = 0
    for action in range(rules.actions):
        moves[count] = action
        count += is_legal(game, rules, action)
    return count


@inner
def mark_moves(game, rules, mask):
    for action in range(rules.actions):
        mask[action] = is_legal(game, rules, action)


@inner
def end_turn(game, rules):
    game.turn_points = 0
    if game.scores[game.to_move] >= rules.target:
        end_game(game, FINISHED, 1 << game.to_move)
    else:
        game.to_move = seat_after(rules, game.to_move, 1)


@inner
def move(game, rules, action):
    game.chance_due = action == ROLL
    if action == HOLD:
        note(game, HOLD, game.to_move, 0, game.turn_points)
        game.scores[game.to_move] += game.turn_points
        end_turn(game, rules)


@inner
def draw_chance(game, rules):
    game.outcome[0] = 1 + randint(fold_in(game.luck, game.moves), FACES)


@inner
def settle_chance(game, rules):
    note(game, ROLL, game.to_move, game.outcome[0], 0)
    game.chance_due = False
    game.turn_points += game.outcome[0]
    if game.outcome[0] == 1:
        end_turn(game, rules)


@inner
def observe(game, rules, seat, observation):
    most = np.float32(rules.target + FACES)
    for place in range(rules.players):
        observation[rules.at_scores + place] = game.scores[seat_after(rules, seat, place)] / most
    observation[rules.at_turn_points] = game.turn_points / most


@inner
def restore(game, rules, observation):
    most = rules.target + FACES
    wipe(game)
    for seat in range(rules.players):
        game.scores[seat] = whole(observation[rules.at_scores + seat], most, most)
    game.turn_points = whole(observation[rules.at_turn_points], most, most)


@inner
def redraw_unseen(game, rules, seat, key):
    """Nothing is hidden but the rolls to come."""


implement(STATE, set_up, is_legal, list_moves, mark_moves, move, draw_chance, settle_chance)
implement(STATE, observe, restore, redraw_unseen)
