"""Finished reviews, kept in the data folder so that each game is judged once."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from chicken_agents.apps.coach.review import review_game
from chicken_envs import Record, __version__
from chicken_envs.files import write_whole

VERSION = 1


class ReviewCache:
    """A cache: a review that is missing, damaged or of another version is made again."""

    def __init__(self, folder: Path, effort: int | None = None) -> None:
        self.folder, self.effort = folder / "reviews", effort

    def _path(self, record: Record) -> Path:
        game = replace(record, notes={}, seed=None, number=0).to_json()
        key = f"{__version__} {self.effort} {game}"  # a later release may have a better judge
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def find(self, record: Record) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            kept = json.loads(self._path(record).read_bytes())
            return kept["review"] if kept["version"] == VERSION else None
        return None

    def review(self, record: Record, threads: int | None = None) -> dict[str, Any]:
        if not (review := self.find(record)):
            review = review_game(record, effort=self.effort, threads=threads).to_dict()
            with suppress(OSError):  # a folder that cannot be written to still gets its review
                write_whole(self._path(record), json.dumps({"version": VERSION, "review": review}))
        return review
