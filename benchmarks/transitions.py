"""How many rows a second `transitions` makes from a record file, on one core, reading and checking included."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import machine, positive, print_table, short

from chicken_agents import play_match, transitions
from chicken_envs import GAMES, read_records

WAYS = {
    "transitions(path)": transitions,
    "transitions(read_records(path))": lambda path: transitions(read_records(path)),  # checks each game twice
}


def rate(work: Callable[[], dict]) -> float:
    start = time.process_time()
    rows = len(work()["actions"])
    return rows / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=positive, default=2000, help="in each file")
    parser.add_argument("--rounds", type=positive, default=5, help="their median counts")
    arguments, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        for game in GAMES:
            path = Path(folder, f"{game}.jsonl")
            play_match(game, ["heuristic", "novice"], arguments.games, record=path, luck=False)
            count = len(transitions(path)["actions"])  # this also compiles
            rates = [[rate(partial(way, path)) for way in WAYS.values()] for _ in range(arguments.rounds)]
            rows.append([game, f"{count:,}", *(short(statistics.median(each)) for each in zip(*rates, strict=True))])
    print(machine("process_time"))
    print_table(["rows a second", "rows", *(f"`{name}`" for name in WAYS)], rows)


if __name__ == "__main__":
    main()
