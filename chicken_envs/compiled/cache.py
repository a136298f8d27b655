"""A disk cache for compiled code that knows when any kernel source has changed.

numba's own cache looks at one file, so a caller keeps a callee's old code. It also numbers its entries through a
shared index, which two processes that compile at once can mix up. Here an entry is one file, named by its content.
"""

import hashlib
import pickle
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from numba.core.runtime import rtsys

from chicken_envs.files import write_whole

_IMPORT = re.compile(rb"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_COMPILES = re.compile(rb"^(@jit|@inner|implement\()|struct\(", re.MULTILINE)


@cache
def _kernel_sources(package: str) -> dict[str, bytes]:
    """A package's modules that hold or feed compiled code."""
    sources = {}
    for folder in getattr(sys.modules.get(package), "__path__", ()):
        for path in sorted(Path(folder).rglob("*.py")):
            source = path.read_bytes()
            if b"chicken_envs.compiled" in source or path.parent.name == "compiled":
                sources[".".join([package, *path.relative_to(folder).with_suffix("").parts])] = source
    return sources


@cache
def _sources_digest(module: str) -> str:
    """Covers all of this package's kernel sources, and those of its own that `module` draws on, however deep."""
    ours, own = _kernel_sources("chicken_envs"), _kernel_sources(module.partition(".")[0])
    sources = {name: source for name, source in ours.items() if ".compiled." in name or _COMPILES.search(source)}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) in own and name not in sources:
            sources[name] = own[name]
            if b"raise NotImplementedError" in own[name]:  # it may declare a function that other modules bind
                waiting += [other for other, source in own.items() if b"by_game(" in source and name.encode() in source]
            for parent, names in _IMPORT.findall(own[name]):
                waiting += [
                    parent.decode(),
                    *(f"{parent.decode()}.{word}" for word in re.findall(r"\w+", names.decode())),
                ]
    return hashlib.sha256(b"".join(sources.values())).hexdigest()


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class _Entries:
    """Stands in for numba's index and data files."""

    def __init__(self, folder: str, name: str, stamp: str) -> None:
        self._folder, self._name, self._stamp = Path(folder), name, stamp

    def _path(self, key: Any) -> Path:
        checks_bounds = vars(numba.config)["BOUNDSCHECK"]
        return self._folder / f"{self._name}.{self._stamp}.{_short_hash(key, checks_bounds)}.nbc"

    def load(self, key: Any) -> Any:
        try:
            return pickle.loads(self._path(key).read_bytes())  # our own compiled code, as trusted as a .pyc file
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save(self, key: Any, data: Any) -> None:
        write_whole(self._path(key), serialize.dumps(data))
        for entry in self._folder.glob(f"{self._name}.*.nbc"):
            if self._stamp not in entry.name:
                entry.unlink(missing_ok=True)


class KernelCache(caching.FunctionCache):
    """Raises RuntimeError where numba finds no folder that it may write to."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        own_file = Path(function.__code__.co_filename).read_bytes()
        stamp = _short_hash(_sources_digest(function.__module__), own_file, numba.__version__)
        name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}.{sys.implementation.cache_tag}"
        self._cache_file: Any = _Entries(self.cache_path, name, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own first loads all that compiling needs, which takes longer than every import together."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(sig, data)
