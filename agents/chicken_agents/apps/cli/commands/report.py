"""evaluate.py report"""

import argparse
from pathlib import Path

from chicken_agents.apps.cli.common import add_json, print_json
from chicken_agents.apps.cli.judging import add_judge
from chicken_agents.apps.coach.review_cache import ReviewCache
from chicken_agents.apps.study.report.files import write_page, write_sheet
from chicken_agents.apps.study.report.formatting import report_text
from chicken_agents.apps.study.report.sources import find_games
from chicken_agents.apps.study.report.summary import make_report
from chicken_envs import BadInput, write_records
from chicken_envs.errors import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DIR", help="the --data folder of serve and play, or a record file")
    add("--html", type=Path, metavar="FILE", help="default: DIR/report.html")
    add("--csv", type=Path, metavar="FILE", help="one row for each person in each game; default: DIR/report.csv")
    add("--records", type=Path, metavar="FILE", help="also export the games as records")
    add("--no-coach", action="store_true", help="judge no moves: quick, but without luck and loss")
    add_judge(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    require("reports", "matplotlib")
    found = find_games(arguments.data)
    folder = arguments.data if arguments.data.is_dir() else arguments.data.parent
    html, sheet = arguments.html or folder / "report.html", arguments.csv or folder / "report.csv"
    outputs = [path for path in (html, sheet, arguments.records) if path]
    _check_outputs(outputs, found.files)
    shelf = None if arguments.no_coach else ReviewCache(folder, arguments.effort)
    report = make_report(found, shelf, arguments.threads, show_progress=True)
    write_page(html, report)
    write_sheet(sheet, report)
    if arguments.records:
        write_records(arguments.records, found.records)
    if arguments.json:
        print_json(report.to_dict())
    else:
        print(f"{report_text(report)}\nWrote {', '.join(map(str, outputs))}")


def _check_outputs(outputs: list[Path], sources: list[Path]) -> None:
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise BadInput("--html, --csv and --records must be different files.")
    for path in outputs:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name a file.")
        if path.exists() and any(map(path.samefile, sources)):
            raise BadInput(f"{path} holds games that this report reads, so it is left as it is. Name another file.")
