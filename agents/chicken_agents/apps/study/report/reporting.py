"""`report_games`: from a data folder to a report and its files."""

from pathlib import Path

from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.study.report.files import report_page, report_sheet
from chicken_agents.apps.study.report.sources import find_games
from chicken_agents.apps.study.report.summary import Report, make_report
from chicken_envs.files import AnyPath, write_whole
from chicken_envs.saves import export_records
from chicken_envs.stored_work import check_outputs


def report_games(
    data: AnyPath = "chicken-data",
    *,
    html: AnyPath | None = None,
    csv: AnyPath | None = None,
    records: AnyPath | None = None,
    coach: bool = True,
    effort: int | None = None,
    threads: int | None = None,
    show_progress: bool = False,
) -> Report:
    """People's results against agents, with intervals, as `evaluate.py report` gives them.

    It can be called while a server is using the folder.

    Args:
        data: The data folder of `serve` and `play`, or a record file.
        html: A file to write the report to, as a page.
        csv: A file for the sheet, which has one row for each person in each game.
        records: A file to export the games to.
        coach: Whether to judge the moves. Without that there are no figures for luck and loss.
        effort: The futures sampled for each estimate.
        threads: For judging. By default, one for each core.
        show_progress: Whether to show a progress bar.

    Returns:
        The figures and rows. `to_dict` gives them as JSON, and `str` as the command's text.

    Raises:
        BadInput: If there is no game with a person in it, or if an output would replace games that it lacks.

    Example:
        >>> import tempfile
        >>> from chicken_envs import Table, game_spec, write_records
        >>> unplayed = Table(game_spec("dice"), 0).record(["human:Ann", "novice"])
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_records(f"{folder}/games.jsonl", [unplayed])
        ...     report = report_games(folder, coach=False)
        >>> [(person.name, person.abandoned) for person in report.settings[0].people]
        [('Ann', 1)]
    """
    found = find_games(data := Path(data).expanduser())
    check_outputs(html, csv, records=records, sources=found.files)
    if records:
        export_records(records, found.records)
    reviews = ReviewCache(data if data.is_dir() else data.parent, effort) if coach else None
    report = make_report(found, reviews, threads, show_progress)
    if html:
        write_whole(html, report_page(report))
    if csv:
        write_whole(csv, report_sheet(report))
    return report
