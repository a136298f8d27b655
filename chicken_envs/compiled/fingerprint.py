"""A digest of all that goes into a kernel's machine code, found by following the names that it uses.

It follows the objects themselves, so it makes no difference through which module or re-export a name was imported.
"""

import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np


def fingerprint(function: FunctionType, signature: object) -> str:
    """Changes when the code or constants that `function` reaches do. Comments and docstrings do not count."""
    digest, arguments = hashlib.sha256(numba.__version__.encode()), repr(signature)
    for part in _parts(function, arguments, set()):
        digest.update(part)
    for name in ("jit.py", "intrinsics.py"):  # the compiler's flags, and what other intrinsics are built from
        digest.update(_file_digest(str(Path(__file__).with_name(name))))
    return digest.hexdigest()[:16]


@cache
def _file_digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def _parts(value: Any, arguments: str, seen: set[int]) -> Iterator[bytes]:
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if id(value) not in seen:
            seen.add(id(value))
            yield from _function_parts(value, arguments, seen)
    elif isinstance(value, int | float | str | np.generic | np.dtype | None):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, tuple):
        for item in value:
            yield from _parts(item, arguments, seen)
    elif isinstance(value, type):
        yield repr((value.__module__, value.__name__, getattr(value, "_fields", ()))).encode()
    elif inspect.isfunction(definition := getattr(value, "__wrapped__", None)):  # an intrinsic
        yield _file_digest(definition.__code__.co_filename)


def _function_parts(function: FunctionType, arguments: str, seen: set[int]) -> Iterator[bytes]:
    by_state = getattr(function, "by_state", {})  # see `by_game`
    for state, implementation in by_state.items():
        if state is not None and repr(state) in arguments:
            yield from _parts(implementation, arguments, seen)
    cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
    yield from _parts((*cells, function.__defaults__), arguments, seen)
    yield from _code_parts(function.__code__, function, arguments, seen)


def _code_parts(code: CodeType, function: FunctionType, arguments: str, seen: set[int]) -> Iterator[bytes]:
    yield code.co_code + repr(code.co_names).encode()
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_parts(constant, function, arguments, seen)
        elif constant is not function.__doc__:
            yield repr(constant).encode()
    for name in code.co_names:
        found = function.__globals__.get(name)
        if not isinstance(found, ModuleType):
            yield from _parts(found, arguments, seen)
        elif found.__name__.partition(".")[0] not in ("numpy", "math"):
            yield from _parts(tuple(vars(found).get(attribute) for attribute in code.co_names), arguments, seen)
