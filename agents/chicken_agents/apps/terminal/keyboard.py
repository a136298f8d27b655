"""Reading what a person types, and holding off Ctrl-C while a game changes."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def ask(prompt: str) -> str:
    """A line, tidied and in lower case. Raises EOFError once the input has ended."""
    if sys.stdin is None:
        raise EOFError
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` its arrow keys)
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        line = "?"
    if not sys.stdin.isatty():
        print()
    return " ".join(line.lstrip("\ufeff").lower().split())


@contextmanager
def _handling_stops(handler: Any) -> Iterator[None]:
    stops = _STOPS if threading.current_thread() is threading.main_thread() else []
    before = {stop: signal.signal(stop, handler) for stop in stops}
    try:
        yield
    finally:
        for stop, earlier in before.items():
            signal.signal(stop, earlier)


class Stopper:
    """While `watching`, a closed window or a `kill` counts as Ctrl-C, and only the first of them is heeded."""

    def __init__(self) -> None:
        self._held = self._asked = False

    def _on_signal(self, *_: object) -> None:
        first, self._asked = not self._asked, True
        if first and not self._held:
            raise KeyboardInterrupt

    @contextmanager
    def watching(self) -> Iterator[None]:
        with _handling_stops(self._on_signal):
            yield

    @contextmanager
    def held_off(self) -> Iterator[None]:
        """A stop waits until the end of this block."""
        self._held, asked_before = True, self._asked
        try:
            yield
        finally:
            self._held = False
        if self._asked and not asked_before:
            raise KeyboardInterrupt
