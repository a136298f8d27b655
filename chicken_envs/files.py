"""Reading text as people really save it, and writing files whole or not at all."""

import codecs
import os
import re
import shutil
import tomllib
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from chicken_envs.errors import BadInput, quoted
from chicken_envs.stored_work import AnyPath, check_replaceable, work_in
from chicken_envs.typed_numbers import POINTED_THOUSANDS

SETTINGS_LIMIT = 1 << 20

# tomllib takes time and memory by the square of a dotted key's depth.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def encoding_of(head: bytes) -> str:
    """The encoding of a text file that starts with `head`."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if head[:1] == b"\0" else "utf-8-sig"


def open_to_read(path: AnyPath) -> BinaryIO:
    try:
        return open(os.fspath(path), "rb")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        raise BadInput(f"{quoted(path)} is not a file's path.") from None


def decode(data: bytes, encoding: str) -> str:
    """Text in `encoding`, or failing that in the code page that Windows editors use."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252" if encoding.startswith("utf-8") else encoding, errors="replace")


def read_text(path: AnyPath, limit: int = SETTINGS_LIMIT) -> str:
    """A small text file, whatever its encoding and line ends."""
    with open_to_read(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit:,} bytes.")
    return decode(data, encoding_of(data)).replace("\r\n", "\n").replace("\r", "\n")


def tidy_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _float_unless_ambiguous(text: str) -> float | str:
    """Leaves 10.000 as it was typed, so that `read_whole` can refuse it."""
    return text if POINTED_THOUSANDS.fullmatch(text) else float(text)


def read_toml(path: AnyPath) -> dict[str, Any]:
    """A TOML file, with its top-level keys in lower case and with underscores for hyphens."""
    text = read_text(path).replace("\xa0", " ")  # as pasted from a web page
    if _DEEP_KEY.search(text):
        raise BadInput(f"{path} has a key of more than 32 dotted parts.")
    try:
        table = tomllib.loads(text, parse_float=_float_unless_ambiguous)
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


@contextmanager
def atomic_write(path: AnyPath, kind: str | None = None) -> Iterator[BinaryIO]:
    """A file that replaces `path` once it is complete and on the disk. Makes missing folders.

    Stored work is replaced only by its own kind. That is `kind`, or else what the new content is.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # such as a pipe, which must not be replaced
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
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: AnyPath, content: str | bytes) -> None:
    with atomic_write(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
