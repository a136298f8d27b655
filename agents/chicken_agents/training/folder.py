"""A run's folder: where each file lies, and `run.json`, which says what the run is."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib import metadata
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from chicken_agents.core import provenance
from chicken_agents.core.checkpoints import ABOUT
from chicken_agents.training.settings import Settings, check_settings
from chicken_envs import BadInput, Spec, game_spec
from chicken_envs.files import AnyPath, read_text, write_whole
from chicken_envs.options import whole_number

FORMAT, VERSION = "chicken-run", 1
MOST_SEEDS = 1000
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


@dataclass(frozen=True)
class Run:
    path: Path
    spec: Spec
    settings: Settings
    seeds: int = 1  # more than one: the folder holds a run for each

    def create(self, command: str = "") -> None:
        """Makes the folder, which must be new or empty."""
        refuse_used(self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        libraries = {name: version for name in ("torch", "sb3-contrib") if (version := _installed(name))}
        about = {
            "format": FORMAT,
            "version": VERSION,
            "game": self.spec.game,
            "rules": self.spec.options,
            "settings": asdict(self.settings),
            "seed": self.settings.seed,
            "seeds": self.seeds,
            "command": command,
            "versions": provenance.versions() | libraries,
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
        }
        with locked(self.path):
            refuse_used(self.path)
            write_whole(self.path / ABOUT, json.dumps(about, indent=2) + "\n")

    @classmethod
    def open(cls, path: AnyPath) -> "Run":
        path = Path(path)
        if not (file := path / ABOUT).is_file():
            raise BadInput(f"{path} is not a run's folder: it has no {ABOUT}.")
        text = read_text(file)
        try:
            about: dict[str, Any] = json.loads(text)
            if about["format"] != FORMAT:
                raise BadInput(f"It is not a {FORMAT} file.")
            if whole_number("Its format version", about["version"], 1) > VERSION:
                raise BadInput(f"Its format version is past {VERSION}, the latest known here. Upgrade chicken-envs.")
            settings = Settings(**check_settings(about["settings"]))
            if not (settings.minutes or settings.steps):
                raise BadInput("Its settings need minutes or steps.")
            return cls(
                path,
                game_spec(about["game"], **about["rules"]),
                settings,
                whole_number("seeds", about["seeds"], 1, MOST_SEEDS),
            )
        except BadInput as error:
            raise BadInput(f"{file}: {error}") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise BadInput(f"{file} is damaged ({type(error).__name__}: {str(error)[:100]}).") from None


def _installed(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
