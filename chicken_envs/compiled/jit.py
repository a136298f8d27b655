"""The decorators that compile kernels.

Kernels release the GIL and allocate nothing: with numba's reference counts off, passing an array costs nothing.
Their working space comes from the caller, or from the stack (`scratch`, `copy_of`).

numba has no public way to turn those counts off, to widen arguments or to replace its cache, so private names are
used. Where a version of numba lacks one, kernels still run, only slower.
"""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba import types
from numba.core import cpu
from numba.extending import overload
from numpy.typing import NDArray

if vars(numba.config)["DISABLE_JIT"]:
    raise ImportError("Unset NUMBA_DISABLE_JIT: the rules of chicken-envs run only as compiled code.")

Array = NDArray[Any]
State = Any  # one game: a record with named fields
Rules = Any  # its options and lookup tables: another record

_NO_CACHE = (
    f"With numba {numba.__version__}, chicken-envs cannot keep its compiled code, so every start is slow. "
    "Upgrade chicken-envs, or install an earlier numba."
)

F = TypeVar("F", bound=Callable[..., Any])


def _known(**flags: bool) -> dict[str, Any]:
    """Those of these undocumented flags that this numba has."""
    return {name: value for name, value in flags.items() if hasattr(getattr(cpu, "CPUTargetOptions", None), name)}


# By default a kernel inherits `forceinline` from the caller that first compiles it. Large kernels would then
# be copied into every call of every caller, which takes minutes to compile.
_FLAGS: dict[str, Any] = {"error_model": "numpy", **_known(_nrt=False, no_cfunc_wrapper=True, forceinline=False)}
_INLINED: Any = _FLAGS | _known(forceinline=True)
_INNER: dict[str, Any] = _INLINED | _known(no_cpython_wrapper=True)


def struct(*fields: tuple[Any, ...]) -> np.dtype[Any]:
    """A flat block of named fields, laid out as C would."""
    return np.dtype(list(fields), align=True)


def jit(function: F) -> F:
    """Compiles a kernel that Python calls. It is cached on disk wherever a folder can be written to."""
    kernel: Any = numba.njit(nogil=True, **_FLAGS)(function)
    try:
        from chicken_envs.compiled.cache import KernelCache

        kernel._cache = KernelCache(function)
    except (RuntimeError, OSError):
        pass  # no folder can be written to
    except (ImportError, AttributeError, TypeError):
        warnings.warn(_NO_CACHE, stacklevel=1)
    return kernel


def _widened(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)


def inner(function: F) -> F:
    """Compiles a function that only kernels call. Its integers arrive as int64, so it compiles once."""
    kernel: Any = numba.njit(**_INNER)(function)
    if template := getattr(kernel, "get_call_template", None):
        kernel.get_call_template = lambda arguments, keywords: template(tuple(map(_widened, arguments)), keywords)
    return kernel


def by_game(declaration: Callable[..., Any], state: np.dtype[Any], implementation: Any) -> None:
    """Makes kernels that call `declaration` on a game of type `state` run `implementation`.

    The choice is made while compiling, so it costs nothing and the kernel can be cached.
    """
    _implementations(declaration)[numba.from_dtype(state)] = implementation.py_func


def by_default(declaration: F) -> F:
    """Makes a declaration's own body serve the games that bind nothing to it."""
    _implementations(declaration)[None] = declaration
    return declaration


def _implementations(declaration: Any) -> dict[Any, Callable[..., Any]]:
    if not hasattr(declaration, "by_state"):
        by_state: dict[Any, Callable[..., Any]] = {}
        declaration.by_state = by_state

        @overload(declaration, strict=False, jit_options=_INLINED)
        def choose(*arguments: Any) -> Any:
            return by_state.get(arguments[0], by_state.get(None))

    return declaration.by_state
