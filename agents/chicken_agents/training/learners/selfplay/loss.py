"""PPO's loss and its gradients. For one choice, with ratio = its new probability over its old, the loss is

- min(ratio * advantage, clip(ratio) * advantage)
- ent_coef * entropy(policy)
+ magnet_coef * KL(policy, magnet)
+ vf_coef * the mean over seats of (value - return) ** 2
"""

from typing import NamedTuple

import numpy as np

from chicken_agents.training.learners.selfplay.network import (
    BLOCK,
    Network,
    Workspace,
    add_output_gradient,
    backward,
    clear_gradients,
    forward,
    output,
    workspace_of,
)
from chicken_agents.training.learners.selfplay.rollout import Rollout, list_legal, softmax
from chicken_envs.compiled import Array, jit, no_unroll, scratch
from chicken_envs.compiled.intrinsics import flattened
from chicken_envs.games.interface import MOST_MOVES

ACTOR, CRITIC, MAGNET = range(3)  # places among the networks
FIGURES = ("loss", "policy_loss", "entropy", "approx_kl", "clip_fraction", "magnet_kl")
VALUE_LOSS, POLICY_LOSS, ENTROPY, APPROX_KL, CLIPPED, MAGNET_KL = range(len(FIGURES))


class Coefficients(NamedTuple):
    clip_range: float
    ent_coef: float
    magnet_coef: float
    vf_coef: float


@jit
def add_actor_gradients(
    actor: Network,
    space: Workspace,
    magnet: Network,
    magnet_space: Workspace,
    rollout: Rollout,
    start: int,
    rows: int,
    coefficients: Coefficients,
    sums: Array,
) -> None:
    """Adds the gradients of one block's policy loss, and adds its figures to `sums`."""
    clip_range, ent_coef, magnet_coef, _ = coefficients
    actions, magnets = scratch(MOST_MOVES, np.int64), scratch(MOST_MOVES, np.float32)
    probs, log_probs = scratch(MOST_MOVES, np.float32), scratch(MOST_MOVES, np.float32)
    inputs, stride = flattened(rollout.inputs[start:]), rollout.inputs.shape[1]
    forward(actor, space, inputs, stride, rows)
    if magnet_coef:
        forward(magnet, magnet_space, inputs, stride, rows)
    for row in range(rows):
        count, advantage = list_legal(rollout.legal[start + row], actions), rollout.advantages[start + row]
        if magnet_coef:
            softmax(magnet, magnet_space, row, actions[:count], probs, magnets)
        softmax(actor, space, row, actions[:count], probs, log_probs)
        chosen, entropy, magnet_kl = 0, 0.0, 0.0
        for index in range(count):
            no_unroll()
            chosen += actions[index] < rollout.actions[start + row]
            entropy -= probs[index] * log_probs[index]
            magnet_kl += probs[index] * (log_probs[index] - magnets[index]) if magnet_coef else 0.0

        log_ratio = log_probs[chosen] - rollout.log_probs[start + row]
        ratio = np.exp(log_ratio)
        is_held = ratio > 1 + clip_range if advantage > 0 else ratio < 1 - clip_range
        push = 0.0 if is_held else ratio * advantage
        for index in range(count):
            no_unroll()
            gradient = push * (probs[index] - (index == chosen))
            gradient += ent_coef * probs[index] * (log_probs[index] + entropy)
            if magnet_coef:
                gradient += magnet_coef * probs[index] * (log_probs[index] - magnets[index] - magnet_kl)
            add_output_gradient(actor, space, row, actions[index], gradient)

        sums[POLICY_LOSS] -= min(max(ratio, 1 - clip_range), 1 + clip_range) * advantage if is_held else push
        sums[ENTROPY] += entropy
        sums[APPROX_KL] += ratio - 1 - log_ratio
        sums[CLIPPED] += abs(ratio - 1) > clip_range
        sums[MAGNET_KL] += magnet_kl
    backward(actor, space, inputs, stride, rows)


@jit
def add_critic_gradients(
    critic: Network, space: Workspace, rollout: Rollout, start: int, rows: int, vf_coef: float, sums: Array
) -> None:
    """The same for the value loss."""
    inputs, stride, players = flattened(rollout.inputs[start:]), rollout.inputs.shape[1], rollout.values.shape[1]
    forward(critic, space, inputs, stride, rows)
    for row in range(rows):
        for place in range(players):
            no_unroll()
            error = output(critic, space, row, place) - rollout.returns[start + row, place]
            add_output_gradient(critic, space, row, place, 2 * vf_coef / players * error)
            sums[VALUE_LOSS] += error * error / players
    backward(critic, space, inputs, stride, rows)


@jit
def write_gradients(
    first: int,
    last: int,
    which: int,
    networks: tuple[Network, Network, Network],
    spaces: tuple[Workspace, Workspace, Workspace],
    rollout: Rollout,
    starts: Array,
    end: int,
    coefficients: Coefficients,
    sums: Array,
) -> int:
    """Writes the gradients of the ACTOR or the CRITIC, each shard's summed over its share of the blocks at `starts`.

    No block passes `end`. Returns how many choices these shards had.
    """
    network, magnet, count = networks[which], networks[MAGNET], 0
    for shard in range(first, last):
        space, magnet_space = workspace_of(spaces[which], shard), workspace_of(spaces[MAGNET], shard)
        clear_gradients(network, space)
        for start in starts[shard :: len(sums)]:
            rows = min(BLOCK, end - start)
            if which == ACTOR:
                add_actor_gradients(
                    network, space, magnet, magnet_space, rollout, start, rows, coefficients, sums[shard]
                )
            else:
                add_critic_gradients(network, space, rollout, start, rows, coefficients.vf_coef, sums[shard])
            count += rows
    return count
