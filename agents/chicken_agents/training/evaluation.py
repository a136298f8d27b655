"""Measuring a run's weights against the baselines and its own opponent, on luck that training never has."""

from typing import Any

from chicken_agents.core.weights import Weights
from chicken_agents.evaluation.matches.entrants import QUICK, Entrant, enter
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.evaluation.tasks import TASKS, TaskScore, score_on
from chicken_agents.games import support
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.log import Score, Scores
from chicken_agents.training.settings import OPPONENT, Settings
from chicken_envs import Spec

# The final figures have luck of their own, since the checkpoints' luck has helped to pick the best weights.
CHECKPOINT_SEED, FINAL_SEED = 9001, 9002
FEWEST_GAMES, FEWEST_FINAL_GAMES, MOST_GAMES = 100, 1000, 50_000
SLOW_SHARE = 0.2  # of the games, against an opponent that may be slow


def scripted(spec: Spec) -> list[str]:
    """The baselines that need no solving, the weakest first."""
    return ["random", *support(spec).scripted]


def evaluate(weights: Weights, opponent: Entrant | None, games: int, seed: int, is_exact: bool) -> Scores:
    """Plays `games` against each rival. Unless that count `is_exact`, an opponent that may be slow gets fewer."""
    spec = weights.spec
    baselines = [*scripted(spec), "optimal"] if support(spec).is_solved(spec) else scripted(spec)
    agent = NetworkAgent(spec, 0, weights, "learner")

    def score(rival: Any, games: int) -> Score:
        match = play_match(spec, [agent, *[rival] * (spec.players - 1)], games, seed, luck=rival == "optimal")
        rate = match.agents[0].adjusted or match.agents[0]
        return Score(rate.win_rate, *rate.interval, match.games, rate is not match.agents[0])

    scores = {name: score(name, games) for name in baselines}
    if opponent and opponent.name.lower() not in scores:
        scores[OPPONENT] = score(opponent, games if is_exact or opponent.pace == QUICK else round(games * SLOW_SHARE))
    return scores


def task_score(weights: Weights, settings: Settings, is_final: bool) -> TaskScore | None:
    """The final score is the one that `benchmark` gives. A checkpoint's rests on a smaller sample."""
    if settings.task is None:
        return None
    task, entrant = TASKS[settings.task], enter(NetworkAgent(weights.spec, 0, weights, "learner"), weights.spec)
    if is_final:
        return score_on(task, entrant)
    return score_on(task, entrant, size=settings.test_games or task.checkpoint_size, seed=CHECKPOINT_SEED)
