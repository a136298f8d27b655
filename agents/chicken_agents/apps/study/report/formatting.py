"""The report's tables and sentences, which the terminal and the page share."""

from typing import NamedTuple

from chicken_agents.apps.study.report.figures import Figure, Results
from chicken_agents.apps.study.report.summary import Report, Setting
from chicken_agents.core.reports import text
from chicken_envs.drawing.words import counted

OUT_OF_RANGE = (
    "A result without luck can pass 0 or 100%, because good luck hands back chances that can be given away again. "
    "Such results are kept as they are, since cutting them off would bias the mean."
)
METHOD = (
    "Rates are the people's, over finished games; a shared win counts as its share. Brackets are 95% intervals.",
    "By opponent, each person counts once however many games they played, and the interval is over people. People "
    "who shared a table count as one. By person, the interval is over that person's games.",
    "Without luck, a result is the chance at the start, less what the person gave away, plus what rivals gave them. "
    "Loss per move is the chance to win given away at each unforced move, in abandoned games too.",
    OUT_OF_RANGE,
    "People with a result are those who finished a game against that opponent, out of all who began one.",
    "An abandoned game is one that was not finished when this report was made.",
)


class Grid(NamedTuple):
    heading: str
    header: tuple[str, ...]
    rows: list[tuple[object, ...]]
    text: int = 1  # columns of words, before those of numbers


def cell(figure: Figure | None, style: str = ".1%") -> str:
    if figure is None:
        return ""
    bounds = figure.interval and " to ".join(format(end, style).removesuffix("%") for end in figure.interval)
    return format(figure.value, style) + (f" ({bounds})" if bounds else "")


def _main(results: Results) -> tuple[object, ...]:
    counts = results.games, results.abandoned, results.hinted
    return *counts, cell(results.win_rate), cell(results.adjusted), cell(results.loss_per_move, ".2%")


def grids(setting: Setting) -> list[Grid]:
    columns = "games", "abandoned", "hinted", "win rate", "without luck", "loss per move"
    doubtful = [
        (one.name, one.no_winner, cell(one.win_rate), cell(one.abandoned_as_losses), cell(one.without_hints))
        for one in setting.opponents
        if one.finished < one.games or one.hinted
    ]
    gaps = [
        (gap.against, gap.than, gap.win_rate.units, cell(gap.win_rate, "+.1%"), cell(gap.adjusted, "+.1%"))
        for gap in setting.gaps
    ]
    by_opponent = [(one.name, f"{one.people_with_result} of {one.people}", *_main(one)) for one in setting.opponents]
    found = (
        Grid("By opponent", ("against", "people with a result", *columns), by_opponent),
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


def passes_bounds(setting: Setting) -> bool:
    """Whether anyone's result without luck is under 0 or over 100%."""
    everyone = (one.adjusted for people in setting.meetings.values() for one in people)
    return any(not 0 <= figure.value <= 1 for figure in everyone if figure)


def title(setting: Setting) -> str:
    return f"{setting.study}: {setting.rules}" if setting.study else setting.rules


def remarks(setting: Setting) -> str:
    joined = setting.joined
    turnout = f"{counted(joined, 'person', 'people')} joined, and {setting.completed} finished." if joined else ""
    values = setting.judge and f"Luck and loss are {'exact' if setting.exact else 'estimates'}, from {setting.judge}."
    unnamed = f"{counted(setting.unnamed, 'seat')} had no name, and each counts as a different person."
    return " ".join(filter(None, (turnout, unnamed * (setting.unnamed > 1), values or "No move was judged.")))


def scope(report: Report) -> str:
    left_out = f" Left out: {counted(report.without_people, 'game')} between agents alone."
    return f"{counted(report.games, 'game')} with people." + left_out * bool(report.without_people)


def report_text(report: Report) -> str:
    blocks = [scope(report)]
    for setting in report.settings:
        blocks.append(f"{text.printable(title(setting))}\n{remarks(setting)}")
        blocks += [f"{grid.heading}\n{text.table(grid.header, grid.rows, grid.text)}" for grid in grids(setting)]
        blocks += [OUT_OF_RANGE] * passes_bounds(setting)
    return "\n\n".join([*blocks, METHOD[0]])
