"""A disk cache for compiled code that knows when anything that a kernel uses has changed.

numba's own cache looks at one file, so a caller keeps a callee's old code. It also numbers its entries through a
shared index, which two processes that compile at once can mix up. Here an entry is one file, named by its content.
"""

import hashlib
import pickle
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize
from numba.core.runtime import rtsys

from chicken_envs.compiled.fingerprint import fingerprint
from chicken_envs.files import write_whole


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class _Entries:
    """Stands in for numba's index and data files."""

    def __init__(self, folder: str, function: Any) -> None:
        self._folder, self._function = Path(folder), function
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}.{sys.implementation.cache_tag}"

    def _stem(self, key: Any) -> str:
        """The same for every version of the source, so that a new entry can replace the old ones."""
        signature, processor, *_ = key
        variant = repr((signature, processor, vars(numba.config)["BOUNDSCHECK"]))
        return f"{self._name}.{hashlib.sha256(variant.encode()).hexdigest()[:12]}"

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._stem(key)}.{fingerprint(self._function, key[0])}.nbc"

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            content = self._path(key).read_bytes()
            if content[:4] == _checksum(content[4:]):  # damaged machine code would kill the process
                return pickle.loads(content[4:])  # our own compiled code, as trusted as a .pyc file
        return None

    def save(self, key: Any, data: Any) -> None:
        content, path = serialize.dumps(data), self._path(key)
        write_whole(path, _checksum(content) + content)
        for stale in set(self._folder.glob(f"{self._stem(key)}.*.nbc")) - {path}:
            stale.unlink(missing_ok=True)


class KernelCache(caching.FunctionCache):
    """Raises RuntimeError where numba finds no folder to write to, and AttributeError where its cache has changed."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        if not (hasattr(self, "_cache_file") and hasattr(self, "_load_overload") and hasattr(rtsys, "initialize")):
            raise AttributeError("numba's cache has other private names")
        self._cache_file: Any = _Entries(self.cache_path, function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba's own first loads all that compiling needs, which takes longer than every import together."""
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        """As numba's own, but a full disk costs only the next start's time."""
        with suppress(OSError):
            super().save_overload(sig, data)
