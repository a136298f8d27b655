"""A grade in the terminal."""

from functools import partial

from rich.console import Console

from chicken_agents.core.reports.console import cost, how_judged, rules_text
from chicken_agents.core.reports.text import printable, table
from chicken_agents.evaluation.grading.totals import Figure, Grade
from chicken_agents.games import support


def _figure(figure: Figure, digits: int) -> str:
    ends = " to ".join(f"{100 * end:.{digits}f}" for end in figure.interval or ())
    return f"{figure.mean:.{digits}%}" + (f" ({ends})" if ends else "")


def print_grade(console: Console, grade: Grade) -> None:
    """Prints the win rates, the losses by kind of choice, and the costliest positions."""
    rival = f" against {printable(grade.against)}" if grade.against else ""
    games = f"{grade.games:,} game{'s' * (grade.games != 1)}"
    console.print(f"{printable(grade.name)} at {rules_text(grade.spec)}: {games}{rival}", style="bold")
    console.print(f"{how_judged(grade.exact, grade.judge)} Brackets hold 95% intervals.\n")
    if grade.against_perfect_play:
        console.print(f"Win rate against perfect play: {_figure(grade.against_perfect_play, 2)}", style="bold")
    if grade.wins:
        saved = f"; counting needs {grade.games_saved:,.1f} times the games" if grade.games_saved else ""
        console.print(f"Games won: {_figure(grade.wins, 1)}{saved}\n")
    digits = 2 if grade.exact else 1
    rows = [
        (part.kind, f"{part.moves:,}", _figure(part.loss_per_game, digits), _figure(part.loss_per_move, digits + 1))
        for part in (*grade.parts, grade.total)
    ]
    console.print("Chance to win given away", style="bold")
    console.out(table(("unforced moves", "count", "per game", "per move"), rows))
    counts = ", ".join(f"{name} {count:,}" for name, count in grade.grades.items())
    console.print(f"\nMoves graded{'' if grade.exact else ', where the loss is clear of the noise'}: {counts}")
    if grade.costliest:
        console.print("\nCostliest positions (the mover's score is first)", style="bold")
        spoken = partial(support(grade.spec).presenter().spoken, grade.spec)
        slips = [
            (cost(slip.loss, slip.error), spoken(slip.move), spoken(slip.better), slip.position)
            for slip in grade.costliest
        ]
        console.out(table(("cost", "played", "better", "position"), slips, text=(1, 2, 3)))
