"""Chickenfoot by a value network, which gives the round's worth (`win_chance.py`) to the seat that has just played."""

from typing import NamedTuple

import numpy as np

from chicken_agents.core.mlp import LANES, WIDEST, Inputs, Net, first_sums, forward
from chicken_agents.core.row_loop import row_loop
from chicken_agents.core.weights import ANY_RULES, Weights
from chicken_agents.games.chickenfoot.features.inputs import blank_unseen, describe_table, describe_unseen
from chicken_agents.games.chickenfoot.win_chance import round_spread
from chicken_envs import Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.games.chickenfoot.rules import lay
from chicken_envs.games.interface import MOST_MOVES


class Valuer(NamedTuple):
    net: Net
    spread: float
    unseen: Array  # one blank UNSEEN record, to copy


def valuer_of(weights: Weights, spec: Spec) -> Valuer:
    """The weights as the kernels here take them."""
    any_rules = weights.kind == ANY_RULES
    spread = round_spread(spec) if any_rules else weights.spread
    return Valuer(weights.net(), spread, blank_unseen(any_rules, spread))


@jit
def value_plays(game: State, rules: Rules, valuer: Valuer, plays: Array, worths: Array) -> int:
    """Writes the worth of each play to the seat to move. Returns the index of the best."""
    seat, unseen, after = game.to_move + 0, copy_of(valuer.unseen[0]), copy_of(game)
    inputs = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32))
    shared, output, best = scratch(WIDEST, np.float32), scratch(LANES, np.float32), 0
    first_sums(valuer.net, inputs, describe_unseen(game, rules, seat, valuer.spread, unseen, inputs), shared)
    for index in range(len(plays)):
        if index:
            copy_into(after, game)
        lay(after, rules, seat, plays[index])
        count = describe_table(after, rules, seat, valuer.spread, unseen, inputs, np.int64(0))[0]  # type: ignore[arg-type]
        forward(valuer.net, inputs, count, shared, output)
        worths[index] = output[0]
        best = index if worths[index] > worths[best] else best
    return best


@inner
def best_move(game: State, rules: Rules, valuer: Valuer, moves: Array, count: int) -> int:
    return (
        moves[value_plays(game, rules, valuer, moves[:count], scratch(MOST_MOVES, np.float64)) if count > 1 else 0] + 0
    )


@row_loop
def choose(game: State, rules: Rules, moves: Array, key: int, valuer: Valuer) -> int:
    """The play that the network values most."""
    return best_move(game, rules, valuer, moves, len(moves))
