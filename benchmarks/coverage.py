"""How often the 95% intervals of matches and tournaments hold the truth, and how often the sequential test errs.

A long real match stands for the truth. Short matches are drawn from its groups, and each gets its interval.
"""

import argparse
from functools import cache, partial
from itertools import combinations

import numpy as np

from chicken_agents.core.reports.text import table
from chicken_agents.core.statistics.intervals import Moments, bounded_interval, luck_free_interval, student_interval
from chicken_agents.evaluation.matches.chunks import Chunk, play_chunk
from chicken_agents.evaluation.matches.entrants import enter
from chicken_agents.evaluation.matches.sprt import BETTER, UNDECIDED, Sprt, SprtRun, expected_points
from chicken_agents.evaluation.matches.tally import CHANCE, WIN, Groups
from chicken_agents.evaluation.tournaments.ratings import ratings
from chicken_envs import game_spec

SIZES = (1, 2, 5, 10, 20, 50, 125, 500, 2000)  # groups in a match
SMALL_DICE = {"target": 2000, "opening": 500}  # solved in a moment
MATCHES = (
    ("dice", ["heuristic", "novice"], {}),
    ("dice", ["heuristic", "optimal"], SMALL_DICE),
    ("dice", ["heuristic", "novice", "novice", "random"], {}),
    ("chickenfoot", ["heuristic", "novice"], {}),
    ("chickenfoot", ["novice", "heuristic", "random"], {}),
    ("chickenfoot", ["heuristic", *["novice"] * 7], {"max_pip": 12, "rounds": 2}),
)
# Of 2,000 groups: how many were lost from both seats, split, and won from both.
EDGES = {
    "no wins": (2000, 0, 0),
    "all wins": (0, 0, 2000),
    "wins 0.1%": (1996, 4, 0),
    "wins 99%": (2, 36, 1962),
    "identical agents": (0, 2000, 0),
    "nearly identical": (4, 1976, 20),
    "every group swept": (1000, 0, 1000),
}


def real_results(game, agents, options, games, seed):
    """The first agent's result in each group of a match, for each kind of interval."""
    spec, seats = game_spec(game, players=len(agents), **options), len(agents)
    luck = "optimal" in agents
    chunk = Chunk(spec, tuple(enter(name, spec) for name in agents), seed, 0, games // seats, luck)
    groups = Groups.of(play_chunk(chunk).played)
    yield "win rate", partial(bounded_interval, seats=seats), groups.seat_wins[:, 0].sum(1) / (WIN * seats)
    yield "from seat 0", bounded_interval, groups.seat_wins[:, 0, 0] / WIN
    yield "lead in points", student_interval, groups.margins[:, 0]
    if luck:
        yield "luck-free", luck_free_interval, 0.5 + groups.luck_free[:, 0] / (CHANCE * seats)


def coverage(interval, results, groups, trials, generator):
    """A match that gives no interval claims nothing, and so counts as covering."""
    samples, truth = generator.choice(results, (trials, groups)), results.mean()
    means, squares = samples.mean(1).round(12).tolist(), (samples.var(1) * groups).round(9).tolist()
    moments = [Moments(groups, *each) for each in zip(means, squares, strict=True)]
    if interval is student_interval:
        ends = (interval(each, telling=np.count_nonzero(row)) for each, row in zip(moments, samples, strict=True))
    else:
        ends = map(cache(interval), moments)
    return np.mean([end is None or end[0] <= truth <= end[1] for end in ends])


def interval_table(cases, trials, generator):
    rows = []
    for match, figure, interval, results in cases:
        rates = (coverage(interval, results, groups, trials, generator) for groups in SIZES)
        rows.append([match, figure, *(f"{rate:.1%}" for rate in rates)])
    return table(["match", "groups:", *SIZES], rows, text=2)


def group_chances(elo, split):
    """Of losing both games, one, and neither, for an agent `elo` ahead."""
    points = expected_points(elo)
    split *= 2 * min(points, 1 - points)
    return 1 - points - split / 2, split, points - split / 2


def sequential_test(settings, chances, generator):
    run, groups = SprtRun(settings), 0
    while run.verdict == UNDECIDED:
        groups += run.take(generator.choice([0.0, 0.5, 1.0], 2048, p=chances))
    return run.verdict == BETTER, 2 * groups


def sprt_table(trials, generator):
    rows = []
    for settings in (Sprt(), Sprt(0, 50), Sprt(0, 200), Sprt(0, 20, 0.01, 0.2)):
        for split in (0.5, 0.95):
            rows.append([f"{settings.elo0:g} to {settings.elo1:g}", f"{split:.0%}"])
            for elo, allowed, right in ((settings.elo0, settings.alpha, False), (settings.elo1, settings.beta, True)):
                chances = group_chances(elo, split)
                better, games = np.transpose([sequential_test(settings, chances, generator) for _ in range(trials)])
                rows[-1] += [f"{allowed:.0%}", f"{np.mean(better != right):.1%}", f"{games.mean():,.0f}"]
    return table(["Elo", "split", "alpha", "wrongly passed", "games", "beta", "wrongly failed", "games"], rows)


def ratings_table(trials, generator):
    truth, rows = np.array([-300, -60, 20, 130, 210]), []
    for groups in (5, 50, 500):
        held = []
        for _ in range(trials):
            pairs = {
                (one, other): Moments.of(
                    generator.choice([0.0, 0.5, 1.0], groups, p=group_chances(truth[one] - truth[other], 0.6))
                )
                for one, other in combinations(range(len(truth)), 2)
            }
            lows, highs = np.transpose([rating.interval for rating in ratings(len(truth), pairs, draws=79)])
            held += list((lows <= truth) & (truth <= highs))
        rows.append([groups, f"{np.mean(held):.1%}", f"{len(held):,}"])
    return table(["groups a pair", "ratings covered", "intervals"], rows, text=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000, help="short matches behind each figure")
    parser.add_argument("--games", type=int, default=48_000, help="in each long match")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    trials, generator = arguments.trials, np.random.default_rng(arguments.seed)
    real = (
        (f"{game}, {len(agents)} seats: {agents[0]}, {agents[1]}", *found)
        for game, agents, options in MATCHES
        for found in real_results(game, agents, options, arguments.games, arguments.seed)
    )
    edges = [(name, "win rate", bounded_interval, np.repeat([0, 0.5, 1], counts)) for name, counts in EDGES.items()]
    rare_margins = np.append(generator.normal(1000, 3000, 1200), np.zeros(98_800))
    edges.append(("nearly identical", "lead in points", student_interval, rare_margins))
    print(f"{trials:,} trials a figure, so each is good to {196 * (0.95 * 0.05 / trials) ** 0.5:.1f} points.")
    for cases in (real, edges):
        print(f"\n{interval_table(cases, trials, generator)}", flush=True)
    print(f"\n{sprt_table(trials, generator)}\n\n{ratings_table(max(1, trials // 20), generator)}")


if __name__ == "__main__":
    main()
