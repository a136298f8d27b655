"""Play by a policy network: the legal action with the highest logit, or one drawn from their softmax."""

import numpy as np

from chicken_agents.core.mlp import WIDEST, Inputs, Net, forward, put
from chicken_agents.core.row_loop import NO_MOVE
from chicken_envs.compiled import Array, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint

_STEPS = 1 << 18  # between 0 and 1, for a uniform draw


@inner
def _logits_of(observation: Array, net: Net, logits: Array) -> None:
    inputs, count = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32)), 0
    for place in range(len(observation)):
        count = put(inputs, count, place, observation[place])
    forward(net, inputs, count, net.weights, logits)


@jit
def choose(
    first: int,
    last: int,
    blank: Array,
    rulebook: Array,
    observations: Array,
    masks: Array,
    keys: Array,
    actions: Array,
    net: Net,
    temperature: float,
) -> None:
    """Above a `temperature` of 0, draws from the policy in place of taking its favourite, by adding Gumbel noise."""
    logits = scratch(WIDEST, np.float32)
    for row in range(first, last):
        _logits_of(observations[row], net, logits)
        actions[row], best = NO_MOVE, -np.inf
        for action in range(masks.shape[1]):
            if masks[row, action]:
                score = float(logits[action])
                if temperature:
                    uniform = (randint(fold_in(keys[row], action), _STEPS) + 0.5) / _STEPS
                    score -= temperature * np.log(-np.log(uniform))
                if score > best or actions[row] == NO_MOVE:
                    actions[row], best = action, score


@jit
def _write_logits(observations: Array, net: Net, logits: Array) -> None:
    for row in range(len(observations)):
        _logits_of(observations[row], net, logits[row])


def probabilities(observations: Array, masks: Array, net: Net, temperature: float) -> Array:
    """The chance that `choose` takes each action. A row with an empty mask is all zeros."""
    padded, allowed = np.empty((len(masks), net.widths[-1]), np.float32), masks != 0
    _write_logits(observations, net, padded)
    logits = np.nan_to_num(padded[:, : masks.shape[1]]).astype(float) / temperature
    highest = logits.max(axis=1, keepdims=True, initial=-np.inf, where=allowed)
    weights = np.exp(logits - highest, out=np.zeros_like(logits), where=allowed)
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1))
