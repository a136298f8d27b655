"""The report as a page, and its sittings as a sheet."""

from dataclasses import astuple, fields

from markupsafe import Markup

from chicken_agents.apps.study.report import chart, formatting
from chicken_agents.apps.study.report.sittings import Sitting
from chicken_agents.apps.study.report.summary import Report, Setting
from chicken_agents.core.reports import page
from chicken_agents.core.reports.sheets import csv_bytes

_STYLE = Markup("<style>h2 { font-size: 1.35rem; padding-top: 1.2rem; border-top: 3px solid #dde1e5 }</style>")


def report_sheet(report: Report) -> bytes:
    return csv_bytes([field.name for field in fields(Sitting)], map(astuple, report.sittings))


def report_page(report: Report) -> str:
    sections = map(_section, report.settings)
    method = page.section("How to read this", page.bullets(formatting.METHOD))
    return page.page("People against agents", _STYLE, chart.STYLE, formatting.scope(report), *sections, method)


def _section(setting: Setting) -> Markup:
    parts = [chart.chart(setting)] if any(one.finished for one in setting.opponents) else []
    parts += [page.note(formatting.OUT_OF_RANGE)] * formatting.passes_bounds(setting)
    for grid in formatting.grids(setting):
        parts.append(page.section(grid.heading, page.table(grid.header, grid.rows, "", grid.text), level=3))
    return page.section(formatting.title(setting), formatting.remarks(setting), *parts)
