"""Tables for a terminal, as plain text."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len


def printable(text: object) -> str:
    """With line ends and terminal escapes made visible."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


def table(header: Sequence[object], rows: Iterable[Sequence[object]], text: int = 1) -> str:
    """The first `text` columns are set to the left, and the rest, as numbers, to the right."""
    lines = [[printable("" if cell is None else cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(place: int, cell: str) -> str:
        space = " " * (widths[place] - cell_len(cell))
        return cell + space if place < text else space + cell

    return "\n".join("  ".join(padded(place, cell) for place, cell in enumerate(line)).rstrip() for line in lines)
