"""Where the scripts and the installed commands start: what may be done only in a process of our own.

Nothing slow is imported at the top, since Ctrl-C shows a traceback until `_launch` is running.
"""

import importlib
import os
import signal
import sys
from contextlib import suppress

MISTAKE, INTERRUPTED = 2, 130


def train() -> int:
    return _launch("chicken_agents.apps.cli.train")


def evaluate() -> int:
    return _launch("chicken_agents.apps.cli.evaluate")


def _launch(module: str) -> int:
    # An import can swallow a KeyboardInterrupt, or turn it into another error. There is nothing to save yet.
    usual = signal.signal(signal.SIGINT, _stop_at_once)
    try:
        main = importlib.import_module(module).main
    except ImportError as error:
        print(f"Error: {error}", file=sys.stderr)
        return MISTAKE
    _say_when_compiling()
    signal.signal(signal.SIGINT, usual)
    status: int = main()
    with suppress(OSError):
        sys.stdout.flush()
        os.dup2(2, 1)  # what an agent prints as Python exits is no part of the result
    return status


def _stop_at_once(*_: object) -> None:
    os.write(2, b"Stopped.\n")
    os._exit(INTERRUPTED)


def _say_when_compiling() -> None:
    from numba.core import event

    token, giver = os.pipe()  # holds one byte, so that only one of this process and its forked workers speaks
    os.write(giver, b"1")
    os.close(giver)

    class Notice(event.Listener):
        def on_start(self, started: event.Event) -> None:
            if started.data["dispatcher"].py_func.__module__.startswith("chicken_") and os.read(token, 1):
                print("Compiling, which can take a minute. Later runs reuse the result.", file=sys.stderr, flush=True)

        def on_end(self, ended: event.Event) -> None:
            pass

    event.register("numba:compile", Notice())
