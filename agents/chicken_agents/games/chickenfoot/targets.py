"""Targets for a Chickenfoot network: each seat's choices lead to that seat's own result of the round.

A play's outlook blends the values of its seat's later choices and the round's worth, each counting `foresight` times
as much as the one before. Two errors are learned:

- how far the play that was made lies from its lambda return, which sets the level of all values;
- in self-play, how far the gaps between it and its closest alternatives lie from the gaps between their outlooks. The
  alternatives are tried in the same deal, so most of the luck cancels, and gaps are all that a choice depends on.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs
from chicken_agents.core.trajectories import Targets, Trajectories, learner_move
from chicken_agents.games.chickenfoot.features.inputs import describe_table, describe_unseen
from chicken_agents.games.chickenfoot.value_network import Valuer, value_plays
from chicken_agents.games.chickenfoot.win_chance import chance_before, round_spread, round_worth
from chicken_envs import Spec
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
def record_play(
    game: State, rules: Rules, action: int, worth: float, ahead: float, played: Trajectories, row: int
) -> None:
    slot = played.counts[row]
    copy_into(played.positions[row, slot], game)
    lay(played.positions[row, slot], rules, game.to_move, action)
    played.valued[row, slot, 0], played.backed_up[row, slot, 0] = worth, ahead
    played.counts[row] += 1


@jit
def move_and_record(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    valuer: Valuer,
    is_self_play: bool,
    foresight: float,
    epsilon: float,
    played: Trajectories,
    actions: Array,
) -> None:
    """Fills in the actions that are LEAVE. At a choice, records the table after the play and its alternatives."""
    rules, moves, worths = rulebook[0], scratch(MOST_MOVES, np.int16), scratch(MOST_MOVES, np.float64)
    strays = 0.0 if is_self_play else epsilon  # a rival's random move would flatter the play before it
    for row in range(first, last):
        game = games[row]
        count = list_moves(game, rules, moves) if game.status == PLAYING else 0
        if count < 2:
            actions[row] = moves[0] if count else LEAVE
            continue
        played.choices[row] += actions[row] == LEAVE
        best, made = value_plays(game, rules, valuer, moves[:count], worths), 0
        actions[row] = action = learner_move(game, actions[row], moves[best], moves[:count], strays)
        while moves[made] != action:
            made += 1
        played.follows[row, played.counts[row]] = made == best
        record_play(game, rules, action, worths[made], worths[best], played, row)
        reach = CLOSE * randint(fold_in(key_of(game), 1), 256) / 256
        least, worths[made] = worths[best] - reach, -np.inf
        for _ in range(ALTERNATIVES if is_self_play and importance(game, rules, valuer.spread) > 0.2 else 0):
            other = 0
            for index in range(count):
                other = index if worths[index] > worths[other] else other
            if worths[other] > least:
                ahead = outlook(game, rules, valuer, foresight, moves[other])
                record_play(game, rules, moves[other], worths[other], ahead, played, row)
                worths[other] = -np.inf


@jit
def lambda_returns(
    games: Array, rulebook: Array, valuer: Valuer, foresight: float, lambda_: float, played: Trajectories
) -> None:
    """Writes each target as the network's value plus its weighted errors."""
    rules, outlooks, returns = rulebook[0], scratch(MOST_SEATS, np.float64), scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        positions, later, end = played.positions[row], games[row], played.counts[row]
        valued, backed_up, targets = played.valued[row, :, 0], played.backed_up[row, :, 0], played.targets[row, :, 0]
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
            for slot in range(made, end):
                mean += (backed_up[slot] - valued[slot]) / (end - made)
            for slot in range(made, end):
                error = LEVEL * surprise + (backed_up[slot] - valued[slot] - mean)
                targets[slot] = valued[slot] + importance(position, rules, valuer.spread) * error
            outlooks[seat] = (1 - foresight) * best + foresight * outlooks[seat]
            returns[seat] = best + lambda_ * played.follows[row, made] * surprise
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


class ChickenfootTargets(Targets):
    optimizer = "muon"
    are_chances = False
    may_shuffle = False  # a play and its alternatives must share a minibatch for their luck to cancel
    steps_per_test_game = 3500

    def __init__(self, spec: Spec, lambda_: float, foresight: float, epsilon: float) -> None:
        super().__init__(spec, lambda_, foresight, epsilon)
        self.length = spec.rules["rounds"] * int(spec.rulebook["tiles"][0]) * (1 + ALTERNATIVES)
        self.spread = round_spread(spec)

    def move(
        self,
        first: int,
        last: int,
        games: Array,
        valuer: Valuer,
        is_self_play: bool,
        played: Trajectories,
        actions: Array,
    ) -> None:
        rulebook = self.spec.rulebook
        move_and_record(
            first, last, games, rulebook, valuer, is_self_play, self.foresight, self.epsilon, played, actions
        )

    def write_targets(self, games: Array, valuer: Valuer, played: Trajectories) -> None:
        lambda_returns(games, self.spec.rulebook, valuer, self.foresight, self.lambda_, played)

    def list_inputs(self, positions: Array, valuer: Valuer, chosen: Array, *inputs: Array) -> None:
        list_inputs(positions, self.spec.rulebook, valuer, chosen, *inputs)
