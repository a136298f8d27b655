"""What histories cost a step, and how fast a planner forks and rolls out.

Given a checkout of an earlier release, it also times that, to show what a step without histories has gained or lost.
"""

import argparse
from pathlib import Path

from racing import Entrant, race
from speed import BATCH, GAMES, GYMNASIUM_NAMES
from timing import add_flags, machine, print_table, short


def print_steps(arguments: argparse.Namespace) -> None:
    rows = []
    for game, title in GAMES.items():
        calls = {"batch": ("batch", game), "make_vec": ("vector", GYMNASIUM_NAMES[game]), "sb3_vec_env": ("sb3", game)}
        for name, call in calls.items():
            entrants = {"plain": Entrant((*call, BATCH)), "kept": Entrant((*call, BATCH, {"history": True}))}
            if name == "batch":  # the others return the tokens at every step
                entrants["read"] = Entrant((*call, BATCH, {"history": True, "reads_histories": True}))
            if arguments.earlier:
                entrants["earlier"] = Entrant((*call, BATCH), checkout=arguments.earlier.resolve())
            entries = race(entrants, arguments)
            plain = entries.pop("plain")
            ratios = {key: f"{plain.times(entry):.2f}" for key, entry in entries.items()}
            costs = (ratios["kept"], ratios["read"]) if name == "batch" else ("", ratios["kept"])
            rows.append((f"{name}, {title}", short(plain.rate), ratios.get("earlier", ""), *costs))
    heads = "decisions a second", "times as fast as the earlier release", "cost with histories kept", "kept and read"
    print_table(("environment", *heads), rows)


def print_planning(arguments: argparse.Namespace) -> None:
    names = {"worlds forked": False, "random rollouts of a round, in numpy": True}
    entries = race({name: Entrant(("planner", BATCH, rolls_out)) for name, rolls_out in names.items()}, arguments)
    print_table(("Chickenfoot", "a second"), [(name, short(entry.rate)) for name, entry in entries.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", nargs="?", type=Path, metavar="CHECKOUT", help="of the release to compare with")
    add_flags(parser, seconds=0.2)
    arguments = parser.parse_args()
    if arguments.earlier and not (arguments.earlier / "chicken_envs").is_dir():
        parser.error(f"{arguments.earlier} is no checkout of this library: it has no folder chicken_envs")
    print(machine(arguments.clock), end="\n\n", flush=True)
    print_steps(arguments)
    print_planning(arguments)


if __name__ == "__main__":
    main()
