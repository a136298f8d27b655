"""The one rule for replacing a file: nothing that a user cannot make again is lost, unless they asked for just that.

Games, databases, weights, runs and journals are stored work. Only a file of the same kind may take the place of one,
and `files.atomic_write` holds every write to that. Reports, plots and caches can be made again.
"""

import os
import re
from collections.abc import Iterable

from chicken_envs.errors import BadInput

AnyPath = str | os.PathLike[str]

RECORDS = "recorded games"
_SIGNATURES = {
    "a database": re.compile(rb"SQLite format 3\0|\x37\x7f\x06[\x82\x83]"),  # or SQLite's write-ahead log
    "weights": re.compile(rb'.{4}\0{4}\{"', re.DOTALL),  # safetensors
    "a saved model, or another zip archive": re.compile(rb"PK\x03\x04"),
}
_FORMATS = {
    b"chicken-record": RECORDS,
    b"chicken-tournament-journal": "a tournament's journal",
    b"chicken-run": "a run's settings",
}
_FORMAT = re.compile(rb'"format"\s*:\s*"([\w-]*)"')
_HEAD = 1 << 20  # bytes; a typed record may name its format after its moves


def work_in(path: AnyPath) -> str | None:
    """The kind of stored work in a file, by its content. None for any other file, or no file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        head = file.read(_HEAD)
    for kind, signature in _SIGNATURES.items():
        if signature.match(head):
            return kind
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe\xc2\xa0 \t\r\n").lower()  # its ASCII, in any encoding
    named = _FORMAT.search(text) if text.startswith((b"{", b"[")) else None
    return _FORMATS.get(named[1]) if named else None


def check_replaceable(path: AnyPath, kind: str | None = None) -> None:
    """Raises BadInput if `path` holds stored work, other than of `kind`."""
    if (held := work_in(path)) not in (None, kind):
        raise BadInput(f"{path} holds {held}, which would be lost, so it is left as it is. Name another file.")


def check_outputs(*outputs: AnyPath | None, records: AnyPath | None = None, sources: Iterable[AnyPath] = ()) -> None:
    """Refuses a command's output files before its work begins. None stands for a flag that was not given.

    Args:
        outputs: Files for reports.
        records: A file for `export_records`, which itself checks that no game is lost.
        sources: Files that the command reads, such as a study's, which no report may replace.
    """
    paths, read = [path for path in (*outputs, records) if path], [path for path in sources if os.path.exists(path)]
    for place, path in enumerate(paths):
        if os.path.isdir(path):
            raise BadInput(f"{path} is a folder. Name a file.")
        if os.path.realpath(path) in map(os.path.realpath, paths[:place]):
            raise BadInput(f"{path} is named for two outputs. They must be different files.")
        check_replaceable(path, RECORDS if path is records else None)
        if path is not records and os.path.exists(path) and any(os.path.samefile(path, source) for source in read):
            raise BadInput(f"{path} is read by this command, so it is left as it is. Name another file.")
