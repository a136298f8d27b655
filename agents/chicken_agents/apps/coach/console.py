"""A review in the terminal, and its replay."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from chicken_agents.apps.coach import formatting as words
from chicken_agents.apps.coach.review import Review
from chicken_agents.apps.names import person_in
from chicken_agents.apps.terminal.board import SEAT_STYLES, board
from chicken_agents.apps.terminal.keyboard import ask
from chicken_agents.core.reports.console import GRADE_STYLES, how_sure, rules_text
from chicken_agents.core.reports.text import table
from chicken_envs import Table

HEIGHT = 8  # lines of a graph
_MARGIN = len("100% ")
_MARKS = {"inaccuracy": "i", "mistake": "m", "blunder": "B"}


def graph(review: Review, seat: int, width: int, ascii_only: bool = False) -> Text:
    """A seat's chance to win as bars, with its graded moves marked under them."""
    blocks, count = "    ..###" if ascii_only else " ▁▂▃▄▅▆▇█", len(review.moves)
    width = max(min(width - _MARGIN - 1, 100), 10)
    moves, chances = zip(*review.curve(seat), strict=True)
    latest = np.searchsorted(moves, np.linspace(0, count, width), side="right") - 1  # no slope through unknown moves
    levels = np.array(chances)[latest] * HEIGHT * 8
    labels, text = {HEIGHT - 1: "100%", HEIGHT // 2 - 1: "50%", 0: "0%"}, Text()
    for row in reversed(range(HEIGHT)):
        text.append(f"{labels.get(row, ''):>4} ", "dim")
        text.append("".join(blocks[int(np.clip(round(level) - 8 * row, 0, 8))] for level in levels), SEAT_STYLES[seat])
        text.append("\n")
    graded = sorted((move for move in review.moves if move.seat == seat and move.grade), key=lambda move: move.loss)
    marks = {round(move.number / count * (width - 1)): move.grade or "" for move in graded}
    if marks:
        text.append(" " * _MARGIN)
        for column in range(width):
            text.append(*((_MARKS[marks[column]], GRADE_STYLES[marks[column]]) if column in marks else (" ",)))
        text.append("\n")
    key = "   i inaccuracy, m mistake, B blunder" * bool(marks and width > 60)
    return text.append(" " * _MARGIN + f"start{key}".ljust(width - len(f"move {count}")) + f"move {count}", "dim")


def _graphed_seats(review: Review) -> Sequence[int]:
    people = [seat for seat, player in enumerate(review.players) if person_in(player) is not None]
    return (people or [0])[:1] if review.exact else people or range(len(review.players))


def print_review(console: Console, review: Review) -> None:
    """Prints the graphs, each seat's luck and skill, and the costliest moves."""
    console.print(f"{rules_text(review.record.spec)}: {', '.join(words.names_in(review))}", style="bold")
    console.print(how_sure(review.exact))
    for seat in _graphed_seats(review):
        console.print(f"\nChance to win for {words.names_in(review)[seat]}", style="bold")
        console.print(graph(review, seat, console.width, console.options.ascii_only), no_wrap=True)
    console.print("\nLuck and skill", style="bold")
    console.out(table(words.SEAT_COLUMNS, words.seat_rows(review), text=2))
    console.print(words.SEAT_NOTE, style="dim")
    console.print("\nCostliest moves", style="bold")
    for move in words.costliest(review):
        console.print(f"Move {move.number}, {words.verdict(review, move)}", style=GRADE_STYLES.get(move.grade or ""))
        console.print(Padding.indent(Text(move.position, "dim"), 2))
    if not words.costliest(review):
        console.print(words.no_slips(review))


def replay(console: Console, review: Review) -> None:
    """Shows the table before each move, as its mover saw it, until someone quits or steps past the end."""
    tables, last, made = [each.copy() for each in Table.replay(review.record)], len(review.moves), 0
    with suppress(EOFError):
        while made <= last:
            position = tables[made]
            console.line()
            view = position.view(position.to_move or 0, reveal=position.over)
            console.print(board(view, words.names_in(review), ascii_only=console.options.ascii_only))
            console.print(words.chances_at(review, made))
            if made < last:
                move = review.moves[made]
                line = f"Move {move.number} of {last}, {words.verdict(review, move)}"
                console.print(line, style=GRADE_STYLES.get(move.grade or "", "bold"))
            made = _step(console, review, made)


def _step(console: Console, review: Review, made: int) -> int:
    last = len(review.moves)
    ways = dict.fromkeys(("", "n", "next"), made + 1) | dict.fromkeys(("b", "back"), max(made - 1, 0))
    ways |= dict.fromkeys(("q", "quit"), last + 1) | {str(number + 1): number for number in range(last)}
    ways["m"] = next((move.number - 1 for move in review.moves[made + 1 :] if move.grade), last)
    while (typed := ask("Enter: next, b: back, m: next graded move, a move's number, q: quit> ")) not in ways:
        console.print(f"That is none of them. Moves run from 1 to {last}.", style="red")
    return ways[typed]
