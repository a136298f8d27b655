"""How strong `search` is, and what a choice costs. Each part prints a Markdown table; `effort` also draws a plot.

python benchmarks/search.py [matches] [effort] [--scale 0.1]
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

import chicken_envs
from chicken_agents.core.reports import plots
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.evaluation.matches.results import AgentResult
from chicken_agents.games.chickenfoot.search.agent import WORLDS

ROOT = Path(__file__).parents[1]
FLAT, SEED = "rollouts", 20261
MATCHES = (
    ({}, FLAT, 1200),
    ({"players": 3}, "learned", 450),
    ({"players": 4}, "learned", 800),
    ({"max_pip": 9}, "heuristic", 60),
    ({"opening_arms": 6, "double_blank": 50}, "heuristic", 200),
)
EFFORTS = {4: 1000, 16: 600, 60: 400, WORLDS: 400}  # worlds, and games against `learned`


class Timed:
    """An agent, and the CPU time that its choices have taken."""

    slow = True

    def __init__(self, name: str, spec: chicken_envs.Spec) -> None:
        self.agent, self.seconds, self.choices = chicken_envs.load_agent(name, spec, threads=1), 0.0, 0

    def act(self, observations: np.ndarray, masks: np.ndarray, keys: np.ndarray | None = None) -> np.ndarray:
        start = time.thread_time()
        actions = self.agent.act(observations, masks, keys)
        self.seconds += time.thread_time() - start
        self.choices += int((np.count_nonzero(masks, axis=1) > 1).sum())
        return actions


def measure(name: str, rules: dict[str, int], rival: str, games: int) -> tuple[AgentResult, float]:
    """Prints a row. Returns the result, and the milliseconds of a choice."""
    spec = chicken_envs.game_spec("chickenfoot", **rules)
    rivals, agent = [rival] * (spec.players - 1), Timed(name, spec)
    play_match(spec, ["search:worlds=1", *rivals], 1, SEED)  # compiles
    match = play_match(spec, [agent, *rivals], games, SEED)
    result, cost = match.agents[0], 1000 * agent.seconds / agent.choices
    named = ", ".join(f"`{rule}={value}`" for rule, value in rules.items()) or "default"
    wins = "{:.1%} ({:.1%} to {:.1%})".format(result.win_rate, *result.interval)
    print(f"| `{name}` | {named} | `{rival}` | {match.games} | {wins} | {cost:.1f} |", flush=True)
    return result, cost


def plot_effort(points: list[tuple[AgentResult, float]], path: Path) -> None:
    figure, axes = plots.new_figure(size=(6.5, 3.4))
    costs, rates = [cost for _, cost in points], np.array([100 * result.win_rate for result, _ in points])
    axes.errorbar(costs, rates, abs(100 * np.array([result.interval for result, _ in points]).T - rates), None, "o-")
    for worlds, cost, rate in zip(EFFORTS, costs, rates, strict=True):
        axes.annotate(f"{worlds} worlds", (cost, rate), (6, -14), textcoords="offset points")
    axes.axhline(50, color=plots.INK, linewidth=0.8, linestyle=":")
    axes.set(xscale="log", xlabel="milliseconds a choice, on one core", ylabel="wins against learned (%)")
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
    axes.minorticks_off()
    plots.save(figure, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["matches", "effort"])
    parser.add_argument("--scale", type=float, default=1.0, help="play this share of the games")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw wins against effort, into this picture")
    arguments = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    print("| agent | rules | against | games | wins | ms a choice |\n| --- | --- | --- | --- | --- | --- |")
    for rules, rival, games in MATCHES if "matches" in arguments.parts else ():
        measure("search", rules, rival, round(games * arguments.scale))
    if "effort" in arguments.parts:
        sizes = ((f"search:worlds={worlds}", round(games * arguments.scale)) for worlds, games in EFFORTS.items())
        points = [measure(name, {}, "learned", games) for name, games in sizes]
        if arguments.plot:
            plot_effort(points, arguments.plot)


if __name__ == "__main__":
    main()
