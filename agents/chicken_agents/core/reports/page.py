"""One HTML file that needs nothing else: no script, no font, no request.

Every `str` is escaped. Only `Html`, which the functions here return, goes in as it is.
"""

import base64
import html
from collections.abc import Iterable, Sequence
from typing import Any

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2429; background: #fff; max-width: 62rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.2 } h2 { font-size: 1.2rem; margin: 2.2rem 0 .5rem }
.scroll { overflow-x: auto; margin: .8rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #dde1e5; text-align: right; white-space: nowrap }
thead th { border-bottom: 2px solid #9aa3ab } .text { text-align: left; white-space: normal }
caption, figcaption, .note { color: #59626b; font-size: .9rem; text-align: left } caption { caption-side: bottom }
figure { margin: 1rem 0 } img { max-width: 100%; height: auto }
pre { background: #f3f5f6; padding: .7rem; white-space: pre-wrap; font-size: .85rem }
"""


class Html(str):
    """Markup that is already safe."""


def escape(*parts: object) -> Html:
    """The parts joined, with all but `Html` escaped."""
    return Html("".join(part if isinstance(part, Html) else html.escape(str(part)) for part in parts))


def paragraph(*parts: object) -> Html:
    return Html(f"<p>{escape(*parts)}</p>\n")


def note(*parts: object) -> Html:
    """A paragraph in small print."""
    return Html(f'<p class="note">{escape(*parts)}</p>\n')


def code(text: str) -> Html:
    return Html(f"<pre>{escape(text)}</pre>\n")


def bullets(items: Iterable[object]) -> Html:
    return Html(f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items)}</ul>\n")


def table(header: Sequence[object], rows: Iterable[Sequence[object]], caption: str = "", text: int = 1) -> Html:
    """The first `text` columns are set to the left, and the rest, as numbers, to the right. None is an empty cell."""

    def line(tag: str, cells: Sequence[object]) -> str:
        opening = (f'<{tag} class="text">' if place < text else f"<{tag}>" for place in range(len(cells)))
        shown = (escape("" if cell is None else cell) for cell in cells)
        return f"<tr>{''.join(f'{start}{cell}</{tag}>' for start, cell in zip(opening, shown, strict=True))}</tr>\n"

    title = f"<caption>{escape(caption)}</caption>" if caption else ""
    head, body = line("th", header), "".join(line("td", row) for row in rows)
    return Html(f'<div class="scroll"><table>{title}<thead>{head}</thead><tbody>{body}</tbody></table></div>\n')


def plot(figure: Any, description: str) -> Html:
    """A matplotlib figure, or SVG or PNG bytes, embedded with `description` as its caption and its alt text."""
    if not isinstance(figure, bytes):
        from chicken_agents.core.reports.plots import to_svg

        figure = to_svg(figure)
    source = f"data:image/{'png' if figure[1:4] == b'PNG' else 'svg+xml'};base64,{base64.b64encode(figure).decode()}"
    words = escape(description)
    return Html(f'<figure><img src="{source}" alt="{words}"><figcaption>{words}</figcaption></figure>\n')


def _blocks(parts: Iterable[object]) -> str:
    return "".join(part if isinstance(part, Html) else paragraph(part) for part in parts)


def section(heading: str, *parts: object) -> Html:
    """A heading and its parts. Plain text becomes a paragraph."""
    return Html(f"<section><h2>{escape(heading)}</h2>\n{_blocks(parts)}</section>\n")


def page(title: str, *sections: object) -> str:
    """The whole document, to be saved as UTF-8."""
    document = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><main><h1>{escape(title)}</h1>\n{_blocks(sections)}</main></body></html>\n"
    )
    return document.encode(errors="replace").decode()  # a file's name can hold what UTF-8 cannot
