"""The report's tables and sentences, which the terminal and the page share."""

from typing import NamedTuple

from chicken_agents.apps.study.report.figures import Figure, Results
from chicken_agents.apps.study.report.summary import Report, Setting
from chicken_agents.core.reports import text
from chicken_envs.drawing.words import counted

METHOD = (
    "Rates are the people's, over finished games; a shared win counts as its share. Brackets are 95% intervals.",
    "By opponent, each person counts once however many games they played, and the interval is over people. People "
    "who shared a table count as one. By person, the interval is over that person's games.",
    "Without luck, a result is the chance at the start, less what the person gave away, plus what rivals gave them. "
    "Loss per move is the chance to win given away at each unforced move, in abandoned games too.",
    "An abandoned game is one that was not finished when this report was made.",
)


class Grid(NamedTuple):
    heading: str
    header: tuple[str, ...]
    rows: list[tuple[object, ...]]
    text: int = 1  # columns of words, before those of numbers


def _cell(figure: Figure | None, style: str = ".1%") -> str:
    if figure is None:
        return ""
    bounds = figure.interval and " to ".join(format(end, style).removesuffix("%") for end in figure.interval)
    return format(figure.value, style) + (f" ({bounds})" if bounds else "")


def _main(results: Results) -> tuple[object, ...]:
    counts = results.games, results.abandoned, results.hinted
    return *counts, _cell(results.win_rate), _cell(results.adjusted), _cell(results.loss_per_move, ".2%")


def grids(setting: Setting) -> list[Grid]:
    columns = "games", "abandoned", "hinted", "win rate", "without luck", "loss per move"
    doubtful = [
        (one.name, one.no_winner, _cell(one.win_rate), _cell(one.abandoned_as_losses), _cell(one.without_hints))
        for one in setting.opponents
        if one.finished < one.games or one.hinted
    ]
    gaps = [
        (gap.against, gap.than, gap.win_rate.units, _cell(gap.win_rate, "+.1%"), _cell(gap.adjusted, "+.1%"))
        for gap in setting.gaps
    ]
    by_opponent = [(one.name, one.people, *_main(one)) for one in setting.opponents]
    found = (
        Grid("By opponent", ("against", "people", *columns), by_opponent),
        Grid(
            "Abandoned and hinted games",
            ("against", "no winner", "win rate", "if abandoned games are losses", "without hinted games"),
            [*doubtful],
        ),
        Grid(
            "The same people against two opponents: the first rate less the second",
            ("first", "second", "people", *columns[3:5]),
            [*gaps],
            2,
        ),
        Grid("By person", ("person", *columns), [(one.name, *_main(one)) for one in setting.people]),
    )
    return [grid for grid in found if grid.rows]


def title(setting: Setting) -> str:
    return f"{setting.study}: {setting.rules}" if setting.study else setting.rules


def remarks(setting: Setting) -> str:
    joined = setting.joined
    turnout = f"{counted(joined, 'person', 'people')} joined, and {setting.completed} finished." if joined else ""
    values = setting.judge and f"Luck and loss are {'exact' if setting.exact else 'estimates'}, from {setting.judge}."
    return " ".join(filter(None, (turnout, values or "No move was judged.")))


def scope(report: Report) -> str:
    left_out = f" Left out: {counted(report.without_people, 'game')} between agents alone."
    return f"{counted(report.games, 'game')} with people." + left_out * bool(report.without_people)


def report_text(report: Report) -> str:
    blocks = [scope(report)]
    for setting in report.settings:
        blocks.append(f"{text.printable(title(setting))}\n{remarks(setting)}")
        blocks += [f"{grid.heading}\n{text.table(grid.header, grid.rows, grid.text)}" for grid in grids(setting)]
    return "\n\n".join([*blocks, METHOD[0]])
