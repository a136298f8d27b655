"""A tournament's finished work, saved as it goes.

The file is JSON Lines: a header, then one line for each chunk. A chunk is known by its pair and its first game
number, so none can count twice, and a line that a kill cut short only costs playing that chunk again.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from chicken_agents.evaluation.matches.tally import Tally
from chicken_envs import BadInput
from chicken_envs.files import read_text, write_whole, writing

FORMAT, VERSION = "chicken-tournament-journal", 1
NAME = "journal.jsonl"
LARGEST = 1 << 30

Key = tuple[str, int, int]  # the pair, the first game number, and how many


class Journal:
    """The chunks that an earlier run `saved`, and the file to which new ones are added."""

    def __init__(self, file: BinaryIO | None = None, saved: dict[Key, Tally] | None = None) -> None:
        self._file, self.saved = file, saved or {}

    def add(self, pair: str, first: int, tally: Tally) -> None:
        """Saves a finished chunk, unless its pair has no key."""
        if self._file and pair:
            left = f"{_line(pair, first, tally)}\n".encode()
            with writing(self._file.name, "The games saved before are safe, and will not be played again."):
                while left:
                    left = left[self._file.write(left) :]


def _line(pair: str, first: int, tally: Tally) -> str:
    return json.dumps({"pair": pair, "first": first, "tally": tally.to_dict()}, separators=(",", ":"))


def _check_header(path: Path, line: str, settings: dict[str, Any]) -> None:
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise BadInput(f"{path} is not a tournament's journal, and is left as it is. Give another --out.")
    if header.get("version") != VERSION:
        raise BadInput(
            f"{path} is not in version {VERSION} of the format. Upgrade chicken-envs, or give another --out."
        )
    if different := [name for name, value in settings.items() if header.get(name) != value]:
        raise BadInput(
            f"{path.parent} holds a tournament with other settings ({', '.join(different)}). "
            "Repeat its command to resume it, give another --out, or add --fresh to replace it."
        )


def read_journal(path: Path, settings: dict[str, Any]) -> dict[Key, Tally]:
    """The chunks in a journal, which must have these settings. A line that cannot be read is left out."""
    lines = [line for line in read_text(path, LARGEST).split("\n") if line.strip()] if path.exists() else []
    if lines:
        _check_header(path, lines[0], settings)
    saved = {}
    for line in lines[1:]:
        with suppress(KeyError, TypeError, ValueError, OverflowError, RecursionError):
            entry = json.loads(line)
            tally = Tally.from_dict(entry["tally"], 2)
            saved[str(entry["pair"]), int(entry["first"]), tally.groups] = tally
    return saved


@contextmanager
def open_journal(folder: Path | None, settings: dict[str, Any], fresh: bool = False) -> Iterator[Journal]:
    """The journal in `folder`, which one tournament at a time may hold. Without a folder, nothing is saved."""
    if folder is None:
        yield Journal()
        return
    path, lock = folder / NAME, FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise BadInput(f"Another tournament is running in {folder}. Wait for it, or give another --out.") from None
    except OSError as error:
        raise BadInput(f"Cannot use {folder} as a folder: {error.strerror}. Give another --out.") from None
    started = False
    try:
        saved = read_journal(path, {} if fresh else settings)
        saved = {} if fresh else saved
        header = json.dumps({"format": FORMAT, "version": VERSION, **settings})
        with writing(path):
            write_whole(path, "\n".join([header, *(_line(*key[:2], tally) for key, tally in saved.items()), ""]))
        with open(path, "ab", buffering=0) as file:
            started = True
            yield Journal(file, saved)
            os.fsync(file.fileno())
    except KeyboardInterrupt as stop:
        if started:
            stop.add_note(f"Finished games are saved in {folder}.")
        raise
    finally:
        lock.release()
