"""How strong `search` is, and what a choice costs. Prints a Markdown table.

python benchmarks/search.py [PART...] [--scale 0.1]
"""

import argparse
import time
from typing import Any

import numpy as np

import chicken_envs
from chicken_agents import play_match

SEED = 20265  # no tuning has used it
UNREAD = "search-v1"  # of release b126ea7. With its 200 worlds and no context, `search` makes the same moves
SCRIPTED = {"random": 40, "novice": 60, "heuristic": 150}
PARTS: dict[str, list[tuple[str, dict[str, Any], str, int]]] = {
    "rollouts": [("search", {}, "rollouts", 2000)],
    "reading": [("search", {}, UNREAD, 1000)],
    "seats": [("search", {"players": 3}, "learned", 300), ("search", {"players": 4}, "learned", 400)],
    "double-nine": [("search", {"preset": "double-nine"}, "learned", 60)],
    "scripted": [(name, {}, rival, games) for rival, games in SCRIPTED.items() for name in ("search", UNREAD)],
}


class Timed:
    """`search`, and the CPU time that its choices have taken."""

    slow = True

    def __init__(self, name: str, spec: chicken_envs.Spec) -> None:
        self.name, self.seconds, self.choices = name, 0.0, 0
        self.agent: Any = chicken_envs.load_agent("search:worlds=200" if name == UNREAD else name, spec, threads=1)
        self.has_memory, self.forget = self.agent.has_memory, self.agent.forget

    def act(self, observations: np.ndarray, masks: np.ndarray, keys: Any = None, context: Any = None) -> np.ndarray:
        start = time.thread_time()
        actions = self.agent.act(observations, masks, keys, None if self.name == UNREAD else context)
        self.seconds += time.thread_time() - start
        self.choices += int((np.count_nonzero(masks, axis=1) > 1).sum())
        return actions


def measure(name: str, rules: dict[str, Any], rival: str, games: int) -> None:
    """Prints a row."""
    spec = chicken_envs.game_spec("chickenfoot", **rules)
    agent, rivals = Timed(name, spec), [Timed(rival, spec) if rival == UNREAD else rival] * (spec.players - 1)
    play_match(spec, ["search:worlds=1", *["learned"] * len(rivals)], 1, SEED)  # compiles
    match = play_match(spec, [agent, *rivals], games, SEED)
    result, cost = match.agents[0], 1000 * agent.seconds / agent.choices
    named = ", ".join(f"`{rule}={value}`" for rule, value in rules.items()) or "default"
    wins = "{:.1%} ({:.1%} to {:.1%})".format(result.win_rate, *result.interval)
    print(f"| {name} | {named} | {rival} | {match.games:,} | {wins} | {cost:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1.0, help="play this share of the games")
    arguments = parser.parse_args()
    print("| agent | rules | against | games | wins | ms a choice |\n| --- | --- | --- | --- | --- | --- |")
    for part in arguments.parts:
        for name, rules, rival, games in PARTS[part]:
            measure(name, rules, rival, round(games * arguments.scale))


if __name__ == "__main__":
    main()
