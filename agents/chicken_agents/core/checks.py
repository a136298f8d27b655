"""Checks on the arrays that an agent or a judge is given, since compiled code checks nothing."""

from typing import Any

import numpy as np

from chicken_agents.core.row_loop import NO_MOVE, read_choices
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array, Rules, State, copy_of, inner, jit, scratch, wipe
from chicken_envs.games.interface import MOST_MOVES, is_possible, observe
from chicken_envs.threads import over_rows

# How far a value may be from the exact one. It allows for storage in 16-bit floats, which keep 8 bits or more.
RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = np.float32(2**-8), np.float32(0.001)
POSITION, EMPTY_MASK, NO_POSITION, WRONG_MASK = range(4)  # what a row turns out to be

_FLOAT, _BYTE, _WHOLE = map(np.dtype, ("f4", "i1", "i8"))  # numpy takes these faster than types


def checked_batch(spec: Spec, observations: Any, masks: Any) -> tuple[Array, Array]:
    """Observations and masks as kernels take them: float32 and int8, contiguous, and of the spec's widths."""
    try:
        observations, masks = np.asarray(observations, _FLOAT), np.asarray(masks)
    except (TypeError, ValueError, OverflowError):
        raise BadInput("observations and masks must be arrays of numbers, one row a game.") from None
    if observations.shape[1:] != (spec.features,) or masks.shape != (len(observations), spec.actions):
        raise BadInput(
            f"{spec} needs observations of shape (n, {spec.features}) and masks of shape (n, {spec.actions}), "
            f"not {observations.shape} and {masks.shape}."
        )
    if masks.dtype.char not in "?bB":
        masks = masks != 0
    return _plain(observations), _plain(masks).view(_BYTE)


def checked_keys(keys: Any, count: int) -> Array:
    """`count` keys as kernels take them."""
    keys = np.asarray(keys)
    if keys.shape != (count,) or keys.dtype.kind not in "iu":
        raise BadInput(f"keys must be whole numbers in shape ({count},), not {keys.dtype} in {keys.shape}.")
    return _plain(np.asarray(keys, _WHOLE))


def checked_histories(spec: Spec, histories: Any, count: int) -> Array:
    """`count` histories, as a context gives them."""
    histories, shape = np.asarray(histories), (count, spec.history_length)
    if histories.shape != shape or histories.dtype.kind not in "iu":
        raise BadInput(f"histories must be whole numbers in shape {shape}, not {histories.dtype} in {histories.shape}.")
    return histories


def _plain(array: Array) -> Array:
    return array if array.flags.carray else np.array(array, order="C")


@inner
def _looks_like(game: State, rules: Rules, observation: Array, shown: Array) -> bool:
    """Whether seat 0 would be shown `observation` in this game. No NaN is close to anything."""
    wipe(shown)
    observe(game, rules, 0, shown)
    is_close = True
    for place in range(len(shown)):
        is_close &= abs(observation[place] - shown[place]) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * shown[place]
    return is_close


@jit
def _classify(
    first: int, last: int, blank: Array, rulebook: Array, observations: Array, masks: Array, spare: Array, kinds: Array
) -> bool:
    """Writes what each row is. Returns whether all are positions, or have an empty mask."""
    game, rules, moves, worst = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16), POSITION
    for row in range(first, last):
        count = read_choices(game, rules, observations[row], masks[row], moves)
        if moves[0] == NO_MOVE:
            kinds[row] = EMPTY_MASK
        elif not (_looks_like(game, rules, observations[row], spare[first]) and is_possible(game, rules)):
            kinds[row] = NO_POSITION
        else:
            kinds[row] = POSITION if count else WRONG_MASK
        worst = max(worst, kinds[row])
    return worst < NO_POSITION


def check_positions(spec: Spec, observations: Array, masks: Array, threads: int = 1) -> Array:
    """Refuses a batch from `checked_batch` unless each row is a position of these rules with a legal move in its mask.

    A row with an empty mask passes whatever it holds. So does a finished game as Gymnasium shows it.

    Returns:
        For each row, whether it is a position.
    """
    kinds, blank, spare = np.empty(len(masks), _BYTE), np.zeros(1, spec.STATE), np.empty_like(observations)
    if not all(over_rows(_classify, len(masks), threads, blank, spec.rulebook, observations, masks, spare, kinds)):
        rows = np.flatnonzero(kinds >= NO_POSITION)
        for row in rows[~_is_finished(spec, observations[rows], masks[rows])][:1]:
            if kinds[row] == WRONG_MASK:
                raise BadInput(f"The mask in row {row} allows no move that is legal in that row's observation.")
            raise BadInput(
                f"The observation in row {row} is no position of {spec}. Give the mover's observation as the "
                "environment made it: normalising, scaling or noise spoils it, and so does a game with other rules."
            )
    return np.asarray(kinds == POSITION)


def _is_finished(spec: Spec, observations: Array, masks: Array) -> Array:
    """Nobody is to move, and the mask has action 0 alone, since trainers cannot sample from an empty one."""
    nobody_moves = ~observations[:, spec.fields.get("to_move", slice(0))].any(axis=1)
    is_in_space = ((observations >= 0) & (observations <= spec.observation_space.high)).all(axis=1)
    return np.asarray(nobody_moves & is_in_space & observations.any(axis=1) & ~masks[:, 1:].any(axis=1))
