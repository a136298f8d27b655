"""evaluate.py report"""

import argparse
import os
import warnings
from pathlib import Path

from chicken_agents.apps.cli.common import add_json, print_json
from chicken_agents.apps.cli.judging import add_judge
from chicken_agents.apps.study.report.reporting import report_games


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
    html, sheet = arguments.html, arguments.csv
    folder = arguments.data if arguments.data.is_dir() else arguments.data.parent
    if os.access(folder, os.W_OK):
        html, sheet = html or folder / "report.html", sheet or folder / "report.csv"
    report = report_games(
        arguments.data,
        html=html,
        csv=sheet,
        records=arguments.records,
        coach=not arguments.no_coach,
        effort=arguments.effort,
        threads=arguments.threads,
        show_progress=True,
    )
    if not html and not sheet:
        warnings.warn(f"{folder} is read-only. For the page and the sheet, give --html and --csv.", stacklevel=1)
    if arguments.json:
        print_json(report.to_dict())
    else:
        written = ", ".join(str(path) for path in (html, sheet, arguments.records) if path)
        print(f"{report}\nWrote {written}" if written else report)
