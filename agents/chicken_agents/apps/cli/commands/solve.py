"""evaluate.py solve"""

import argparse
from pathlib import Path

from rich.console import Console

from chicken_agents.apps.cli.common import add_game, add_json, print_json, spec_from
from chicken_agents.apps.cli.judging import scores
from chicken_agents.core.reports.console import new_console, rules_text
from chicken_agents.core.reports.plots import save
from chicken_agents.core.reports.text import printable
from chicken_agents.games.dice.advice import dice_position
from chicken_agents.games.dice.chart_views import TITLES, chart_picture, chart_table, legend, spans_table
from chicken_agents.games.dice.charts import Cell, chart, moves_of
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.solver import check_solvable
from chicken_envs import BadInput
from chicken_envs.errors import require

Charts = dict[str, list[list[Cell]]]  # by move


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    rows = "list every amount to bank or steal at these scores; repeatable"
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
    hands = "Dice are those that would be thrown next" + "; +C is with the chicken die" * bool(
        spec.rules["chicken_faces"]
    )
    console.print(f"{hands}.")
    (_print_spans if arguments.scores else _print_charts)(console, charts)
    console.line()
    for name, path in (("Table", solved.path), ("Picture", arguments.plot)):
        if path:
            console.print(f"{name}: {printable(path)}", style="dim", soft_wrap=True)


def _print_charts(console: Console, charts: Charts) -> None:
    for move, rows in charts.items():
        console.print(f"\n{TITLES[move]}", style="bold")
        console.out(chart_table(rows))
    console.print("", *legend([cell for rows in charts.values() for row in rows for cell in row]), sep="\n")


def _print_spans(console: Console, charts: Charts) -> None:
    for place, (first, *_) in enumerate(charts["bank"]):
        console.print(f"\nYou have {first.own}, and your rival has {first.rival}", style="bold")
        console.out(spans_table({move: rows[place] for move, rows in charts.items()}))
