"""Training one run in this process, with a progress bar, until it is over or is told to stop."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from chicken_agents.core.progress import progress_bar
from chicken_agents.training.curve import draw_curve
from chicken_agents.training.folder import Run, locked
from chicken_agents.training.history import History
from chicken_agents.training.outputs import publish, tidy
from chicken_agents.training.trainer import Trainer

DRAW_EVERY = 60.0  # seconds


@contextmanager
def polite_stop() -> Iterator[threading.Event]:
    """Ctrl-C or SIGTERM sets the event. A second one interrupts at once."""
    asked = threading.Event()

    def ask(*_: object) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, ask) for number in signals}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def win_rates_note(history: History) -> str:
    scores = history.checkpoints[-1].scores if history.checkpoints else {}
    return " ".join(f"{name} {score.win_rate:.0%}" for name, score in scores.items())


def train(run: Run, show_progress: bool = False) -> History:
    """Starts or resumes a run whose folder has been created. The history has `final` scores unless it was stopped."""
    with locked(run.path):
        trainer, drawn_at = Trainer(run), time.monotonic()
        history = trainer.history
        tidy(run, history)
        with polite_stop() as stop, progress_bar("Training", 1, show_progress) as update:
            update(history.done(run.settings), win_rates_note(history))
            for has_saved in trainer.lessons():
                update(history.done(run.settings), win_rates_note(history))
                if stop.is_set():
                    trainer.save()
                    break
                if has_saved:
                    publish(run, history)
                    if time.monotonic() - drawn_at > DRAW_EVERY:
                        draw_curve(run, [history])
                        drawn_at = time.monotonic()
            publish(run, history)
            draw_curve(run, [history])
        return history
