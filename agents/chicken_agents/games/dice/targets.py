"""Targets for a dice network. The odds of a throw are known, so no target holds the luck of one.

A position's target is the mean, over every throw, of the value of the best keep; plus a share (lambda) of how far the
next position that was really reached lies from its own target.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs
from chicken_agents.core.trajectories import Targets, Trajectories, learner_move
from chicken_agents.games.dice.any_rules import describe_race, describe_seat, is_contender, size_up
from chicken_agents.games.dice.lookahead import back_up
from chicken_agents.games.dice.value_network import Valuer, before_throw, best_move, describe
from chicken_envs import Spec
from chicken_envs.compiled import Array, copy_into, copy_of, jit, scratch
from chicken_envs.games.dice.rules import list_moves, move
from chicken_envs.games.dice.state import POINT, ROLL, STEAL
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS, PLAYING, seat_after
from chicken_envs.games.kernels import LEAVE


@jit
def move_and_record(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    valuer: Valuer,
    epsilon: float,
    played: Trajectories,
    actions: Array,
) -> None:
    """Fills in the actions that are LEAVE, and records each throw. A game with no room for more is left."""
    rules, moves, chances = rulebook[0], scratch(MOST_MOVES, np.int16), scratch(MOST_SEATS, np.float64)
    for row in range(first, last):
        game, step = games[row], played.counts[row]
        if game.status != PLAYING or step == played.positions.shape[1]:
            actions[row] = LEAVE
            continue
        count = list_moves(game, rules, moves)
        played.choices[row] += count > 1 and actions[row] == LEAVE
        favourite = best_move(game, rules, valuer, moves, count)
        actions[row] = action = learner_move(game, actions[row], favourite, moves[:count], epsilon)
        played.strayed[row] |= action != favourite
        if action in (ROLL, STEAL):
            position = played.positions[row, step]
            copy_into(position, game)
            move(position, rules, action)
            before_throw(position, rules, valuer, position.turn_points + 0, chances)
            for seat in range(rules.players):
                played.valued[row, step, seat] = chances[seat]
            back_up(position, rules, valuer, chances)
            for seat in range(rules.players):
                played.backed_up[row, step, seat] = chances[seat]
            played.follows[row, step], played.strayed[row] = not played.strayed[row], False
            played.counts[row] += 1


@jit
def lambda_returns(games: Array, rulebook: Array, valuer: Valuer, lambda_: float, played: Trajectories) -> None:
    """Writes the targets, with the seats in order from the thrower as the network gives them."""
    rules, surprise = rulebook[0], scratch(MOST_SEATS, np.float64)
    for row in range(len(games)):
        for seat in range(rules.players):
            surprise[seat] = 0
        for step in range(played.counts[row] - 1, -1, -1):
            for place in range(rules.players):
                seat = seat_after(rules, played.positions[row, step].to_move, place)
                played.targets[row, step, place] = target = played.backed_up[row, step, seat] + surprise[seat]
                surprise[seat] = lambda_ * played.follows[row, step] * (target - played.valued[row, step, seat])


@jit
def list_inputs(
    positions: Array, rulebook: Array, valuer: Valuer, chosen: Array, places: Array, values: Array, starts: Array
) -> None:
    """Lists the inputs of the `chosen` positions one after another."""
    for index in range(len(chosen)):
        position, start = positions[chosen[index]], starts[index]
        inputs = Inputs(places[start:], values[start:])
        starts[index + 1] = start + describe(position, rulebook[0], position.turn_points, inputs)[0]


@jit
def list_seats(
    positions: Array, rulebook: Array, valuer: Valuer, chosen: Array, places: Array, values: Array, starts: Array
) -> None:
    """The same for the network for any rules, with MOST_SEATS rows a position. A seat that cannot win has no inputs."""
    rules, tables, race = rulebook[0], valuer.tables, copy_of(valuer.tables.race[0])
    for index in range(len(chosen)):
        position = positions[chosen[index]]
        turn = position.turn_points + 0
        size_up(position, rules, tables, turn, race)
        for place in range(MOST_SEATS):
            row = index * MOST_SEATS + place
            inputs, count = Inputs(places[starts[row] :], values[starts[row] :]), 0
            if is_contender(position, rules, place):
                count = describe_seat(position, rules, tables, turn, race, place, inputs)
                count = describe_race(position, rules, tables, turn, race, inputs, count)
            starts[row + 1] = starts[row] + count


class DiceTargets(Targets):
    are_chances = may_shuffle = True
    steps_per_test_game = 800
    rows_for_any_rules = MOST_SEATS

    def __init__(self, spec: Spec, lambda_: float, foresight: float, epsilon: float) -> None:
        super().__init__(spec, lambda_, foresight, epsilon)
        self.length = spec.players * (50 + spec.rules["target"] // 100)

    def vary_starts(self, games: Array, generator: np.random.Generator) -> None:
        """Starts a quarter of the games from random scores, so that endings are met from the first."""
        games, rules, players = games[::4], self.spec.rules, self.spec.players
        scores = POINT * generator.integers(0, rules["target"] // POINT, (len(games), players))
        games["scores"][:, :players] = scores * (scores >= rules["opening"])
        games["leader"] = games["scores"].argmax(axis=1)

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
        move_and_record(first, last, games, self.spec.rulebook, valuer, self.epsilon, played, actions)

    def write_targets(self, games: Array, valuer: Valuer, played: Trajectories) -> None:
        lambda_returns(games, self.spec.rulebook, valuer, self.lambda_, played)

    def list_inputs(self, positions: Array, valuer: Valuer, chosen: Array, *inputs: Array) -> None:
        (list_seats if valuer.any_rules else list_inputs)(positions, self.spec.rulebook, valuer, chosen, *inputs)
