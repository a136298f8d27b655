"""Measuring a run's weights against the baselines, on luck that training never has."""

from chicken_agents.core.weights import Weights
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games import support
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.folder import Run
from chicken_agents.training.history import Score, Scores
from chicken_envs import Spec

# The final figures have luck of their own, since the checkpoints' luck has helped to pick the best weights.
CHECKPOINT_SEED, FINAL_SEED = 9001, 9002
SCRIPTED = ("random", "novice", "heuristic")
FEWEST_GAMES, MOST_GAMES = 100, 50_000
# Steps of training that earn one game against each baseline. They keep exams near 5% of a run's time.
STEPS_PER_GAME = {
    ("value", "dice"): 800,
    ("value", "chickenfoot"): 3500,
    ("ppo", "dice"): 500,
    ("ppo", "chickenfoot"): 500,
}


def baselines(spec: Spec) -> list[str]:
    return [*SCRIPTED, "optimal"] if support(spec).is_solved(spec) else list(SCRIPTED)


def games_earned(run: Run, steps: int) -> int:
    """The size of an exam after `steps` of training. The clock has no say, so a run counted in steps repeats."""
    return min(max(steps // STEPS_PER_GAME[run.settings.algo, run.spec.game], FEWEST_GAMES), MOST_GAMES)


def examine(spec: Spec, weights: Weights, games: int, seed: int) -> Scores:
    agent, scores = NetworkAgent(spec, 0, weights, "learner"), {}
    for name in baselines(spec):
        match = play_match(spec, [agent, *[name] * (spec.players - 1)], games, seed, luck=name == "optimal")
        rate = match.agents[0].adjusted or match.agents[0]
        scores[name] = Score(rate.win_rate, *rate.interval, match.games, rate is not match.agents[0])
    return scores
