"""The report's chart. Its places are shares of the width and its text is the page's, so it reads on any screen."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from chicken_agents.apps.study.report import formatting
from chicken_agents.apps.study.report.figures import Figure
from chicken_agents.apps.study.report.summary import Setting
from chicken_agents.core.reports import page
from chicken_agents.core.reports.plots import COLOURS

STYLE = Markup("""<style>
.panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr)); gap: 1rem 3rem }
.panels > div { display: flex; flex-direction: column; justify-content: space-between }
.panels p { margin: .3rem 0 0; font-size: .9rem; overflow-wrap: anywhere } .panels p span { white-space: nowrap }
.panels svg { display: block; width: calc(100% - 2.6rem); margin: 0 1.3rem; overflow: visible }
</style>""")
_MEASURES = {"win_rate": "People's win rate", "adjusted": "Without luck"}
_CAPTION = "By opponent. Each dot is a person. The black mark is their mean, and the bar its 95% interval."
_ROW = 40  # pixels


def chart(setting: Setting) -> Markup:
    measures = list(_MEASURES)[: 2 if setting.judge else 1]
    panels = page.joined(_panel(setting, measure, colour) for measure, colour in zip(measures, COLOURS, strict=False))
    return Markup('<figure><div class="panels">{}</div><figcaption>{}</figcaption></figure>').format(panels, _CAPTION)


def _panel(setting: Setting, measure: str, colour: str) -> Markup:
    means: dict[str, Figure] = {one.name: mean for one in setting.opponents if (mean := getattr(one, measure))}
    dots = {name: [own.value for one in setting.meetings[name] if (own := getattr(one, measure))] for name in means}
    ticks = _ticks([value for name, mean in means.items() for value in (*dots[name], *(mean.interval or ()))])
    rows = (
        Markup("<p><b>{}</b> <span>{}</span></p>{}").format(
            name, formatting.cell(mean), _row(mean, dots[name], ticks, colour)
        )
        for name, mean in means.items()
    )
    labels = "".join(f'<text x="{_place(tick, ticks)}" y="16">{tick:.0%}</text>' for tick in ticks)
    axis = Markup(f'<svg height="22" font-size="13" text-anchor="middle" aria-hidden="true">{labels}</svg>')
    return Markup("<div><b>{}</b>{}{}</div>").format(_MEASURES[measure], page.joined(rows), axis)


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that take in 0, 1 and every value."""
    low, high, step = round(min([0.0, *values]), 6), round(max([1.0, *values]), 6), 0.25
    while math.ceil(high / step) - math.floor(low / step) > 5:
        step *= 2
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _place(value: float, ticks: Sequence[float]) -> str:
    return f"{(value - ticks[0]) / (ticks[-1] - ticks[0]):.2%}"


def _row(mean: Figure, dots: Sequence[float], ticks: Sequence[float], colour: str) -> Markup:
    def upright(value: float, reach: int, stroke: str, width: int = 1) -> str:
        x, top, bottom = _place(value, ticks), _ROW // 2 - reach, _ROW // 2 + reach
        return f'<line x1="{x}" x2="{x}" y1="{top}" y2="{bottom}" stroke="{stroke}" stroke-width="{width}"/>'

    marks = [upright(tick, _ROW // 2, "#9aa3ab" if tick in (0, 1) else "#dde1e5") for tick in ticks]
    low, high = (_place(end, ticks) for end in mean.interval or (mean.value, mean.value))
    marks += [f'<line x1="{low}" x2="{high}" y1="50%" y2="50%" stroke="#1f2429" stroke-width="2"/>']
    marks += [upright(mean.value, 10, "#1f2429", 4)]
    for place, value in enumerate(dots, 1):  # each at its own height, so that equal results all show
        height = place / (len(dots) + 1)
        marks.append(f'<circle cx="{_place(value, ticks)}" cy="{height:.1%}" r="4" fill="{colour}" opacity=".65"/>')
    return Markup(f'<svg height="{_ROW}" aria-hidden="true">{"".join(marks)}</svg>')
