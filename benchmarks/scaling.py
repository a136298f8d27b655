"""How the batch's cost per decision and memory per game change with its size, the players and the set.

Play is random, as in speed.py. Memory is all that a batch holds once it is made, as tracemalloc counts it.
"""

import argparse
import tracemalloc
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from contenders import batch, rate
from timing import add_flags, machine, pin, print_table, times_threads

GAMES = {"dice": "dice", "chickenfoot": "Chickenfoot"}
SIZES = (1024, 4096, 16_384, 100_000)
WARM_UP = 60  # steps, after which the games are no longer all at one point
RULES = (
    *(("dice", {"players": players}) for players in (2, 4, 8)),
    *(("chickenfoot", {"players": 2, "max_pip": max_pip}) for max_pip in (6, 9, 12, 15)),
    ("chickenfoot", {"players": 4, "max_pip": 6, "hand_size": 5}),
    *(("chickenfoot", {"players": players, "max_pip": max_pip}) for players, max_pip in ((4, 12), (8, 12), (8, 15))),
)


@dataclass
class Case:
    game: str
    size: int = SIZES[0]
    threads: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    rates: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        pin(self.threads)
        batch(self.game, self.threads, self.threads, **self.options).play()  # compiles, and builds the shared tables
        tracemalloc.start()
        self.contender = batch(self.game, self.size, self.threads, **self.options)
        self.bytes = round(tracemalloc.get_traced_memory()[0] / self.size)
        tracemalloc.stop()
        for _ in range(WARM_UP):
            self.contender.play()

    @property
    def nanoseconds(self) -> int:
        return round(1e9 / median(self.rates))


def race(cases: list[Case], arguments: argparse.Namespace) -> None:
    for _ in range(arguments.rounds):
        for case in cases:
            pin(case.threads)
            case.rates.append(rate(case.contender.play, arguments.seconds, arguments.clock))


def by_size(arguments: argparse.Namespace) -> None:
    rows = []
    for game, title in GAMES.items():
        counts = (1, 2) if times_threads(arguments.clock) else (1,)
        cases = [[Case(game, size, threads) for threads in counts] for size in SIZES]
        race([case for alike in cases for case in alike], arguments)
        for one, *two in cases:
            gain = f"{median(two[0].rates) / median(one.rates):.2f}" if two else "not measured"
            rows.append((title, f"{one.size:,}", one.nanoseconds, f"{one.bytes:,}", gain))
    print_table(("game", "games", "ns a decision", "bytes a game", "two threads, times as fast"), rows)


def by_rules(arguments: argparse.Namespace) -> None:
    cases, rows = [Case(game, options=options) for game, options in RULES], []
    race(cases, arguments)
    for case in cases:
        options = ", ".join(f"`{name}={value}`" for name, value in case.options.items())
        sizes = case.contender.features, case.contender.actions
        rows.append((GAMES[case.game], options, *sizes, case.nanoseconds, f"{case.bytes:,}"))
    print_table(("game", "options", "observation", "actions", "ns a decision", "bytes a game"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_flags(parser, seconds=0.15)
    arguments = parser.parse_args()
    print(machine(arguments.clock), end="\n\n", flush=True)
    by_size(arguments)
    by_rules(arguments)


if __name__ == "__main__":
    main()
