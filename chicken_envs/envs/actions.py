"""What stands between callers' actions and compiled code."""

import warnings
from typing import Any

import numpy as np
from gymnasium import spaces

from chicken_envs.compiled import Array
from chicken_envs.errors import IllegalMove, quoted
from chicken_envs.games import Spec, kernels
from chicken_envs.options import one_of
from chicken_envs.table import illegal_move
from chicken_envs.threads import over_rows

_WHOLE = np.dtype(np.int64)


def as_actions(actions: Any, count: int, source: str = "actions") -> Array:
    """`count` whole numbers as the array that kernels take."""
    if type(actions) is np.ndarray and actions.dtype == _WHOLE and actions.shape == (count,) and actions.flags.carray:
        return actions
    try:
        array = np.asarray(actions)
    except (ValueError, TypeError, RuntimeError):
        raise IllegalMove(f"{source} must be an array of {count} whole numbers, not {quoted(actions)}.") from None
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise IllegalMove(f"{source} must be whole numbers in shape ({count},), not {array.dtype} in {array.shape}.")
    if array.dtype == np.uint64:
        array = np.minimum(array, 2**62)  # the largest would turn into -1, which leaves a game alone
    return np.array(array, np.int64)


def refuse_illegal(spec: Spec, games: Array, rows: Array, actions: Array, least: int, threads: int = 1) -> None:
    """Raises IllegalMove for the first of `actions` that is under `least` or that its row's game does not allow."""
    for index in over_rows(kernels.first_illegal, len(rows), threads, games, spec.rulebook, rows, actions, least):
        if index >= 0:
            row = rows[index]
            where = f"Row {row}: " if len(games) > 1 else ""
            raise illegal_move(spec, games[row : row + 1], int(actions[index]), where)


class Referee:
    """Applies `on_illegal`. Actions outside the action space are refused either way."""

    def __init__(self, spec: Spec, on_illegal: str, where_masks_are: str) -> None:
        self.substitutes = one_of("on_illegal", on_illegal, ("raise", "substitute")) == "substitute"
        self._spec, self._where_masks_are, self._warned = spec, where_masks_are, False

    def rule(self, games: Array, rows: Array, actions: Array, least: int, threads: int = 1) -> tuple[Array, Array]:
        """Legal actions for all of `games`, whose numbers `rows` lists, and which of them are substitutes."""
        replaced = np.zeros(len(games), bool)
        if self.substitutes:
            actions = actions.copy()
            if (row := kernels.substitute(games, self._spec.rulebook, actions, least, replaced)) >= 0:
                raise illegal_move(self._spec, games[row : row + 1], int(actions[row]))
            self.warn_once(replaced)
        else:
            refuse_illegal(self._spec, games, rows, actions, least, threads)
        return actions, replaced

    def warn_once(self, replaced: Array) -> None:
        """Warns the first time that any action is `replaced`."""
        if self.substitutes and not self._warned and np.count_nonzero(replaced):
            self._warned = True
            warnings.warn(
                "An illegal action was replaced by a random legal one. Choose among the actions that "
                f"{self._where_masks_are} allows, as sb3_contrib's MaskablePPO does, or pass on_illegal='raise'.",
                stacklevel=4,
            )


class ActionSpace(spaces.Discrete):
    """Discrete, with a masked `sample` that does not take longer than a whole step."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        """As `Discrete.sample`. The mask may also be bools."""
        plain = type(mask) is np.ndarray and mask.shape == (self.n,) and mask.dtype.char in "b?"
        if plain and probability is None:
            legal = mask.nonzero()[0]
            return legal[int(self.np_random.random() * len(legal))] if len(legal) else self.start
        return super().sample(mask, probability)
