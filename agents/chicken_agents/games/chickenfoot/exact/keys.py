"""64-bit hashes that name what a seat knows, alike in a walk of the tree and at the table."""

import numpy as np

from chicken_envs import BadInput, Context, Spec
from chicken_envs.compiled import Array, inner, jit
from chicken_envs.compiled.rng import fold_in

ACTION_BITS = 0xFF  # in a table of moves, these bits of a key give way to the action
_STEPS = 1024  # in one round an observation's values are multiples of 1/8, or zero, so this keeps them apart


@inner
def history_key(tokens: Array) -> int:
    key = 0
    for token in tokens:
        if not token:
            break
        key = fold_in(key, token)
    return key


@inner
def holding_key(history: int, hand: int) -> int:
    return fold_in(history, hand)


@inner
def observation_key(observation: Array) -> int:
    key = 0
    for place in range(len(observation)):
        key += fold_in(place, int(observation[place] * _STEPS))
    return key


@jit
def _write_keys(rulebook: Array, observations: Array, tokens: Array, by_history: Array, by_observation: Array) -> None:
    rules = rulebook[0]
    for row in range(len(observations)):
        hand = 0
        for tile in range(rules.tiles):
            hand |= (observations[row, rules.at_hand + tile] > 0.5) << tile
        by_history[row] = holding_key(history_key(tokens[row]), hand)
        by_observation[row] = observation_key(observations[row])


def keys_of(spec: Spec, observations: Array, context: Context | None) -> tuple[Array, Array]:
    """For each row, the key of its history and hand, and the key of its observation."""
    if context is None or len(context) != len(observations):
        raise BadInput("This agent reads the round's history, so it needs its rows' context. Use batch.ask(agent).")
    by_history, by_observation = np.empty((2, len(observations)), np.int64)
    _write_keys(spec.rulebook, observations, context.histories, by_history, by_observation)
    return by_history, by_observation
