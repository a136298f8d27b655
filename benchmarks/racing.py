"""Timing the contenders of `contenders.py` side by side, each in a process of its own."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from timing import pin


class Entrant(NamedTuple):
    call: tuple[Any, ...]  # a function of contenders.py, its arguments, and perhaps a dict of its keywords
    python: str = sys.executable
    cores: int = 1
    checkout: Path | None = None  # of this library, to import in place of the installed one


@dataclass
class Entry:
    process: subprocess.Popen[str]
    features: int
    actions: int
    package: str
    version: str
    source: str | None  # where it found this library
    rates: list[float] = field(default_factory=list)

    def run(self, seconds: float) -> None:
        print(seconds, file=self.process.stdin, flush=True)
        self.rates.append(float(self.process.stdout.readline()))

    @property
    def rate(self) -> float:
        return median(self.rates)

    def times(self, other: "Entry") -> float:
        """How many times as fast it is: the median over the rounds."""
        return median(one / two for one, two in zip(self.rates, other.rates, strict=True))


def race(entrants: Mapping[str, Entrant], arguments: argparse.Namespace) -> dict[str, Entry]:
    """The entries take turns, so that a slow spell of the machine falls on all alike."""
    entries = {}
    with ExitStack() as processes:
        for name, (call, python, cores, checkout) in entrants.items():
            pin(cores)
            command = [python, Path(__file__).with_name("contenders.py"), arguments.clock, json.dumps(call)]
            paths = {"PYTHONPATH": f"{checkout}{os.pathsep}{checkout / 'agents'}"} if checkout else {}
            pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
            process = processes.enter_context(subprocess.Popen(command, text=True, env=os.environ | paths, **pipes))
            if greeting := process.stdout.readline():
                entries[name] = entry = Entry(process, *json.loads(greeting))
                if checkout and not Path(entry.source).is_relative_to(checkout):
                    sys.exit(f"Python finds {entry.source} before the checkout in {checkout}.")
            else:
                print(f"{name} is left out.", file=sys.stderr)
        for _ in range(arguments.rounds):
            for entry in entries.values():
                entry.run(arguments.seconds)
    return entries
