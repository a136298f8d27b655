"""The progress bar of long jobs. It goes to stderr, so that stdout holds only results."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

LINE_EVERY = 15.0  # seconds, where stderr is a file


@contextmanager
def progress_bar(title: str, total: float, show: bool = True) -> Iterator[Callable[..., None]]:
    """Yields `update(done, note="")`. Outside a terminal it prints a plain line now and then."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    left, note_column = TimeRemainingColumn(), TextColumn("left  {task.fields[note]}", markup=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(16), TaskProgressColumn(), left, note_column
    hidden = not (show and console.is_terminal)
    bar = Progress(
        *columns, console=console, transient=True, disable=hidden, refresh_per_second=4, redirect_stdout=False
    )
    task, last_line = bar.add_task(title, total=total, note=""), time.monotonic()

    def update(done: float, note: str = "") -> None:
        nonlocal last_line
        bar.update(task, completed=done, note=note)
        if show and hidden and time.monotonic() - last_line > LINE_EVERY:
            last_line, state = time.monotonic(), bar.tasks[0]
            console.print(
                f"{title} {state.percentage:.0f}%, {left.render(state)} left  {note}".rstrip(), soft_wrap=True
            )

    if hidden:
        yield update
    else:
        with bar:
            yield update
