"""What the speed and scaling benchmarks share: cores, clocks, and tables for the docs."""

import argparse
import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def pin(cores: int) -> None:
    """Keeps this thread, and all that it starts from now on, to so many cores. Only Linux can."""
    if CORES:
        os.sched_setaffinity(0, CORES[-cores:])


def add_flags(parser: argparse.ArgumentParser, seconds: float) -> None:
    parser.add_argument("--rounds", type=positive, default=7, help="each entry runs once a round; its median counts")
    parser.add_argument("--seconds", type=float, default=seconds, help="of one run")
    parser.add_argument(
        "--cpu-time",
        dest="clock",
        action="store_const",
        const="process_time",
        default="perf_counter",
        help="for a busy machine: count CPU time, not the wall clock, and leave out the runs on two threads",
    )


def positive(text: str) -> int:
    if not text.replace("_", "").isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of 1 or more, not {text!r}")
    return int(text)


def times_threads(clock: str) -> bool:
    return clock == "perf_counter" and (len(CORES) or os.cpu_count() or 1) > 1


def machine(clock: str) -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    timed = "the wall clock" if clock == "perf_counter" else "CPU time"
    return f"{named[1] if named else platform.machine()}, Python {platform.python_version()}, by {timed}."


def short(rate: float) -> str:
    return f"{rate / 1e6:.3g}M" if rate >= 999_500 else f"{rate / 1e3:.3g}k"


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
