"""Recording the learner's choices, and working out each seat's advantages from them."""

from typing import NamedTuple

import numpy as np

from chicken_agents.training.learners.selfplay.network import (
    BLOCK,
    Network,
    Workspace,
    aligned_zeros,
    forward,
    output,
    workspace_of,
)
from chicken_envs import Spec
from chicken_envs.compiled import Array, inner, jit, lowest_bit, no_unroll, scratch
from chicken_envs.compiled.intrinsics import flattened, shift_right
from chicken_envs.compiled.rng import fold_in
from chicken_envs.compiled.rows import where_not_of_64
from chicken_envs.games.interface import MOST_MOVES, MOST_SEATS

GOES_ON, TERMINATED, TRUNCATED = 0, 1, 2
LEAST_LOGIT = np.float32(-30)  # under the highest; lower ones would make denormal numbers, which are slow


class Rollout(NamedTuple):
    """Row `step * games + game` is a choice. One step more is recorded than is learned from, for its values."""

    inputs: Array  # standardised; the critic reads them all, and the actor those that are the observation
    legal: Array  # a bit for each action
    seats: Array
    actions: Array
    log_probs: Array
    values: Array  # (rows, players), with the seats in order from the one that chooses
    rewards: Array  # (rows, players), by seat; all that was paid until the game's next row
    endings: Array
    advantages: Array
    returns: Array  # in the order of `values`


def new_rollout(spec: Spec, rows: int, inputs: int) -> Rollout:
    """Room for `rows` choices."""
    legal, seats, actions = (np.zeros(shape, np.int64) for shape in ((rows, -(-spec.actions // 64)), rows, rows))
    values, rewards, returns = np.zeros((3, rows, spec.players), np.float32)
    log_probs, advantages = np.zeros((2, rows), np.float32)
    endings = np.zeros(rows, np.int8)
    return Rollout(
        aligned_zeros(rows, inputs), legal, seats, actions, log_probs, values, rewards, endings, advantages, returns
    )


@inner
def _pack(masks: Array, game: int, legal: Array) -> None:
    width = masks.shape[1]
    for word in range(len(legal)):
        count, start = min(64, width - 64 * word), game * width + 64 * word
        if start + 64 <= masks.size:
            legal[word] = where_not_of_64(flattened(masks), start, 0) & shift_right(-1, 64 - count)
        else:
            legal[word] = 0
            for bit in range(count):
                legal[word] |= np.int64(masks[game, 64 * word + bit]) << bit


@inner
def list_legal(legal: Array, actions: Array) -> int:
    """Lists the actions whose bits are set, and counts them."""
    count = np.uint64(0)
    for word in range(len(legal)):
        bits = legal[word]
        while bits:
            actions[count] = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            count += np.uint64(1)
    return np.int64(count)  # type: ignore[return-value]


@inner
def softmax(actor: Network, space: Workspace, row: int, actions: Array, probs: Array, log_probs: Array) -> None:
    """The policy over a row's legal `actions`, after `forward`."""
    highest, mass = np.float32(-np.inf), np.float32(0)
    for index in range(len(actions)):
        no_unroll()
        log_probs[index] = output(actor, space, row, actions[index])
        highest = max(highest, log_probs[index])
    for index in range(len(actions)):
        no_unroll()
        probs[index] = np.exp(max(log_probs[index] - highest, LEAST_LOGIT))
        mass += probs[index]
    log_mass, share = highest + np.log(mass), np.float32(1) / mass
    for index in range(len(actions)):
        no_unroll()
        probs[index] *= share
        log_probs[index] -= log_mass


@jit
def choose(
    first: int,
    last: int,
    networks: tuple[Network, Network],
    spaces: tuple[Workspace, Workspace],
    shown: tuple[Array, Array, Array],
    standard: Array,
    rollout: Rollout,
    offset: int,
) -> int:
    """Samples a move in each game of some shards, and records it from row `offset` on. Counts the unforced ones."""
    (actor, critic), (inputs, masks, keys), shards = networks, shown, len(spaces[0].units)
    actor_space, critic_space, width = workspace_of(spaces[0], first), workspace_of(spaces[1], first), inputs.shape[1]
    actions, choices = scratch(MOST_MOVES, np.int64), 0
    probs, log_probs = scratch(MOST_MOVES, np.float32), scratch(MOST_MOVES, np.float32)
    means, scales, end = standard[0], standard[1], len(inputs) * last // shards
    for start in range(len(inputs) * first // shards, end, BLOCK):
        rows = min(BLOCK, end - start)
        for game in range(start, start + rows):
            given, kept = inputs[game], rollout.inputs[offset + game]
            for place in range(width):
                kept[place] = (given[place] - means[place]) * scales[place]
        block = flattened(rollout.inputs[offset + start :])
        forward(actor, actor_space, block, width, rows)
        forward(critic, critic_space, block, width, rows)
        for row in range(rows):
            game, at = start + row, offset + start + row
            _pack(masks, game, rollout.legal[at])
            count = list_legal(rollout.legal[at], actions)
            softmax(actor, actor_space, row, actions[:count], probs, log_probs)
            left, drawn = shift_right(fold_in(keys[game], 0), 11) / 2**53, 0
            for index in range(count - 1):
                no_unroll()
                left -= probs[index]
                drawn += left >= 0
            rollout.actions[at], rollout.log_probs[at] = actions[drawn], log_probs[drawn]
            for place in range(rollout.values.shape[1]):
                no_unroll()
                rollout.values[at, place] = output(critic, critic_space, row, place)
            choices += count > 1
    return choices


@jit
def write_advantages(
    first: int, last: int, rollout: Rollout, games: int, gamma: float, lambda_: float, sees_all: bool
) -> None:
    """Generalised advantage estimation (Schulman and others, 2016), with a trace for each seat.

    A seat's trace steps from one of its own choices to the next, and adds up what it is paid in between. If the critic
    `sees_all`, its value of a rival's position serves that seat as well, so every trace steps at every choice.
    A truncated game is cut at its last choice, as the rollout is at its last row: the values there stand for the rest.
    """
    players, ahead = rollout.values.shape[1], scratch(MOST_SEATS, np.float64)  # each seat's return from the next row on
    final = len(rollout.values) - games
    for game in range(first, last):
        for at in range(final + game, -1, -games):
            ending = TRUNCATED if at >= final else rollout.endings[at]
            seat = rollout.seats[at]
            for place in range(players):
                no_unroll()
                value = rollout.values[at, place]
                if ending == TRUNCATED:
                    gain = value
                else:
                    gain = rollout.rewards[at, seat] + (ahead[seat] if ending == GOES_ON else 0.0)
                rollout.returns[at, place] = gain
                ahead[seat] = gamma * (value + lambda_ * (gain - value)) if sees_all or place == 0 else gain
                seat = seat + 1 if seat + 1 < players else 0
            rollout.advantages[at] = rollout.returns[at, 0] - rollout.values[at, 0]
