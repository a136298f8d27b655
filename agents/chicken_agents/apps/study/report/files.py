"""The report as a page, and its sittings as a sheet."""

from dataclasses import astuple, fields
from typing import Any

import numpy as np

from chicken_agents.apps.study.report import formatting as words
from chicken_agents.apps.study.report.sittings import Sitting
from chicken_agents.apps.study.report.summary import Report, Setting
from chicken_agents.core.reports import page
from chicken_agents.core.reports.plots import COLOURS, new_figure, plain
from chicken_agents.core.reports.sheets import write_csv
from chicken_envs.files import AnyPath, write_whole

_PLOTTED = {"win_rate": "People's win rate", "adjusted": "Without luck"}
_STYLE = page.Html("""<style>
body { max-width: 70rem } table { font-size: .9rem } h3 { font-size: 1rem; margin: 1.6rem 0 0 }
h2 { font-size: 1.35rem; padding-top: 1.2rem; border-top: 3px solid #dde1e5 }
</style>""")


def write_sheet(path: AnyPath, report: Report) -> None:
    write_csv(path, [field.name for field in fields(Sitting)], map(astuple, report.sittings))


def write_page(path: AnyPath, report: Report) -> None:
    sections = [_section(setting) for setting in report.settings]
    method = page.section("How to read this", page.bullets(words.METHOD))
    write_whole(path, page.page("People against agents", _STYLE, words.scope(report), *sections, method))


def _section(setting: Setting) -> page.Html:
    tables = [
        page.escape(
            page.Html("<h3>"), grid.heading, page.Html("</h3>"), page.table(grid.header, grid.rows, "", grid.text)
        )
        for grid in words.grids(setting)
    ]
    caption = "By opponent: the mean over people with its 95% interval, and a faint dot for each person."
    plots = [page.plot(_plot(setting), caption)] if any(one.finished for one in setting.opponents) else []
    return page.section(words.title(setting), words.remarks(setting), *plots, *tables)


def _plot(setting: Setting) -> Any:
    measures, names = list(_PLOTTED)[: 2 if setting.judge else 1], [one.name for one in setting.opponents]
    figure, (row,) = new_figure(1, len(measures), (9, 1.1 + 0.5 * len(names)), sharey=True, squeeze=False)
    for axes, measure, colour in zip(row, measures, COLOURS, strict=False):
        for place, results in enumerate(setting.opponents):
            if mean := getattr(results, measure):
                own = [
                    100 * one.value for person in setting.meetings[results.name] if (one := getattr(person, measure))
                ]
                scatter = np.linspace(-0.25, 0.25, len(own) + 2)[1:-1]
                axes.plot(own, place + scatter, "o", color=colour, alpha=0.25, markersize=4)
                axes.hlines(place, *(100 * np.array(mean.interval)), color=colour, linewidth=2.5)
                axes.plot(100 * mean.value, place, "D", color=colour, markersize=7)
        axes.set(xlim=(-3, 103), xlabel=f"{_PLOTTED[measure]} (%)", ylim=(len(names) - 0.5, -0.5))
        axes.set_yticks(range(len(names)), map(plain, names))
    return figure
