"""One HTML file that needs nothing else: no script, no font, no request.

Every `str` is escaped. Only MarkupSafe's `Markup`, which the functions here return, goes in as it is.
"""

import base64
import re
from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_MOST_NARROW_COLUMNS = 3  # that fit a phone
_LEAST_PIXELS_PER_INCH = 80  # at which a plot's 10-point labels are 11 pixels high
_STYLE = Markup("""
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2429; background: #fff; max-width: 68rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.7rem; line-height: 1.2 } h2 { font-size: 1.2rem; margin: 2.2rem 0 .5rem }
h3 { font-size: 1rem; margin: 1.6rem 0 0 } .scroll { overflow-x: auto; margin: .8rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: .94rem }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #dde1e5; text-align: right }
td > span { white-space: nowrap } thead th { border-bottom: 2px solid #9aa3ab; vertical-align: bottom }
.text { text-align: left }
td.text:where(:not(.long)) { white-space: nowrap } .long { overflow-wrap: anywhere; min-width: 8rem }
caption, figcaption, .note { color: #59626b; font-size: .9rem; text-align: left } caption { caption-side: bottom }
figure { margin: 1rem 0 } img { max-width: 100%; height: auto }
pre { background: #f3f5f6; padding: .7rem; white-space: pre-wrap; font-size: .85rem }
@media screen and (max-width: 36rem) { .scroll + figcaption::after { content: " Scroll sideways for the rest." } }
@media screen and (max-width: 54rem) {
  .wide { display: flex; flex-direction: column } .wide caption { order: 1; padding-top: .4rem }
  .wide thead, .wide td:empty { display: none } .wide tbody { display: block }
  .wide tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(8rem, 1fr)); gap: .3rem .8rem;
             padding: .6rem 0; border-top: 1px solid #9aa3ab }
  .wide td { padding: 0; border: 0; text-align: left; line-height: 1.3; overflow-wrap: anywhere }
  .wide td.text { white-space: normal }
  .wide td::before { content: attr(data-label); display: block; color: #59626b; font-size: .8rem; font-weight: 400 }
  .wide td.text:first-child, .wide td.long { grid-column: 1 / -1 } .wide td.text:first-child { font-weight: 600 }
}
""")


def joined(parts: Iterable[object]) -> Markup:
    return Markup().join(parts)  # type: ignore[arg-type]


def paragraph(*parts: object) -> Markup:
    return Markup("<p>{}</p>\n").format(joined(parts))


def note(*parts: object) -> Markup:
    """A paragraph in small print."""
    return Markup('<p class="note">{}</p>\n').format(joined(parts))


def code(text: str) -> Markup:
    return Markup("<pre>{}</pre>\n").format(text)


def bullets(items: Iterable[object]) -> Markup:
    return Markup("<ul>{}</ul>\n").format(joined(map(Markup("<li>{}</li>").format, items)))


def scrolling(content: Markup) -> Markup:
    """A box that scrolls sideways, by keyboard too, where its content is wider than the screen."""
    return Markup('<div class="scroll" tabindex="0">{}</div>\n').format(content)


def _cell(tag: str, value: object, label: object, is_text: bool) -> Markup:
    shown = "" if value is None else value if isinstance(value, str) else str(value)
    is_words = not isinstance(shown, Markup) and (is_text or tag == "th")
    is_long = is_words and (len(shown) > 30 or any(len(word) > 14 for word in shown.split()))
    if shown and tag == "td" and not is_text:  # a line may break before an interval, and never within one
        shown = Markup(" ").join(map(Markup("<span>{}</span>").format, re.split(r"\s+(?=[(\[±])", shown)))
    classes = " ".join(["text"] * is_text + ["long"] * is_long)
    tag = tag if shown else "td"  # an empty header would be read out as a blank
    return Markup('<{0} class="{1}" data-label="{2}">{3}</{0}>').format(tag, classes, label, shown)


def table(
    header: Sequence[object], rows: Iterable[Sequence[object]], caption: str = "", text: int = 1, cards: bool = True
) -> Markup:
    """The first `text` columns are set to the left, and the rest, as numbers, to the right. None is an empty cell.

    With `cards`, each row of a wide table becomes a card on a small screen. Without, the table scrolls sideways.
    """

    def line(tag: str, values: Sequence[object]) -> Markup:
        cells = (_cell(tag, *pair, place < text) for place, pair in enumerate(zip(values, header, strict=True)))
        return Markup("<tr>{}</tr>\n").format(joined(cells))

    return scrolling(
        Markup('<table class="{}">{}<thead>{}</thead><tbody>{}</tbody></table>').format(
            "wide" * (cards and len(header) > _MOST_NARROW_COLUMNS),
            caption and Markup("<caption>{}</caption>").format(caption),
            line("th", header),
            joined(line("td", row) for row in rows),
        )
    )


def plot(figure: Any, description: str) -> Markup:
    """A matplotlib figure, or SVG or PNG bytes, embedded with `description` as its caption and its alt text."""
    least_width = 0
    if not isinstance(figure, bytes):
        from chicken_agents.core.reports.plots import to_svg

        least_width, figure = round(_LEAST_PIXELS_PER_INCH * figure.get_figwidth()), to_svg(figure)
    source = f"data:image/{'png' if figure[1:4] == b'PNG' else 'svg+xml'};base64,{base64.b64encode(figure).decode()}"
    image = Markup('<img src="{}" alt="{}" style="min-width:{}px">').format(source, description, least_width)
    return Markup("<figure>{}<figcaption>{}</figcaption></figure>\n").format(scrolling(image), description)


def _blocks(parts: Iterable[object]) -> Markup:
    return joined(part if isinstance(part, Markup) else paragraph(part) for part in parts)


def section(heading: str, *parts: object, level: int = 2) -> Markup:
    """A heading and its parts. Plain text becomes a paragraph."""
    return Markup("<section><h{0}>{1}</h{0}>\n{2}</section>\n").format(level, heading, _blocks(parts))


def page(title: str, *sections: object) -> str:
    """The whole document, to be saved as UTF-8."""
    document = Markup(
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        "<title>{0}</title><style>{1}</style></head>\n<body><main><h1>{0}</h1>\n{2}</main></body></html>\n"
    ).format(title, _STYLE, _blocks(sections))
    return document.encode(errors="replace").decode()  # a file's name can hold what UTF-8 cannot
