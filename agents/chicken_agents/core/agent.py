"""What the built-in agents share: checking a batch before compiled code sees it."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array
from chicken_envs.threads import over_rows

_FLOAT, _BYTE, _WHOLE = map(np.dtype, ("f4", "i1", "i8"))  # numpy takes these faster than types


def checked_batch(spec: Spec, observations: Any, masks: Any) -> tuple[Array, Array]:
    """Observations and masks as kernels take them: float32 and int8, contiguous, and of the spec's widths."""
    try:
        observations, masks = np.asarray(observations, _FLOAT), np.asarray(masks)
    except (TypeError, ValueError):
        raise BadInput("observations and masks must be arrays of numbers, one row a game.") from None
    if observations.shape[1:] != (spec.features,) or masks.shape != (len(observations), spec.actions):
        raise BadInput(
            f"{spec} needs observations of shape (n, {spec.features}) and masks of shape (n, {spec.actions}), "
            f"not {observations.shape} and {masks.shape}."
        )
    if masks.dtype.char not in "?bB":
        masks = masks != 0
    return _plain(observations), _plain(masks).view(_BYTE)


def _plain(array: Array) -> Array:
    return array if array.flags.carray else np.array(array, order="C")


def checked_keys(keys: Any, count: int) -> Array:
    keys = np.asarray(keys)
    if keys.shape != (count,) or keys.dtype.kind not in "iu":
        raise BadInput(f"keys must be whole numbers in shape ({count},), not {keys.dtype} in {keys.shape}.")
    return _plain(np.asarray(keys, _WHOLE))


class BuiltInAgent(ABC):
    """Chooses among the legal moves that a row's mask allows. Without keys it draws its own from its seed."""

    name: str  # as reports show it, with a version where the agent may improve
    threads = 1

    def __init__(self, spec: Spec, seed: int) -> None:
        self.spec, self._generator = spec, np.random.default_rng(seed)
        self._blank = np.zeros(1, spec.STATE)  # tells a kernel which game it is compiled for

    def __repr__(self) -> str:
        return f"<{self.name} for {self.spec}>"

    def use_threads(self, threads: int) -> None:
        self.threads = threads

    def act(self, observations: Any, masks: Any, keys: Any = None) -> Array:
        observations, masks = checked_batch(self.spec, observations, masks)
        count = len(masks)
        keys = self._generator.integers(-(2**63), 2**63, count) if keys is None else checked_keys(keys, count)
        actions = np.empty(count, _WHOLE)
        kernel, *settings = self._kernel()
        over_rows(
            kernel, count, self.threads, self._blank, self.spec.rulebook, observations, masks, keys, actions, *settings
        )
        return actions

    @abstractmethod
    def _kernel(self) -> tuple[Any, ...]:
        """A kernel made by `row_loop` and its settings, or another function with the arguments that `act` passes."""
