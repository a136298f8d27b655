"""Targets for a Chickenfoot network: each seat's choices lead to that seat's own result of the round.

A play's outlook blends the values of its seat's later choices and the round's worth, each counting `foresight` times
as much as the one before. Two errors are learned:

- how far the play that was made lies from its lambda return, which sets the level of all values;
- in self-play, how far the gaps between it and its closest alternatives lie from the gaps between their outlooks. The
  alternatives are tried in the same deal, so most of the luck cancels, and gaps are all that a choice depends on.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs
from chicken_agents.core.trajectories import Notes, learner_move
from chicken_agents.games.chickenfoot.features.inputs import describe_table, describe_unseen
from chicken_agents.games.chickenfoot.value_network import Valuer, value_plays
from chicken_agents.games.chickenfoot.win_chance import chance_before, round_worth
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.chickenfoot.rules import lay, list_moves, move
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS, PLAYING
from chicken_envs.games.kernels import LEAVE, key_of

ALTERNATIVES = 2
CLOSE = 0.5  # in worth; the chance that an alternative is tried falls to nothing at this gap
LEVEL = 0.3  # the first error's weight, beside the second's


@inner
def importance(game: State, rules: Rules, spread: float) -> float:
    """Low where the game is all but decided, and in the last round. There, a rare upset's worth is huge."""
    chance = chance_before(game, rules, game.to_move, spread)
    return max(4 * chance * (1 - chance), 0.02) ** 0.75 * (0.5 if game.rounds_done == rules.rounds - 1 else 1.0)


@inner
def outlook(position: State, rules: Rules, valuer: Valuer, foresight: float, action: int) -> float:
    game, moves, worths = copy_of(position), scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    move(game, rules, action)
    blend, share_left = 0.0, 1.0
    while game.rounds_done == position.rounds_done:
        count = list_moves(game, rules, moves)
        best = value_plays(game, rules, valuer, moves[:count], worths) if count > 1 else 0
        if count > 1 and game.to_move == position.to_move:
            blend += share_left * (1 - foresight) * worths[best]
            share_left *= foresight
            if not share_left:
                return blend
        move(game, rules, moves[best])
    return blend + share_left * round_worth(position, rules, position.to_move, valuer.spread, game.scores)


@inner
def note_play(game: State, rules: Rules, action: int, worth: float, ahead: float, notes: Notes, row: int) -> None:
    note = notes.counts[row]
    copy_into(notes.positions[row, note], game)
    lay(notes.positions[row, note], rules, game.to_move, action)
    notes.valued[row, note, 0], notes.backed_up[row, note, 0] = worth, ahead
    notes.counts[row] += 1


@jit
def move_and_note(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    valuer: Valuer,
    is_self_play: bool,
    foresight: float,
    exploring: float,
    notes: Notes,
    actions: Array,
) -> None:
    """Fills in the actions that are LEAVE. At a choice, notes the table after the play, then after its alternatives."""
    rules, moves, worths = rulebook[0], scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    strays = 0.0 if is_self_play else exploring  # a rival's random move would flatter the play before it
    for row in range(first, last):
        game = games[row]
        count = list_moves(game, rules, moves) if game.status == PLAYING else 0
        if count < 2:
            actions[row] = moves[0] if count else LEAVE
            continue
        best, made = value_plays(game, rules, valuer, moves[:count], worths), 0
        actions[row] = action = learner_move(game, actions[row], moves[best], moves[:count], strays)
        while moves[made] != action:
            made += 1
        notes.follows[row, notes.counts[row]] = made == best
        note_play(game, rules, action, worths[made], worths[best], notes, row)
        reach = CLOSE * randint(fold_in(key_of(game), 1), 256) / 256
        floor, worths[made] = worths[best] - reach, -np.inf
        for _ in range(ALTERNATIVES if is_self_play and importance(game, rules, valuer.spread) > 0.2 else 0):
            other = 0
            for index in range(count):
                other = index if worths[index] > worths[other] else other
            if worths[other] > floor:
                ahead = outlook(game, rules, valuer, foresight, moves[other])
                note_play(game, rules, moves[other], worths[other], ahead, notes, row)
                worths[other] = -np.inf


@jit
def work_back(games: Array, rulebook: Array, valuer: Valuer, foresight: float, trace: float, notes: Notes) -> None:
    """Writes each target as the network's value plus its weighted errors."""
    rules, outlooks, returns = rulebook[0], scratch(MOST_SEATS, np.float64), scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        positions, later, end = notes.positions[row], games[row], notes.counts[row]
        valued, backed_up, targets = notes.valued[row, :, 0], notes.backed_up[row, :, 0], notes.targets[row, :, 0]
        for made in range(end - 1, -1, -1):
            position, seat = positions[made], positions[made].to_move
            if made and positions[made - 1].moves == position.moves:
                continue
            if position.rounds_done != later.rounds_done:
                for each in range(rules.players):
                    worth = round_worth(position, rules, each, valuer.spread, later.scores)
                    outlooks[each] = returns[each] = worth
            surprise, mean, best = returns[seat] - valued[made], 0.0, backed_up[made]
            backed_up[made] = outlooks[seat]
            for note in range(made, end):
                mean += (backed_up[note] - valued[note]) / (end - made)
            for note in range(made, end):
                error = LEVEL * surprise + (backed_up[note] - valued[note] - mean)
                targets[note] = valued[note] + importance(position, rules, valuer.spread) * error
            outlooks[seat] = (1 - foresight) * best + foresight * outlooks[seat]
            returns[seat] = best + trace * notes.follows[row, made] * surprise
            later, end = position, made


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
