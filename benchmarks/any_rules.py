"""`learned` under random sets of rules from the range that people play. Prints a Markdown table for each game.

python benchmarks/any_rules.py [dice] [chickenfoot] [--agent NAME] [--sets 20] [--players N] [--seed S] [--scale 0.1]
"""

import argparse

import numpy as np

from chicken_agents import play_match
from chicken_agents.games import support
from chicken_agents.games.networks import popular_rules
from chicken_envs import GAMES, Spec
from chicken_envs.games import changed_options

SEED = 20262  # draws the rules and the games; neither training nor tuning has used it
GAMES_BY_SET = {"dice": 16_000, "chickenfoot": 800}
PERFECT_GAMES = 1_000


def rate(spec: Spec, agent: str, rival: str, games: int, seed: int) -> tuple[float, float, float, int]:
    """The win rate, its interval and the number of games. Against `optimal` the luck is taken out."""
    match = play_match(spec, [agent, *[rival] * (spec.players - 1)], games, seed, luck=rival == "optimal")
    result = match.agents[0].adjusted or match.agents[0]
    return result.win_rate, *result.interval, match.games


def measure(game: str, agent: str, sets: int, players: int | None, seed: int, scale: float) -> None:
    """Prints one game's table, and its totals."""
    generator, above, below, perfect = np.random.default_rng(seed), 0, 0, []
    print("| rules | games | wins against `heuristic` | a fair share | against `optimal` |\n" + "| --- " * 5 + "|")
    for _ in range(sets):
        spec = popular_rules(game, generator, players)
        wins, low, high, games = rate(spec, agent, "heuristic", round(GAMES_BY_SET[game] * scale), seed)
        above, below, exact = above + (low > 1 / spec.players), below + (high < 1 / spec.players), ""
        if support(spec).can_solve(spec):
            perfect.append(rate(spec, agent, "optimal", PERFECT_GAMES, seed))
            exact = "{:.2%} ({:.2%} to {:.2%})".format(*perfect[-1])
        rules = " ".join(f"{name}={value}" for name, value in changed_options(spec).items()) or "default"
        print(
            f"| {rules} | {games:,} | {wins:.1%} ({low:.1%} to {high:.1%}) | {1 / spec.players:.1%} | {exact} |",
            flush=True,
        )
    print(f"\nAbove a fair share in {above} of {sets} sets, and below it in {below}.")
    if perfect:
        print(
            f"Against perfect play, {np.mean([each[0] for each in perfect]):.2%} on average over {len(perfect)} sets."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=list(GAMES))
    parser.add_argument("--agent", default="learned")
    parser.add_argument("--sets", type=int, default=20)
    parser.add_argument("--players", type=int, help="by default from 2 to 8, at random")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--scale", type=float, default=1.0, help="play this share of the games")
    arguments = parser.parse_args()
    for game in arguments.games:
        measure(game, arguments.agent, arguments.sets, arguments.players, arguments.seed, arguments.scale)


if __name__ == "__main__":
    main()
