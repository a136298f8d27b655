"""Files of records: JSON Lines, one game a line."""

import io
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from chicken_envs.errors import BadInput
from chicken_envs.files import AnyPath, atomic_write, decode, encoding_of, open_to_read
from chicken_envs.records import Record
from chicken_envs.stored_work import RECORDS
from chicken_envs.table import Table

LONGEST_LINE = 32 << 20
_OPENING = '{"format"'
_HALF_A_WORD = re.compile(r"[\w.+\\-]*")  # such as fals, or the start of a number or an escape


def _lines(path: AnyPath) -> Iterator[tuple[int, str]]:
    """A file's lines that are not blank, with their numbers."""
    with open_to_read(path) as file:
        reader = io.BufferedReader(file)  # type: ignore[type-var]
        encoding = encoding_of(reader.peek(4)[:4])
        narrow = encoding == "utf-8-sig"  # read as bytes, so that each line can fall back to a Windows code page
        text = io.TextIOWrapper(reader, "latin-1" if narrow else encoding, errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise BadInput(f"{path} line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
            if tidy := (decode(line.encode("latin-1"), encoding) if narrow else line).strip(" \t\n\0\x1a\ufeff\xa0"):
                yield number, tidy


def _is_cut_off(line: str) -> bool:
    """Whether a line is a record's start with nothing wrong but its missing end. A typing slip is not that."""
    if not (line.startswith(_OPENING) or _OPENING.startswith(line)):
        return False
    try:
        json.JSONDecoder().raw_decode(line)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated string") or bool(_HALF_A_WORD.fullmatch(line, error.pos))
    except (ValueError, RecursionError):
        pass
    return False


def _spread_games(path: AnyPath) -> list[Any]:
    """The games of a file that is one JSON object or list over any number of lines, as when typed by hand."""
    lines, size = [], 0
    for _, line in _lines(path):
        if (size := size + len(line)) > LONGEST_LINE:
            return []
        lines.append(line)
    try:
        whole = json.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return []
    return whole if isinstance(whole, list) else [whole] * (len(lines) > 1)


def _checked(record: Record, check: bool) -> Record:
    if check:
        Table.from_record(record)
    return record


def _read_spread(path: AnyPath, games: list[Any], check: bool) -> Iterator[Record]:
    for number, game in enumerate(games, 1):
        try:
            yield _checked(Record.from_dict(game), check)
        except BadInput as error:
            raise type(error)(f"{path} game {number}: {error}") from None


def read_records(path: AnyPath, check: bool = True) -> Iterator[Record]:
    """The games in a file, each replayed and checked unless `check` is false. A cut-off last line is only a warning."""
    lines = _lines(path)
    for place, (number, line) in enumerate(lines):
        try:
            record = _checked(Record.from_json(line), check)
        except BadInput as error:
            if not place and os.path.isfile(path) and (games := _spread_games(path)):
                yield from _read_spread(path, games, check)
                return
            if _is_cut_off(line) and next(lines, None) is None:
                warnings.warn(f"{path} line {number} is cut off, so that game is left out.", stacklevel=2)
                return
            raise type(error)(f"{path} line {number}: {error}") from None
        yield record


@contextmanager
def _writing(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from None


def write_records(path: AnyPath, records: Iterable[Record]) -> None:
    """Replaces a file with these games, whole or not at all."""
    with _writing(path), atomic_write(path, RECORDS) as file:
        for record in records:
            file.write(f"{record.to_json()}\n".encode())


class RecordWriter:
    """Adds games to the end of a record file. Refuses a file that does not start with a record."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        with _writing(path):
            if self.path.is_file() and self.path.stat().st_size:
                self._prepare()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = open(self.path, "ab")  # noqa: SIM115

    def _prepare(self) -> None:
        """Leaves the file as UTF-8 that ends with a whole line."""
        first, last, count, last_number = "", "", 0, 0
        for number, last in _lines(self.path):
            first, count, last_number = first or last, count + 1, number
        is_cut_off = bool(last) and _is_cut_off(last)
        if count > is_cut_off:
            try:
                Record.from_json(first)
            except BadInput as error:
                raise BadInput(f"{self.path} is left as it is, since games cannot be added to it: {error}") from None
        with open(self.path, "rb") as file:
            encoding = encoding_of(file.read(4))
            file.seek(-1, os.SEEK_END)
            ends_line = file.read(1) == b"\n"
        if is_cut_off or not ends_line or encoding != "utf-8-sig":
            whole = (line for number, line in _lines(self.path) if not (is_cut_off and number == last_number))
            with atomic_write(self.path, RECORDS) as file:
                file.writelines(f"{line}\n".encode() for line in whole)

    def write(self, record: Record | str) -> None:
        """Adds a game, given as a record or as its `to_json()`."""
        self._file.write(f"{record if isinstance(record, str) else record.to_json()}\n".encode())
        self._file.flush()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
