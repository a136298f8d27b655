"""Targets for a dice network. The odds of a throw are known, so no target holds the luck of one.

A position's target is the mean, over every throw, of the value of the best keep; plus a share (lambda) of how far the
next position that was really reached lies from its own target.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs, Net
from chicken_agents.core.trajectories import Notes, learner_move
from chicken_agents.games.dice.odds import MOST_BRANCHES, MOST_GAINS, hand_of
from chicken_agents.games.dice.value_network import after_move, after_turn, before_throw, best_move, describe
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import bust, list_moves, move
from chicken_envs.games.dice.state import KEEPING, ROLL, STEAL
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS, PLAYING, seat_after
from chicken_envs.games.kernels import LEAVE

_GAINS_BY_SEAT = MOST_GAINS * MOST_SEATS


@inner
def back_up(position: State, rules: Rules, odds: Rules, net: Net, chances: Array) -> None:
    """Writes every seat's mean chance over the throw that `position` is about to make."""
    game, hand, seat = copy_of(position), hand_of(position), position.to_move + 0
    after, best = scratch(_GAINS_BY_SEAT, np.float64), scratch(MOST_BRANCHES, np.int32)
    shares = scratch(MOST_GAINS, np.float64)
    game.chance_due, game.phase = False, KEEPING
    for gain in range(odds.gains[hand]):
        after_move(game, rules, net, odds.keep[hand, gain] + 0, after[gain * MOST_SEATS :])
        shares[gain] = 0
    for branch in range(1, odds.branches[hand]):
        parent, gain = odds.parent[hand, branch], odds.gain[hand, branch] + 0
        inherited = best[parent] if parent else gain
        best[branch] = gain if after[gain * MOST_SEATS + seat] > after[inherited * MOST_SEATS + seat] else inherited
        shares[best[branch]] += odds.chance[hand, branch]
    bust(game, rules)
    after_turn(game, rules, net, chances)
    for each in range(rules.players):
        chances[each] *= odds.bust[hand]
        for gain in range(odds.gains[hand]):
            chances[each] += shares[gain] * after[gain * MOST_SEATS + each]


@jit
def move_and_note(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    net: Net,
    book: Array,
    exploring: float,
    notes: Notes,
    actions: Array,
) -> None:
    """Fills in the actions that are LEAVE, and notes each throw. A game with no room for more notes is left."""
    rules, moves, chances = rulebook[0], scratch(MOST_MOVES, np.int16), scratch(MOST_SEATS, np.float64)
    for row in range(first, last):
        game, note = games[row], notes.counts[row]
        if game.status != PLAYING or note == notes.positions.shape[1]:
            actions[row] = LEAVE
            continue
        count = list_moves(game, rules, moves)
        favourite = best_move(game, rules, net, moves, count)
        actions[row] = action = learner_move(game, actions[row], favourite, moves[:count], exploring)
        notes.strayed[row] |= action != favourite
        if action in (ROLL, STEAL):
            position = notes.positions[row, note]
            copy_into(position, game)
            move(position, rules, action)
            before_throw(position, rules, net, position.turn_points + 0, chances)
            for seat in range(rules.players):
                notes.valued[row, note, seat] = chances[seat]
            back_up(position, rules, book[0], net, chances)
            for seat in range(rules.players):
                notes.backed_up[row, note, seat] = chances[seat]
            notes.follows[row, note], notes.strayed[row] = not notes.strayed[row], False
            notes.counts[row] += 1


@jit
def work_back(games: Array, rulebook: Array, net: Net, trace: float, notes: Notes) -> None:
    """Writes the targets, with the seats in order from the thrower as the network gives them."""
    rules, surprise = rulebook[0], scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        for seat in range(rules.players):
            surprise[seat] = 0
        for note in range(notes.counts[row] - 1, -1, -1):
            for place in range(rules.players):
                seat = seat_after(rules, notes.positions[row, note].to_move, place)
                notes.targets[row, note, place] = target = notes.backed_up[row, note, seat] + surprise[seat]
                surprise[seat] = trace * notes.follows[row, note] * (target - notes.valued[row, note, seat])


@jit
def list_inputs(
    positions: Array, rulebook: Array, net: Net, chosen: Array, places: Array, values: Array, starts: Array
) -> None:
    """Lists the inputs of the `chosen` positions one after another."""
    for index in range(len(chosen)):
        position, start = positions[chosen[index]], starts[index]
        inputs = Inputs(places[start:], values[start:])
        starts[index + 1] = start + describe(position, rulebook[0], position.turn_points, inputs)[0]
