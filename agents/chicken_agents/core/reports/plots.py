"""The house style for plots. It uses no pyplot, so it opens no window and leaves a user's own settings alone."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chicken_envs.errors import require
from chicken_envs.files import AnyPath, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any kind of colour vision can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
INK, GRID = "#1f2429", "#e3e6e9"


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (7.5, 4.0), **subplots: Any
) -> tuple["Figure", Any]:
    """A figure of `size` inches and its axes, as `pyplot.subplots` would return them."""
    require("reports", "matplotlib")
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained", facecolor="white")
    grid = figure.subplots(rows, columns, **subplots)
    for axes in figure.axes:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color("#9aa3ab")
        axes.tick_params(color="#9aa3ab", labelcolor=INK)
        axes.grid(color=GRID, linewidth=0.8)
        axes.set_axisbelow(True)
    return figure, grid


def plain(text: str, longest: int = 40) -> str:
    """A user's text as a label: never read as mathematics, and cut from the front, since paths differ at the end."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return (text if len(text) <= longest else f"…{text[1 - longest :]}").replace("$", r"\$")


def _render(figure: "Figure", kind: str, **settings: Any) -> bytes:
    import matplotlib

    data = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "chicken"}), warnings.catch_warnings():  # the salt makes ids repeat
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(data, format=kind, **settings)
    return data.getvalue()


def to_svg(figure: "Figure") -> bytes:
    return _render(figure, "svg", metadata={"Date": None})


def to_png(figure: "Figure", dpi: int = 130) -> bytes:
    return _render(figure, "png", dpi=dpi)


def save(figure: "Figure", path: AnyPath) -> None:
    """Writes SVG if the name ends so, and otherwise PNG, whole or not at all."""
    write_whole(path, to_svg(figure) if Path(path).suffix.lower() == ".svg" else to_png(figure))
