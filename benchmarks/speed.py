"""Decisions per second beside Pgx, OpenSpiel, RLCard and PettingZoo, and the time from import to the first step.

Prints Markdown tables, and draws --chart. The peers come from `pip install pgx open-spiel rlcard`, here or under the
Python that --peers names. Exit status 1 means that a target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from first_step import INTERFACES
from racing import Entrant, Entry, race
from timing import add_flags, machine, pin, print_table, short, times_threads

HERE = Path(__file__).parent
BATCH, LARGE_BATCH = 1024, 16_384
GAMES = {"dice": "dice", "chickenfoot": "Chickenfoot"}
GYMNASIUM_NAMES = {"dice": "chicken_envs:ChickenDice-v0", "chickenfoot": "chicken_envs:Chickenfoot-v0"}
PGX, PETTINGZOO = "Pgx, connect four", "PettingZoo, connect four"

# By name: a function of contenders.py, and its arguments.
OURS = {
    **{f"batch, {title}": ("batch", game, BATCH) for game, title in GAMES.items()},
    **{f"make_vec, {title}": ("vector", GYMNASIUM_NAMES[game], BATCH) for game, title in GAMES.items()},
    **{f"AEC, {title}": ("aec", f"chicken/{game}-v0") for game, title in GAMES.items()},
}
PEERS = {
    PGX: ("pgx", "connect_four", BATCH),
    "Pgx, Leduc hold'em": ("pgx", "leduc_holdem", BATCH),
    "OpenSpiel, pig": ("open_spiel", "pig"),
    "OpenSpiel, crazy eights": ("open_spiel", "crazy_eights"),
    "OpenSpiel, block dominoes": ("open_spiel", "python_block_dominoes"),
    "RLCard, uno": ("rlcard", "uno"),
}
THREADED = {
    f"batch of {size:,}, {title}, {word}": ("batch", game, size, threads)
    for size in (BATCH, LARGE_BATCH)
    for game, title in GAMES.items()
    for threads, word in ((1, "one thread"), (2, "two threads"))
}
TARGETS = (  # what, beside what, and the least ratio
    ("batch, dice", PGX, 9),
    ("batch, Chickenfoot", PGX, 6),
    *(
        (two, two.replace("two threads", "one thread"), 1.7 if size == LARGE_BATCH else 1)
        for two, (_, _, size, threads) in THREADED.items()
        if threads == 2
    ),
    ("make_vec, dice", PGX, 2.5),
    ("make_vec, Chickenfoot", PGX, 1.5),
    ("AEC, dice", PETTINGZOO, 10),
    ("AEC, Chickenfoot", PETTINGZOO, 10),
)
MOST_COLD, MOST_CACHED = 15, 1.5  # seconds


def entrants(arguments: argparse.Namespace) -> dict[str, Entrant]:
    wanted = {name: Entrant(call) for name, call in OURS.items()}
    wanted |= {name: Entrant(call, arguments.peers) for name, call in PEERS.items()}
    wanted[PETTINGZOO] = Entrant(("aec", "classic/connect_four-v3"))
    if times_threads(arguments.clock):
        wanted |= {name: Entrant(call, cores=call[-1]) for name, call in THREADED.items()}
    return wanted


def first_steps(clock: str) -> Iterator[tuple[str, float, float]]:
    """For each way in, the seconds with an empty cache of compiled code, and then with what that run left in it."""
    pin(1)
    for interface in INTERFACES:
        for game, title in GAMES.items():
            with tempfile.TemporaryDirectory() as cache:
                command = [sys.executable, HERE / "first_step.py", clock, interface, game]
                variables = os.environ | {"NUMBA_CACHE_DIR": cache}
                cold, cached = (float(subprocess.check_output(command, env=variables)) for _ in range(2))
            yield f"{interface.replace('aec', 'AEC')}, {title}", cold, cached


def print_rates(entries: dict[str, Entry]) -> None:
    print_table(
        ("environment", "observation", "actions", "decisions a second", "slowest and fastest run"),
        (
            (name, entry.features, entry.actions, short(entry.rate), f"{short(min(rates))} to {short(max(rates))}")
            for name, entry in entries.items()
            for rates in [entry.rates]
        ),
    )


def print_targets(entries: dict[str, Entry]) -> bool:
    rows, all_met = [], True
    for name, other, least in TARGETS:
        found = "not measured"
        if name in entries and other in entries:
            ratio = entries[name].times(entries[other])
            found, all_met = f"{ratio:.2f}" + " (missed)" * (ratio < least), all_met and ratio >= least
        rows.append((name, "one thread" if other in THREADED else other, found, least))
    print_table(("environment", "beside", "times as fast", "target"), rows)
    return all_met


def print_first_steps(clock: str) -> bool:
    found = list(first_steps(clock))
    rows = [(name, f"{cold:.1f} s", f"{cached:.2f} s") for name, cold, cached in found]
    print_table(
        ("import to first step", "the first time", "cached"), [*rows, ("target", f"{MOST_COLD} s", f"{MOST_CACHED} s")]
    )
    return all(cold <= MOST_COLD and cached <= MOST_CACHED for _, cold, cached in found)


def draw(entries: dict[str, Entry], path: Path) -> None:
    from chicken_agents.core.reports.plots import COLOURS, INK, new_figure, save

    names = sorted(entries.keys() - THREADED.keys(), key=lambda name: entries[name].rate)
    figure, axes = new_figure(size=(8.0, 1.2 + 0.3 * len(names)))
    labels = [f"{name}  ({entries[name].features} / {entries[name].actions})" for name in names]
    rates = [entries[name].rate for name in names]
    bars = axes.barh(labels, rates, color=[COLOURS[0] if name in OURS else COLOURS[-1] for name in names])
    axes.bar_label(bars, [short(rate) for rate in rates], padding=3, color=INK)
    axes.set(xscale="log", xlim=(1e3, 3 * max(rates)), xlabel="decisions a second on one core, on a log scale")
    axes.xaxis.set_major_formatter(lambda rate, _: short(rate))
    axes.grid(axis="y", visible=False)
    figure.suptitle("chicken-envs (blue) and its peers. The games differ: (observation size / actions)", size=11)
    save(figure, path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_flags(parser, seconds=0.2)
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON", help="the Python that has the peers")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the rates, into this picture")
    parser.add_argument("--only", choices=("rates", "first-step"), help="run one of the two parts")
    arguments, met = parser.parse_args(), []
    if not shutil.which(arguments.peers):
        parser.error(f"--peers must name a Python, and there is no program {arguments.peers!r}")
    print(machine(arguments.clock), end="\n\n", flush=True)
    if arguments.only != "first-step":
        entries = race(entrants(arguments), arguments)
        print(", ".join(dict.fromkeys(f"{entry.package} {entry.version}" for entry in entries.values())), end=".\n\n")
        print_rates(entries)
        met.append(print_targets(entries))
        if arguments.chart:
            draw(entries, arguments.chart)
    if arguments.only != "rates":
        met.append(print_first_steps(arguments.clock))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
