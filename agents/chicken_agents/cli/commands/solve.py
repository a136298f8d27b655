"""evaluate.py solve"""

import argparse
from pathlib import Path

from chicken_agents.advice.dice import dice_position
from chicken_agents.cli.common import add_game, add_json, print_json, spec_from
from chicken_agents.dice.charts import LEGEND, TITLES, chart, chart_picture, chart_table, moves_of
from chicken_agents.dice.solution import solution
from chicken_agents.dice.solver import check_solvable
from chicken_agents.grading.display import new_console, printable, rules_text
from chicken_agents.grading.flags import scores
from chicken_agents.reports.plots import save
from chicken_envs import BadInput
from chicken_envs.errors import require


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    rows = "chart these scores rather than a spread of them; repeatable"
    parser.add_argument("--scores", type=scores, action="append", default=[], metavar="MINE,THEIRS", help=rows)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the charts, as .png or .svg")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    spec = spec_from(arguments)
    check_solvable(spec)
    for pair in arguments.scores:
        if dice_position(spec, pair).state["last_turns"]:
            raise BadInput("The charts stop short of the last turn, where you roll until you lead. Try advise.")
    if arguments.plot:
        require("reports", "matplotlib")
        if arguments.plot.suffix.lower() not in (".png", ".svg"):
            raise BadInput(f"--plot needs a name that ends in .png or .svg, not {arguments.plot}.")
    solved = solution(spec, show_progress=True)
    charts = {move: chart(solved, move, arguments.scores) for move in moves_of(spec)}
    if arguments.plot:
        save(chart_picture(solved, rules_text(spec)), arguments.plot)
    if arguments.json:
        facts = {"first_player_wins": solved.first_player_wins, "rules": spec.rules, "cap": solved.cap}
        cells = {move: [cell._asdict() for row in rows for cell in row] for move, rows in charts.items()}
        return print_json(facts | {"table": solved.path and str(solved.path)} | cells)
    console = new_console()
    console.print(f"{rules_text(spec)}, played perfectly", style="bold")
    console.print(f"The first player wins {solved.first_player_wins:.4%} of games.")
    for move, rows in charts.items():
        console.print(f"\n{TITLES[move]}", style="bold")
        table = chart_table(rows)
        table.width = console.measure(table, options=console.options.update_width(1000)).maximum  # never cut a number
        console.print(table, crop=False)
    console.print(f"\nColumns are the dice that would be thrown; +C is with the chicken die.\n{LEGEND}")
    for name, path in (("Table", solved.path), ("Picture", arguments.plot)):
        if path:
            console.print(f"{name}: {printable(str(path))}", style="dim", soft_wrap=True)
