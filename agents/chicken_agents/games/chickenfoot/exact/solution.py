"""Solving a round, and its table in the cache.

After its header, a file holds the two `Solution` figures as float64, the strategy's keys as int64, and its weights as
uint16.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from chicken_agents.core.cfr import equilibrium
from chicken_agents.core.fixed_policy import FixedPolicy
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.solved_game import SolvedGame
from chicken_agents.core.table_cache import TableCache
from chicken_agents.games.chickenfoot.exact.keys import ACTION_BITS
from chicken_agents.games.chickenfoot.exact.limits import check_solvable
from chicken_agents.games.chickenfoot.exact.optimal import Optimal, Strategy
from chicken_agents.games.chickenfoot.exact.response import best_response
from chicken_agents.games.chickenfoot.exact.sequence_form import sequence_form
from chicken_envs import BadInput, Spec
from chicken_envs.compiled import Array

GAP = {3: 1e-6, 4: 2e-5}  # by max_pip: CFR stops once a best response gains no more
MOST_ITERATIONS = 2000
RARE = 1e-3  # a move that the average plan makes less often is what is left of the first iterations, and is dropped
FIGURES = 2


class Solution(NamedTuple):
    first_player_wins: float
    best_response_wins: float  # against `strategy` as it is stored
    strategy: Strategy


def _strategy(sequences: Array, plans: Array) -> Strategy:
    """A seat that draws can reach one history and hand by several sequences. Their plans add up."""
    keys, entries = np.unique((sequences["key"] & ~ACTION_BITS) | sequences["action"], return_inverse=True)
    made = np.bincount(entries, plans * sequences["orders"])
    positions = np.cumsum(np.diff(keys & ~ACTION_BITS, prepend=0) != 0)
    reached = np.bincount(positions, made)[positions]
    is_kept = made > RARE * np.maximum(reached, RARE)
    weights = np.ceil(made[is_kept] / reached[is_kept] * np.iinfo(np.uint16).max)
    return Strategy(keys[is_kept], weights.astype(np.uint16))


def solve(spec: Spec, show_progress: bool = False) -> Solution:
    """An equilibrium by CFR, and the exact best response to it as a check."""
    gap = GAP[spec.rules["max_pip"]]
    with progress_bar("Solving Chickenfoot, once for these rules", 5, show_progress) as update:
        game, sequences = sequence_form(spec, lambda done: update(done, "listing positions"))

        def report(iteration: int, gained: float) -> None:  # the gap falls about as the square of the iterations
            update(1 + 3 * (gap / max(gained, gap)) ** 0.5, f"a best response wins {0.5 + gained:.3%}")

        plans, value = equilibrium(game, gap, MOST_ITERATIONS, report)
        strategy = _strategy(sequences, np.concatenate([plan[1:] for plan in plans]))
        del game, sequences, plans
        policy = FixedPolicy(spec, Optimal(spec, 0, strategy), "optimal")
        response = best_response(spec, policy, slice(None), 0, lambda done: update(4 + done, "checking"))
    return Solution(0.5 + value, float(response.wins.mean()), strategy)


class _RoundTables(TableCache[Solution]):
    format, version, named_by = "chickenfoot-equilibrium", 1, "max_pip"

    def check(self, spec: Spec) -> None:
        check_solvable(spec)

    def solve(self, spec: Spec, show_progress: bool) -> Solution:
        return solve(spec, show_progress)

    def arrays(self, solved: Solution) -> Sequence[Array]:
        keys, weights = solved.strategy
        return np.array(solved[:FIGURES], "<f8"), keys.astype("<i8"), weights.astype("<u2")

    def parse(self, spec: Spec, data: memoryview, path: Path) -> Solution:
        figures = np.frombuffer(data, "<f8", FIGURES)
        count = (len(data) - figures.nbytes) // (8 + 2)
        keys = np.frombuffer(data, "<i8", count, figures.nbytes)
        weights = np.frombuffer(data, "<u2", count, figures.nbytes + keys.nbytes)
        return Solution(float(figures[0]), float(figures[1]), Strategy(keys, weights))


TABLES = _RoundTables()


@dataclass(frozen=True)
class SolvedRound(SolvedGame):
    """An equilibrium of one round of Chickenfoot. Its first player is the seat that starts, and it has no charts.

    Attributes:
        best_response_wins: The share of the wins that an exact best response gets against it.
    """

    best_response_wins: float

    def to_dict(self) -> dict[str, Any]:
        """What `solve --json` prints."""
        return {"best_response_wins": self.best_response_wins} | super().to_dict()

    def _picture(self) -> NoReturn:
        raise BadInput("Only Chicken Dice has strategy charts to plot. The solution is kept, and plays as optimal.")

    def __str__(self) -> str:
        return (
            f"{rules_text(self.spec)} is solved, and the agent optimal plays the equilibrium.\n"
            f"A best response to it wins {self.best_response_wins:.4%}.\n"
            f"The seat that starts wins {self.first_player_wins:.2%}."
        )


def solved_round(spec: Spec, scores: Sequence[Sequence[int]], show_progress: bool) -> SolvedRound:
    if scores:
        raise BadInput("Only Chicken Dice has charts by the scores. Leave the scores out.")
    found = TABLES.solution(spec, show_progress)
    return SolvedRound(spec, found.first_player_wins, {}, found.best_response_wins)
