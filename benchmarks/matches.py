"""What `evaluate.py match dice heuristic heuristic` costs as a whole command: time, use of a second core, and memory.

Memory is the peak of the largest process. Records go to the null device, since ten million take about 30 GB.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

MATCH = [sys.executable, Path(__file__).parents[1] / "evaluate.py", "match", "dice", "heuristic", "heuristic"]
MEBIBYTE = 1 << (20 if sys.platform == "darwin" else 10)  # in the units of ru_maxrss


def measure(games, workers, record=False):
    """Seconds, and MiB."""
    flags = ["--games", str(games), "--workers", str(workers), "--luck-free", "no", *["--record", os.devnull] * record]
    start, process = time.perf_counter(), subprocess.Popen([*MATCH, *flags], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"The match ended with status {process.returncode}.")
    return time.perf_counter() - start, usage.ru_maxrss / MEBIBYTE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000, help="for the timings")
    parser.add_argument("--rounds", type=int, default=3, help="of one worker and then two; the medians count")
    parser.add_argument("--most", type=int, default=10_000_000, help="games in the longest match, for memory")
    parser.add_argument("--most-recorded", type=int, default=500_000, help="the same, with --record")
    arguments = parser.parse_args()
    measure(2, 1, record=True)  # compiles
    turns = [[measure(arguments.games, workers)[0] for workers in (1, 2)] for _ in range(arguments.rounds)]
    one, two = map(statistics.median, zip(*turns, strict=True))
    print(f"{arguments.games:,} games: {one:.1f} s on one worker, {two:.1f} s on two, {one / two:.2f} times as fast")
    for record, most in ((False, arguments.most), (True, arguments.most_recorded)):
        for games in (arguments.games // 10, most):
            seconds, memory = measure(games, 2, record)
            print(f"{games:,} games{', recorded' * record}: {memory:.0f} MiB, {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
