"""A run's folder: finding a free one, keeping other trainers out, and writing the files that people keep open."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from chicken_agents.core.checkpoints import ABOUT
from chicken_envs import BadInput

STATE, LOCK = "state.safetensors", ".lock"


def free_folder(stem: str) -> Path:
    """The first of runs/STEM-1, runs/STEM-2, ... that does not exist."""
    return next(path for number in count(1) if not os.path.lexists(path := Path("runs", f"{stem}-{number}")))


def refuse_used(path: Path) -> None:
    if (path / ABOUT).exists():
        raise BadInput(f"{path} already holds a run. Go on with it by --resume, or give another --out.")
    if path.exists() and (not path.is_dir() or any(not _is_ours(file.name) for file in path.iterdir())):
        raise BadInput(f"{path} exists, and is not an empty folder. Give another --out.")


def _is_ours(name: str) -> bool:
    return name == LOCK or name.startswith(f".{ABOUT}.")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other trainers out. The system lets go of the lock when a process dies."""
    lock = FileLock(path / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise BadInput(f"Another process is training in {path}. Stop it first, or wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def unless_open(path: Path) -> Iterator[Path]:
    """For writing a file that follows from the state. Windows cannot replace one that another program has open."""
    try:
        yield path
    except PermissionError:
        warnings.warn(
            f"{path} is out of date, since it could not be replaced. If another program has it open, close that. "
            "The next save writes it again, and --resume brings a finished run's best weights and metrics up to date.",
            stacklevel=3,
        )
