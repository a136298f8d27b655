"""The dice solver: the values that it must reproduce, its time and memory, and what doubling the cap changes.

It solves into a temporary folder, and leaves the user's cache alone.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from fractions import Fraction

import numpy as np

from chicken_agents.games.dice.odds import expected_points, odds_of
from chicken_agents.games.dice.solution import solution
from chicken_agents.games.dice.solved_values import ValueTable
from chicken_agents.games.dice.solver import solve
from chicken_envs import Spec, game_spec
from chicken_envs.games.dice.state import POINT
from chicken_envs.threads import cores

FARKLE = {"chicken_faces": 0, "sets": "triples", "opening": 0, "bonus": 0, "steal": False, "final_round": False}
BUSTS = ("4/6", "16/36", "60/216", "204/1296", "600/7776")

TIMED = """
import sys, time
from chicken_agents.games.dice.solution import solution
from chicken_envs import game_spec
start = time.perf_counter()
solution(game_spec("dice", target=int(sys.argv[1])))
print(time.perf_counter() - start)
"""


def check(what: str, found: float, expected: str) -> bool:
    """Prints a value to the digits of the expected one, and says whether they agree."""
    shown = f"{found:.{len(expected.partition('.')[2])}f}"
    print(f"{what:<58}{shown:>11}  {'agrees' if shown == expected else f'EXPECTED {expected}'}", flush=True)
    return shown == expected


def one_turn(spec: Spec) -> float:
    return float(POINT * expected_points(spec)[0, odds_of(spec)["fresh"][0]])


def check_values(full_size: bool) -> bool:
    usual, short = game_spec("dice"), game_spec("dice", target=2000, opening=500)
    six, five = (game_spec("dice", dice=dice, **FARKLE) for dice in (6, 5))
    rows = [
        ("distinct keeps", sum(name.startswith("keep") for name in usual.action_names), "173"),
        ("best mean points of one turn", one_turn(usual), "690.517"),
        ("best mean points of one turn, Farkle", one_turn(six), "446.57144"),
        ("best mean points of one turn, Farkle with five dice", one_turn(five), "293.60095"),
        ("first player wins, target=2000 and opening=500", solve(short).first_player_wins, "0.560913"),
    ]
    for hand, bust in enumerate(odds_of(usual)["bust"][0, : 2 * len(BUSTS)]):
        counted = Fraction(BUSTS[hand // 2]) * (Fraction(2, 3) if hand % 2 else 1)
        rows.append((f"bust odds of {hand // 2 + 1}{'+C' * (hand % 2)}", bust, f"{float(counted):.8f}"))
    if full_size:
        rows.append(("first player wins", solution(usual).first_player_wins, "0.534756"))
        rows.append(("first player wins, Farkle", solve(six).first_player_wins, "0.536953"))
    return all([check(*row) for row in rows])  # noqa: C419  (a list, so that every row is printed)


def seconds_to_open(target: int) -> float:
    """In a new process, which solves the game unless it is in the cache."""
    return float(subprocess.check_output([sys.executable, "-c", TIMED, str(target)]))


def print_cost(spec: Spec) -> None:
    seconds_to_open(500)  # compiles
    solving, loading = (seconds_to_open(spec.rules["target"]) for _ in range(2))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    table = solution(spec).table.values.nbytes
    print(f"Solved and saved in {solving:.1f} s on {cores()} cores, with a peak of {peak / 2**20:,.0f} MiB.")
    print(f"The table has {table / 2**20:,.0f} MiB. Another process checks and maps it in {loading:.2f} s.\n")


def largest_change(usual: ValueTable, doubled: ValueTable) -> float:
    """Over every position of the larger table, those past the usual cap included."""
    largest = 0.0
    for scores, cap in np.ndenumerate(doubled.caps):
        turns, hands = np.ogrid[: cap + 1, : usual.hands]
        before, now = (
            table.values[table.starts[scores] + np.minimum(turns, table.caps[scores]) * table.hands + hands]
            for table in (usual, doubled)
        )
        largest = max(largest, float(np.abs(now - before).max()))
    return largest


def check_cap(spec: Spec) -> bool:
    usual = solution(spec)
    change = largest_change(usual.table, solve(spec, cap_scale=2).table)
    print(
        f"\nDoubling every cap, the largest of which is {usual.cap:,} points, moves no value by more than {change:.1e}."
    )
    return change < 1e-6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", type=int, default=10_000, help="a smaller one leaves out the full-size games")
    spec = game_spec("dice", target=parser.parse_args().target)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["CHICKEN_CACHE"]:
        print_cost(spec)
        values_agree = check_values(full_size=spec == game_spec("dice"))
        return 0 if check_cap(spec) and values_agree else 1


if __name__ == "__main__":
    sys.exit(main())
