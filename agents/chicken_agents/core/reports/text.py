"""Tables for a terminal, as plain text."""

from collections.abc import Collection, Iterable, Sequence

from rich.cells import cell_len


def printable(text: object) -> str:
    """With line ends and terminal escapes made visible."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in str(text))


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], text: int | Collection[int] = 1, gap: int = 2
) -> str:
    """Columns of words are set to the left, and numbers to the right. `text` counts the former, or lists their places.

    Rich's tables fold or cut cells to fit the window. This one never does, so print it with `print` or `Console.out`.
    """
    words = range(text) if isinstance(text, int) else text
    lines = [[printable("" if cell is None else cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(place: int, cell: str) -> str:
        space = " " * (widths[place] - cell_len(cell))
        return cell + space if place in words else space + cell

    return "\n".join((" " * gap).join(padded(*cell) for cell in enumerate(line)).rstrip() for line in lines)
