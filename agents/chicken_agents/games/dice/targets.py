"""Targets for a dice network. The odds of a throw are known, so no target holds the luck of one.

A position's target is the mean, over every throw, of the value of the best keep; plus a share (lambda) of how far the
next position that was really reached lies from its own target.
"""

import numpy as np

from chicken_agents.core.mlp import Inputs, Net
from chicken_agents.core.trajectories import Targets, Trajectories, learner_move
from chicken_agents.games.dice.odds import MOST_BRANCHES, MOST_GAINS, hand_of, odds_of
from chicken_agents.games.dice.value_network import after_move, after_turn, before_throw, best_move, describe
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.games.dice.rules import bust, list_moves, move
from chicken_envs.games.dice.state import KEEPING, POINT, ROLL, STEAL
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
def move_and_record(
    first: int,
    last: int,
    games: Array,
    rulebook: Array,
    net: Net,
    book: Array,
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
        favourite = best_move(game, rules, net, moves, count)
        actions[row] = action = learner_move(game, actions[row], favourite, moves[:count], epsilon)
        played.strayed[row] |= action != favourite
        if action in (ROLL, STEAL):
            position = played.positions[row, step]
            copy_into(position, game)
            move(position, rules, action)
            before_throw(position, rules, net, position.turn_points + 0, chances)
            for seat in range(rules.players):
                played.valued[row, step, seat] = chances[seat]
            back_up(position, rules, book[0], net, chances)
            for seat in range(rules.players):
                played.backed_up[row, step, seat] = chances[seat]
            played.follows[row, step], played.strayed[row] = not played.strayed[row], False
            played.counts[row] += 1


@jit
def lambda_returns(games: Array, rulebook: Array, net: Net, lambda_: float, played: Trajectories) -> None:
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
    positions: Array, rulebook: Array, net: Net, chosen: Array, places: Array, values: Array, starts: Array
) -> None:
    """Lists the inputs of the `chosen` positions one after another."""
    for index in range(len(chosen)):
        position, start = positions[chosen[index]], starts[index]
        inputs = Inputs(places[start:], values[start:])
        starts[index + 1] = start + describe(position, rulebook[0], position.turn_points, inputs)[0]


class DiceTargets(Targets):
    are_chances = may_shuffle = True
    steps_per_test_game = 800

    def __init__(self, spec: Spec, lambda_: float, foresight: float, epsilon: float) -> None:
        super().__init__(spec, lambda_, foresight, epsilon)
        self.length, self._odds = spec.players * (50 + spec.rules["target"] // 100), odds_of(spec)

    def vary_starts(self, games: Array, generator: np.random.Generator) -> None:
        """Starts a quarter of the games from random scores, so that endings are met from the first."""
        games, rules, players = games[::4], self.spec.rules, self.spec.players
        scores = POINT * generator.integers(0, rules["target"] // POINT, (len(games), players))
        games["scores"][:, :players] = scores * (scores >= rules["opening"])
        games["leader"] = games["scores"].argmax(axis=1)

    def move(
        self, first: int, last: int, games: Array, valuer: Net, is_self_play: bool, played: Trajectories, actions: Array
    ) -> None:
        move_and_record(first, last, games, self.spec.rulebook, valuer, self._odds, self.epsilon, played, actions)

    def write_targets(self, games: Array, valuer: Net, played: Trajectories) -> None:
        lambda_returns(games, self.spec.rulebook, valuer, self.lambda_, played)

    def list_inputs(self, positions: Array, valuer: Net, chosen: Array, *inputs: Array) -> None:
        list_inputs(positions, self.spec.rulebook, valuer, chosen, *inputs)
