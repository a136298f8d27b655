"""Files of records: JSON Lines, one game a line."""

import io
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Self

from chicken_envs.errors import BadInput, quoted
from chicken_envs.files import AnyPath, atomic_write, decode, is_stream, open_to_read, wide_encoding, writing
from chicken_envs.records import Record
from chicken_envs.stored_work import RECORDS
from chicken_envs.table import Table
from chicken_envs.typed_numbers import parse_float

LONGEST_LINE = 32 << 20
_BLANKS = " \t\r\n\0\x1a\ufeff\xa0"
_SAFE = "The games written to it before are safe."
_OPENING = '{"format"'
_HALF_A_WORD = re.compile(r"[\w.+\\-]*")  # such as fals, or the start of a number or an escape


def _lines(path: AnyPath, file: BinaryIO) -> Iterator[tuple[int, str]]:
    """An open file's lines that are not blank, from its start, with their numbers."""
    if file.seekable():
        os.lseek(file.fileno(), 0, os.SEEK_SET)
    with open(file.fileno(), "rb", closefd=False) as reader:
        wide = wide_encoding(reader.peek(4))
        # Other text is decoded line by line, since UTF-8 may have been added to a file in a Windows code page.
        text = io.TextIOWrapper(reader, wide or "latin-1", errors="replace")
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise BadInput(f"{path} line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
            if tidy := (line if wide or line.isascii() else decode(line.encode("latin-1"))).strip(_BLANKS):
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


def _spread_games(path: AnyPath, file: BinaryIO) -> list[Any]:
    """The games of a file that is one JSON object or list over any number of lines, as when typed by hand."""
    numbers, lines, size = [], [], 0
    for number, line in _lines(path, file):
        if (size := size + len(line)) > LONGEST_LINE:
            return []
        numbers.append(number)
        lines.append(line)
    try:
        whole = json.loads("\n".join(lines), parse_float=parse_float)
    except json.JSONDecodeError as error:
        slip = lines[error.lineno - 1]
        if error.lineno == 1 or error.msg == "Extra data" or (slip.startswith(_OPENING) and lines[0][0] != "["):
            return []  # it has one game a line after all, and the fault is in the first
        place = f"{path} line {numbers[error.lineno - 1]}"
        raise BadInput(f"{place} is not valid JSON: {error.msg}, in {quoted(slip)}.") from None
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
    """Yields the games in a file, one for each line.

    A last line that was cut off, as by a crash, gives a warning and is left out.

    Args:
        path: A record file.
        check: Whether to replay each game, and so check its moves and its result.

    Raises:
        BadInput: With the line's number, once the games before it have been yielded.

    Examples:
        >>> import tempfile
        >>> from chicken_envs import Table, game_spec
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_records(f"{folder}/games.jsonl", [Table(game_spec("dice")).record(["Ann", "Ben"])])
        ...     [record.players for record in read_records(f"{folder}/games.jsonl")]
        [('Ann', 'Ben')]
    """
    with open_to_read(path) as file:
        yield from records_in(path, file, check)


def records_in(path: AnyPath, file: BinaryIO, check: bool) -> Iterator[Record]:
    """As `read_records`, from a file that is open already."""
    lines = _lines(path, file)
    for place, (number, line) in enumerate(lines):
        try:
            record = _checked(Record.from_json(line), check)
        except BadInput as error:
            is_cut_off = _is_cut_off(line) and next(lines, None) is None
            if not place and file.seekable() and (games := _spread_games(path, file)):
                yield from _read_spread(path, games, check)
            elif is_cut_off:
                warnings.warn(f"{path} line {number} is cut off, so that game is left out.", stacklevel=3)
            else:
                raise type(error)(f"{path} line {number}: {error}") from None
            return
        yield record


def _encoded(record: Record | str) -> bytes:
    return f"{record if isinstance(record, str) else record.to_json()}\n".encode()


def write_records(path: AnyPath, records: Iterable[Record]) -> None:
    """Replaces a file with these games, whole or not at all. To add games to a file, use `RecordWriter`.

    Raises:
        BadInput: If the file cannot be written, or holds other stored work, such as a database or weights.
    """
    with writing(path), atomic_write(path, RECORDS) as file:
        file.writelines(map(_encoded, records))


@contextmanager
def _locked(path: AnyPath) -> Iterator[BinaryIO]:
    """The file, open to read and append, once no other writer has it. A killed writer's lock ends with it."""
    from filelock import lock_descriptor, unlock_descriptor  # slow to import, and most programs write no records

    while True:
        with open(path, "a+b", buffering=0) as file:
            with suppress(OSError):  # some network file systems have no locks, and a lone writer needs none
                lock_descriptor(file.fileno(), poll_interval=0.001)
            try:
                if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):  # else it was replaced during the wait
                    yield file
                    return
            finally:
                with suppress(OSError, ValueError):
                    unlock_descriptor(file.fileno())


@contextmanager
def rewriting(path: AnyPath) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """A record file and the draft that will replace it. No game can be added to it in between."""
    with writing(path), _locked(path) as old, atomic_write(path, RECORDS) as new:
        yield old, new
        if os.name == "nt":  # which replaces no open file
            old.close()


def _last_line(file: BinaryIO) -> tuple[int, bytes]:
    """Where the last line that is not blank starts, and the bytes from there to the file's end."""
    size, reach = file.seek(0, os.SEEK_END), 1 << 14
    while True:
        start = file.seek(max(size - reach, 0))
        tail = file.read()
        filled = tail.rstrip(b" \t\r\n\0\x1a")
        if (begins := max(filled.rfind(b"\n"), filled.rfind(b"\r")) + 1) or not start:
            return start + begins, tail[begins:]
        reach *= 4


class RecordWriter:
    """Adds games to the end of a record file, which it makes if there is none.

    Each game is in the file when `write` returns. Any number of writers, in any processes, may share one file. If one
    is killed in mid-line, only that game is lost.

    Args:
        path: The file. Missing folders are made.

    Attributes:
        path: The file.

    Raises:
        BadInput: If the file cannot be written, or does not start with a record. It is left as it is.

    Examples:
        >>> import tempfile
        >>> from chicken_envs import Table, game_spec
        >>> with tempfile.TemporaryDirectory() as folder, RecordWriter(f"{folder}/games.jsonl") as writer:
        ...     writer.write(Table(game_spec("dice")).record())
        ...     len(list(read_records(writer.path)))
        1
    """

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        self._absolute = self.path.absolute()
        with writing(path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._stream = open(path, "ab") if is_stream(path) else None  # noqa: SIM115
            if self._stream is None:
                with _locked(path) as file:
                    self._check_start(file)

    def _check_start(self, file: BinaryIO) -> None:
        first = [line for _, line in islice(_lines(self.path, file), 2)]
        if first and not (len(first) == 1 and _is_cut_off(first[0])):
            try:
                Record.from_json(first[0])
            except BadInput as error:
                raise BadInput(f"{self.path} is left as it is, since games cannot be added to it: {error}") from None

    def write(self, record: Record | str) -> None:
        """Adds a game, given as a record or as its `to_json()`."""
        self.write_all([record])

    def write_all(self, records: Iterable[Record | str]) -> None:
        """Adds several games at once, which is quicker. On a full disk none of them is added."""
        lines = b"".join(map(_encoded, records))
        with writing(self.path, _SAFE):
            if self._stream:
                self._stream.write(lines)
                self._stream.flush()
            elif not self._append(lines):
                self._convert(lines)

    def _append(self, lines: bytes) -> bool:
        """Returns False, and adds nothing, if the file is in UTF-16 or UTF-32."""
        with _locked(self._absolute) as file:
            file.seek(0)
            if wide_encoding(file.read(4)):
                return False
            start, last = _last_line(file)
            if self._drops(decode(last, "utf-8").strip(_BLANKS)):
                file.truncate(start)
            elif last and not last.endswith(b"\n"):
                lines = b"\n" + lines
            end, left = file.seek(0, os.SEEK_END), memoryview(lines)
            try:
                while left:
                    left = left[file.write(left) :]
            except OSError:
                file.truncate(end)
                raise
        return True

    def _convert(self, lines: bytes) -> None:
        """Writes the file again in UTF-8, with `lines` added."""
        with rewriting(self._absolute) as (old, new):
            kept = [line for _, line in _lines(self.path, old)]
            new.writelines(map(_encoded, kept[:-1] if kept and self._drops(kept[-1]) else kept))
            new.write(lines)

    def _drops(self, last_line: str) -> bool:
        if is_cut_off := bool(last_line) and _is_cut_off(last_line):
            warnings.warn(f"The last line of {self.path} was cut off, so it has been removed.", stacklevel=5)
        return is_cut_off

    def close(self) -> None:
        """Ends the writing. A `with` block does this by itself."""
        if self._stream:
            with writing(self.path, _SAFE):
                self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
