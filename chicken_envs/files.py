"""Reading text as people really save it, and writing files whole or not at all."""

import json
import math
import os
import re
import shutil
import time
import tomllib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import charset_normalizer

from chicken_envs.errors import BadInput, CannotWrite, quoted
from chicken_envs.stored_work import AnyPath, check_replaceable, work_in
from chicken_envs.typed_numbers import parse_float

SETTINGS_LIMIT = 1 << 20

# tomllib takes time and memory by the square of a dotted key's depth.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
# The first candidate that can decode the text is wanted. Judged by its language, a short text is often misread.
_FIRST_THAT_FITS: dict[str, Any] = {"steps": 1, "chunk_size": 1, "threshold": math.inf, "preemptive_behaviour": False}
_REPLACE_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds


def open_to_read(path: AnyPath) -> BinaryIO:
    """A file, open for its bytes. Raises `BadInput` if it cannot be read."""
    try:
        return open(os.fspath(path), "rb")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        raise BadInput(f"{quoted(path)} is not a file's path.") from None


def wide_encoding(data: bytes) -> str | None:
    """The UTF-16 or UTF-32 that a file's first bytes show. None for the encodings in which ASCII is one byte."""
    encoding = json.detect_encoding(data[:4])
    return None if encoding.startswith("utf-8") else encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text in `encoding`. By default that is UTF-8, or else the code page that Windows editors use."""
    if encoding is None:
        match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "cp1252"], **_FIRST_THAT_FITS).best()
        encoding = match.encoding if match else "cp1252"
    return data.decode(encoding, errors="replace").removeprefix("\ufeff")


def read_text(path: AnyPath, limit: int = SETTINGS_LIMIT) -> str:
    """A small text file, whatever its encoding and line ends."""
    with open_to_read(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes.")
    return decode(data, wide_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")


def tidy_key(key: str) -> str:
    """A typed key as the code spells it: `Max-Turns` is `max_turns`."""
    return key.strip().lower().replace("-", "_")


def read_toml(path: AnyPath) -> dict[str, Any]:
    """A TOML file, with its top-level keys in lower case and with underscores for hyphens."""
    text = read_text(path).replace("\xa0", " ")  # as pasted from a web page
    if _DEEP_KEY.search(text):
        raise BadInput(f"{path} has a key of more than 32 dotted parts.")
    try:
        table = tomllib.loads(text, parse_float=parse_float)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error)[-60:])
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
        raise BadInput(
            f"{path} is not valid TOML: {str(error)[-200:]}, in {quoted(line.strip())}. "
            'Lines look like count = 3, switch = true or word = "text".'
        ) from None
    tidy = {tidy_key(key): value for key, value in table.items()}
    if len(tidy) < len(table):
        raise BadInput(f"{path} gives one key twice, in different spellings.")
    return tidy


def is_stream(path: AnyPath) -> bool:
    """Whether a path is a pipe or a device, which can be written to but must not be replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


@contextmanager
def writing(path: AnyPath, safe: str = "The file is as it was.") -> Iterator[None]:
    """Turns the system's error into one that names the file, and says what is `safe`."""
    try:
        yield
    except (BrokenPipeError, CannotWrite):
        raise
    except OSError as error:
        refusal = CannotWrite(f"Cannot write {path}: {error.strerror}. {safe}")
        refusal.errno = error.errno
        raise refusal from None


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program has either file open, as a reader or a virus scanner does for a moment."""
    for pause in _REPLACE_PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    os.replace(draft, path)


@contextmanager
def atomic_write(path: AnyPath, kind: str | None = None) -> Iterator[BinaryIO]:
    """A file that replaces `path` once it is complete and on the disk. Makes missing folders.

    Stored work is replaced only by its own kind. That is `kind`, or else what the new content is.
    """
    if is_stream(path):
        with open(path, "wb") as file:
            yield file
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        with open(draft, "wb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        check_replaceable(path, kind or work_in(draft))
        _replace(draft, path)
    except OSError as error:
        if error.strerror and error.filename in (None, str(draft)):  # the user knows nothing of the draft
            error.filename = str(path)
            del error.filename2
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: AnyPath, content: str | bytes) -> None:
    """Writes a file by `atomic_write`. Text is written as UTF-8."""
    with atomic_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
