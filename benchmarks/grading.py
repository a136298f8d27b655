"""Win rates against perfect play: the estimate beside counted wins, the games that it saves, and what steals are worth.

An unbiased estimate differs from the count by noise alone, so `gap` is seldom beyond 2 standard errors.
"""

import argparse
from typing import Any

import numpy as np

from chicken_agents import action_values, grade_agent
from chicken_agents.core.reports.text import table
from chicken_agents.evaluation.grading.totals import Figure
from chicken_agents.evaluation.matches.match import play_match
from chicken_envs import Spec, game_spec


class NeverSteals:
    """Makes perfect play's choice among all moves but `steal`."""

    name = "optimal without steals"

    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    def act(self, observations: Any, masks: Any, keys: Any = None) -> Any:
        values = action_values(self.spec, observations, masks)
        values[:, self.spec.parse_action("steal")] = np.nan
        return np.nanargmax(values, axis=1)


def reach(interval: Any) -> float:
    return float(interval[1] - interval[0]) / 2


def shown(figure: Figure) -> str:
    return f"{figure.mean:.2%} ± {reach(figure.interval):.2%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--target", type=int, default=10_000)
    arguments = parser.parse_args()
    spec, rows = game_spec("dice", target=arguments.target), []
    for agent in ("random", "novice", NeverSteals(spec), "heuristic"):
        grade = grade_agent(spec, agent, games=arguments.games, seed=arguments.seed, show_progress=True)
        counted, estimate = grade.wins, grade.against_perfect_play
        assert counted
        assert estimate
        error = np.hypot(reach(counted.interval), reach(estimate.interval)) / 1.96
        gap = f"{(estimate.mean - counted.mean) / error:+.1f}"
        rows.append((grade.name, shown(counted), shown(estimate), gap, f"{grade.games_saved or 0:.1f}"))
    print(f"{arguments.games:,} games each against optimal, with 95% intervals\n")
    print(table(("agent", "counted", "estimated", "gap", "times fewer games"), rows))
    paired = play_match(spec, ["heuristic", "optimal"], arguments.games, arguments.seed, luck=True).agents[0]
    assert paired.adjusted
    saved = (reach(paired.interval) / reach(paired.adjusted.interval)) ** 2
    print(f"\nA match gives both seats the same luck. There, heuristic's estimate needs {saved:.1f} times fewer games.")


if __name__ == "__main__":
    main()
