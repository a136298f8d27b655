"""Random decisions under random options, with invariants checked after each and numba's bounds checks on.

It first plants a fault for each invariant, and an index out of bounds, and goes on only if all are caught. Exit status
1 means a violation, which names the call that repeats it.
"""

import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # numba reads it once, on import

import argparse
import sys
import time
from random import Random

from audit.auditor import Auditor, Violation
from audit.common import INVARIANTS
from audit.faults import FAULTS, caught_as
from audit.options import random_options
from timing import machine, positive, print_table

DECISIONS_PER_RULES = 1_000_000
SIZES = (500, 500, 500, 1000, 2500)  # the last is large enough for the kernels' other path
OUT_OF_BOUNDS = {"dice": ("dice_left", 100), "chickenfoot": ("laid", 1000)}


def plant_faults(game: str) -> int:
    for broken, fault in FAULTS[game].items():
        if caught_as(game, fault) != broken:
            sys.exit(f"A planted fault got past this check of {game}: {INVARIANTS[broken]}.")
    auditor, (name, value) = Auditor(game, 100, seed=0), OUT_OF_BOUNDS[game]
    try:
        for _ in range(3):
            auditor.games.states[name] = value
            auditor.play()
    except IndexError:
        return len(FAULTS[game]) + 1
    sys.exit(f"The bounds checks let {name}={value} pass in {game}.")


def stress(game: str, decisions: int, seed: int) -> tuple[int, int, int]:
    """Returns how many decisions were made, under how many sets of options, and how many games ended."""
    luck, made, rulesets, ended = Random(f"{game} {seed}"), 0, 0, 0
    while made < decisions:
        size, options = luck.choice(SIZES), random_options(game, luck)
        keywords = {"reward": luck.choice(("win", "points")), "autoreset": luck.random() < 0.25}
        auditor = Auditor(game, size, seed=luck.getrandbits(32), **keywords, **options)
        try:
            for _ in range(-(-min(DECISIONS_PER_RULES, decisions - made) // size)):
                auditor.check(auditor.play())
                made += size
        except IndexError as error:
            sys.exit(f"{error}, in {auditor.call}.")
        except Violation as violation:
            sys.exit(str(violation))
        rulesets, ended = rulesets + 1, ended + auditor.ended
        if rulesets % 100 == 0:
            print(f"{game}: {made:,} decisions", file=sys.stderr, flush=True)
    return made, rulesets, ended


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=FAULTS, help="both by default")
    parser.add_argument("--decisions", type=positive, default=1_000_000_000, help="of each game")
    parser.add_argument("--seed", type=int, default=0)
    arguments, rows = parser.parse_args(), []
    for game in [arguments.game] if arguments.game else FAULTS:
        caught, start = plant_faults(game), time.process_time()
        counts = stress(game, arguments.decisions, arguments.seed)
        rows.append((game, *(f"{count:,}" for count in counts), caught, f"{time.process_time() - start:.0f} s"))
    print(f"No violation. {machine('process_time')}\n")
    print_table(("game", "decisions", "sets of options", "games ended", "planted faults, all caught", "time"), rows)


if __name__ == "__main__":
    main()
