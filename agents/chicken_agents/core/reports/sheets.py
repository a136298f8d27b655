"""CSV that a spreadsheet opens as it was meant: text stays text, and never runs as a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Number

from chicken_envs.files import AnyPath, write_whole


def safe_cell(value: object) -> object:
    """Numbers as they are, None as an empty cell, and an apostrophe before text that could start a formula."""
    if value is None or isinstance(value, Number):
        return value
    text = str(value).replace("\0", "")
    start = unicodedata.normalize("NFKC", text).lstrip()[:1]  # the full-width signs start formulas too
    return f"'{text}" if start in ("=", "+", "-", "@") or text[:1] in ("\t", "\r", "\n") else text


def to_csv(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """All text is quoted, so that it also stays in one cell where the list separator is a semicolon."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(safe_cell, header))
    writer.writerows(map(safe_cell, row) for row in rows)
    return text.getvalue()


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    """Text beyond ASCII brings the byte order mark that Excel needs for it."""
    text = to_csv(header, rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def write_csv(path: AnyPath, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Replaces a file, whole or not at all."""
    write_whole(path, csv_bytes(header, rows))
