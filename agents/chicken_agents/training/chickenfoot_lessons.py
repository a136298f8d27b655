"""Targets for a Chickenfoot network: each seat's plays lead to that seat's own result of the round.

A play's target is the value of the seat's best next play, plus a share (lambda) of how far that one lies from its own
target. The seat's last play of a round gets the round's worth.
"""

import numpy as np

from chicken_agents.network.chickenfoot import Valuer, value_plays
from chicken_agents.network.chickenfoot_inputs import describe_table, describe_unseen
from chicken_agents.network.net import Inputs
from chicken_agents.network.standings import round_worth
from chicken_agents.training.notes import Notes, learner_move
from chicken_envs.compiled import Array, copy_into, copy_of, jit, scratch
from chicken_envs.games.chickenfoot.rules import lay, list_moves
from chicken_envs.games.chickenfoot.state import FIRST_PLAY
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS, PLAYING
from chicken_envs.games.kernels import LEAVE


@jit
def move_and_note(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    valuer: Valuer,
    exploring: float,
    notes: Notes,
    actions: Array,
) -> None:
    """Fills in the actions that are LEAVE, and notes the table after each play, with its player still to move."""
    rules, moves, worths = rulebook[0], scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    for row in range(first, last):
        game, note = games[row], notes.counts[row]
        if game.status != PLAYING:
            actions[row] = LEAVE
            continue
        count = list_moves(game, rules, moves)
        if moves[0] < FIRST_PLAY:
            actions[row] = moves[0]
            continue
        best = value_plays(game, rules, valuer, moves[:count], worths)
        actions[row] = action = learner_move(game, actions[row], moves[best], moves[:count], exploring)
        copy_into(notes.positions[row, note], game)
        lay(notes.positions[row, note], rules, game.to_move, action)
        notes.backed_up[row, note, 0] = notes.valued[row, note, 0] = worths[best]
        notes.follows[row, note] = action == moves[best]
        notes.counts[row] += 1


@jit
def work_back(games: Array, rulebook: Array, valuer: Valuer, trace: float, notes: Notes) -> None:
    rules, ahead = rulebook[0], scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        later = games[row]
        for note in range(notes.counts[row] - 1, -1, -1):
            position = notes.positions[row, note]
            if position.rounds_done != later.rounds_done:
                for seat in range(rules.players):
                    ahead[seat] = round_worth(position, rules, seat, valuer.spread, later.scores)
            notes.targets[row, note, 0] = target = ahead[position.to_move]
            surprise = trace * notes.follows[row, note] * (target - notes.valued[row, note, 0])
            ahead[position.to_move], later = notes.backed_up[row, note, 0] + surprise, position


@jit
def list_inputs(
    positions: Array, rulebook: Array, valuer: Valuer, chosen: Array, places: Array, values: Array, starts: Array
) -> None:
    """Lists the inputs of the `chosen` positions one after another."""
    rules, unseen = rulebook[0], copy_of(valuer.unseen[0])
    for index in range(len(chosen)):
        position, start = positions[chosen[index]], starts[index]
        inputs, seat = Inputs(places[start:], values[start:]), position.to_move + 0
        count = describe_unseen(position, rules, seat, valuer.spread, unseen, inputs)
        starts[index + 1] = start + describe_table(position, rules, seat, valuer.spread, unseen, inputs, count)[0]
