"""Checks on arrays: those of rows and seats that callers give, and whether a batch's fit in memory."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.errors import BadInput, quoted
from chicken_envs.games import Spec
from chicken_envs.games.history import blank_histories


def whole_numbers(name: str, values: Any, most: int) -> Array:
    """`values` as int64, if all are from 0 to `most`."""
    with suppress(ValueError, TypeError):
        array = np.asarray(values)
        if not array.size or (array.dtype.kind in "iu" and array.min() >= 0 and array.max() <= most):
            return array.astype(np.int64)
    raise BadInput(f"{name} must be whole numbers from 0 to {most}, not {quoted(values)}.")


@contextmanager
def refuse_too_large(spec: Spec, size: int, history: bool = False) -> Iterator[None]:
    """Wraps the making of the arrays for `size` games, to say how much memory they need where there is too little."""
    try:
        yield
    except MemoryError:
        each = spec.STATE.itemsize + 4 * spec.features + spec.actions + history * blank_histories(spec, 1).nbytes
        raise BadInput(
            f"{size:,} games of {spec.title} need about {size * each / 2**30:,.1f} GiB of memory, "
            "which is more than this process can have. Use fewer at once."
        ) from None
