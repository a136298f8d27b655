"""Solved tables in the user's cache folder: solved once under a lock, checked, and memory-mapped.

A file is a line of JSON padded to HEADER bytes, and then the table's arrays.
"""

import hashlib
import json
import mmap
import os
import sys
import warnings
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from chicken_envs import Spec
from chicken_envs.compiled import Array
from chicken_envs.files import atomic_write

HEADER = 4096
PATIENCE = 2.0  # seconds of waiting for the lock, before saying so

T = TypeVar("T")


class TableCache(ABC, Generic[T]):
    """One game's solutions, by their rules."""

    format: str
    version: int
    named_by: str  # the rule that a file's name shows

    def __init__(self) -> None:
        self._open: dict[Path, tuple[object, T]] = {}  # with the file's size and time when it was checked

    @abstractmethod
    def check(self, spec: Spec) -> None:
        """Raises `BadInput` if these rules cannot be solved."""

    @abstractmethod
    def solve(self, spec: Spec, show_progress: bool) -> T: ...

    @abstractmethod
    def arrays(self, solved: T) -> Sequence[Array]:
        """What a file holds of a solution, in little-endian types."""

    @abstractmethod
    def parse(self, spec: Spec, data: memoryview, path: Path) -> T:
        """The solution whose `arrays` are in `data`. It raises `ValueError` if they do not fit."""

    def path(self, spec: Spec) -> Path:
        folder = os.environ.get("CHICKEN_CACHE") or user_cache_path("chicken-envs", appauthor=False)
        digest = hashlib.sha256(json.dumps(spec.rules, sort_keys=True).encode()).hexdigest()[:16]
        return Path(folder) / f"{spec.game}-{spec.rules.get(self.named_by)}-{digest}.v{self.version}.table"

    def is_solved(self, spec: Spec) -> bool:
        path = self.path(spec)
        return os.path.isfile(path) or (path in self._open and self._open[path][0] is None)

    def solution(self, spec: Spec, show_progress: bool = False) -> T:
        """The solution from the cache. It is solved first where it is missing or damaged."""
        path = self.path(spec)
        if found := self._read(spec, path):
            return found
        self.check(spec)
        solved = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with _locked(path, show_progress):
                if found := self._read(spec, path):
                    return found
                if path.exists():
                    warnings.warn(f"The table {path} is damaged, so it is being solved again.", stacklevel=2)
                for draft in path.parent.glob(f".{path.name}.*.tmp"):  # left by a solver that was killed
                    draft.unlink()
                solved = self.solve(spec, show_progress)
                self._write(spec, solved, path)
        except OSError as error:
            reason = f"{error.strerror or error}. Set CHICKEN_CACHE to a folder that can hold it"
            warnings.warn(f"The table cannot be saved in {path.parent}: {reason}.", stacklevel=2)
            self._open[path] = None, solved or self.solve(spec, show_progress)
            return self._open[path][1]
        del solved  # or the table would be in memory twice, once the file is mapped
        return self._read(spec, path) or self.solve(spec, show_progress)

    def _header(self, spec: Spec, checksum: int) -> bytes:
        header = {"format": self.format, "version": self.version, "rules": spec.rules, "crc32": checksum}
        return json.dumps(header, sort_keys=True).encode().ljust(HEADER - 1) + b"\n"

    def _write(self, spec: Spec, solved: T, path: Path) -> None:
        parts = [array.data for array in self.arrays(solved)]
        with atomic_write(path) as file:
            file.writelines((self._header(spec, reduce(lambda crc, part: zlib.crc32(part, crc), parts, 0)), *parts))

    def _read(self, spec: Spec, path: Path) -> T | None:
        if path in self._open and self._open[path][0] is None:
            return self._open[path][1]
        try:
            with open(path, "rb") as file:
                status = os.fstat(file.fileno())
                stamp = status.st_ino, status.st_size, status.st_mtime_ns
                if path in self._open and self._open[path][0] == stamp:
                    return self._open[path][1]
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)  # shared pages, typed as a writable array
            if data[:HEADER] != self._header(spec, zlib.crc32(memoryview(data)[HEADER:])):
                return None
            found = self.parse(spec, memoryview(data)[HEADER:], path)
        except (OSError, ValueError):
            return None
        self._open[path] = stamp, found
        return found


@contextmanager
def _locked(path: Path, show_progress: bool) -> Iterator[None]:
    lock = FileLock(path.with_suffix(".lock"))
    try:
        lock.acquire(timeout=PATIENCE)
    except Timeout:
        if show_progress:
            print("Waiting for another process, which is solving the same game.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
