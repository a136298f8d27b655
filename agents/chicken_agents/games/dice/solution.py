"""Solved tables in the user's cache folder: solved once under a lock, checked, and memory-mapped.

A file is a line of JSON padded to HEADER bytes, then the caps as int64, then the values as float32.
"""

import hashlib
import json
import mmap
import os
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from chicken_agents.core.progress import progress_bar
from chicken_agents.games.dice.solved_values import Solution
from chicken_agents.games.dice.solver import check_solvable, solve
from chicken_envs import BadInput, Spec
from chicken_envs.files import atomic_write
from chicken_envs.games.dice.state import POINT

FORMAT, VERSION = "chicken-dice-table", 1
HEADER = 4096
PATIENCE = 2.0  # seconds of waiting for the lock, before saying so

_open: dict[Path, tuple[object, Solution]] = {}  # with the file's size and time when it was checked


def table_path(spec: Spec) -> Path:
    folder = os.environ.get("CHICKEN_CACHE") or user_cache_path("chicken-envs", appauthor=False)
    digest = hashlib.sha256(json.dumps(spec.rules, sort_keys=True).encode()).hexdigest()[:16]
    return Path(folder) / f"dice-{spec.rules.get('target')}-{digest}.v{VERSION}.table"


def can_solve(spec: Spec) -> bool:
    try:
        check_solvable(spec)
    except BadInput:
        return False
    return True


def is_solved(spec: Spec) -> bool:
    path = table_path(spec)
    return os.path.isfile(path) or (path in _open and _open[path][0] is None)


def solution(spec: Spec, show_progress: bool = False) -> Solution:
    """The solution from the cache. It is solved first where it is missing or damaged."""
    path = table_path(spec)
    if found := _read(spec, path):
        return found
    check_solvable(spec)
    solved = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path, show_progress):
            if found := _read(spec, path):
                return found
            if path.exists():
                warnings.warn(f"The table {path} is damaged, so it is being solved again.", stacklevel=2)
            for draft in path.parent.glob(f".{path.name}.*.tmp"):  # left by a solver that was killed
                draft.unlink()
            solved = _solve(spec, show_progress)
            _write(solved, path)
    except OSError as error:
        reason = f"{error.strerror or error}. Set CHICKEN_CACHE to a folder that can hold it"
        warnings.warn(f"The table cannot be saved in {path.parent}: {reason}.", stacklevel=2)
        _open[path] = None, solved or _solve(spec, show_progress)
        return _open[path][1]
    return _read(spec, path) or solved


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


def _solve(spec: Spec, show_progress: bool) -> Solution:
    with progress_bar("Solving Chicken Dice, once for these rules", 1, show_progress) as update:
        return solve(spec, progress=update)


def _header(spec: Spec, checksum: int) -> bytes:
    header = {"format": FORMAT, "version": VERSION, "rules": spec.rules, "crc32": checksum}
    return json.dumps(header, sort_keys=True).encode().ljust(HEADER - 1) + b"\n"


def _write(solved: Solution, path: Path) -> None:
    caps, values = solved.table.caps.astype("<i8").data, solved.table.values.astype("<f4", copy=False).data
    with atomic_write(path) as file:
        file.writelines((_header(solved.spec, zlib.crc32(values, zlib.crc32(caps))), caps, values))


def _read(spec: Spec, path: Path) -> Solution | None:
    if path in _open and _open[path][0] is None:
        return _open[path][1]
    try:
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            if path in _open and _open[path][0] == stamp:
                return _open[path][1]
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)  # shared pages, typed as a writable array
        if data[:HEADER] != _header(spec, zlib.crc32(memoryview(data)[HEADER:])):
            return None
        scores = spec.rules["target"] // POINT
        caps = np.frombuffer(data, "<i8", scores**2, HEADER).reshape(scores, scores)
        found = Solution(spec, caps, np.frombuffer(data, "<f4", offset=HEADER + caps.nbytes), path)
    except (OSError, ValueError):
        return None
    _open[path] = stamp, found
    return found
