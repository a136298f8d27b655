"""Play by a policy network: the legal action with the highest score."""

import numpy as np

from chicken_agents.core.mlp import WIDEST, Inputs, Net, forward, put
from chicken_agents.core.row_loop import NO_MOVE
from chicken_envs.compiled import Array, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint

_STEPS = 1 << 18  # between 0 and 1, for a uniform draw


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
    samples: bool,
) -> None:
    """With `samples`, draws from the policy in place of taking its favourite, by adding Gumbel noise."""
    inputs, logits = Inputs(scratch(WIDEST, np.int32), scratch(WIDEST, np.float32)), scratch(WIDEST, np.float32)
    for row in range(first, last):
        count = 0
        for place in range(observations.shape[1]):
            count = put(inputs, count, place, observations[row, place])
        forward(net, inputs, count, net.weights, logits)
        actions[row], best = NO_MOVE, -np.inf
        for action in range(masks.shape[1]):
            if masks[row, action]:
                score = float(logits[action])
                if samples:
                    uniform = (randint(fold_in(keys[row], action), _STEPS) + 0.5) / _STEPS
                    score -= np.log(-np.log(uniform))
                if score > best or actions[row] == NO_MOVE:
                    actions[row], best = action, score
