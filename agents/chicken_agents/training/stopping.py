"""Stopping a run where it can be saved: by a signal, or by the user's callback."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from chicken_agents.training.run import Run

Callback = Callable[[Run], object]


class Saved(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run, which has been saved."""


@dataclass
class Stop:
    callback: Callback | None
    is_asked: bool = False
    is_signalled: bool = False

    def at_checkpoint(self, run: Run) -> None:
        answer = self.callback(run) if self.callback else None
        self.is_asked |= answer is False or answer is np.False_


@contextmanager
def polite_stop(callback: Callback | None) -> Iterator[Stop]:
    """Ctrl-C or SIGTERM asks for a stop, and raises Saved once the block is over. A second one interrupts at once."""
    stop = Stop(callback)

    def ask(*_: object) -> None:
        if stop.is_signalled:
            raise KeyboardInterrupt
        stop.is_asked = stop.is_signalled = True

    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, ask) for number in signals}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stop.is_signalled:
        raise Saved
