"""`exploit`: the exact best response where there is one within reach, and otherwise a trained responder."""

import sys
import time
from contextlib import suppress
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from chicken_agents.core.fixed_policy import OutOfReach
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.reports.text import printable
from chicken_agents.evaluation.exploitability import Exploitability, exact_exploitability
from chicken_agents.evaluation.matches.budget import affordable_games
from chicken_agents.evaluation.matches.entrants import SLOW, Entrant, enter, made_for
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games import support
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.learners import LEARNERS
from chicken_agents.training.learners.learner import Learner, Opponent
from chicken_agents.training.settings import LEARNED, Settings, settings_for
from chicken_agents.training.start import settle_start, start_weights
from chicken_envs import BadInput, Spec
from chicken_envs.agents import spec_of
from chicken_envs.errors import require
from chicken_envs.options import whole_number
from chicken_envs.typed_numbers import read_number

MINUTES = 2.0
MOST_GAINS = 1000
FINE_TUNING = 0.1  # of the learning rate, so that a short run does not undo what the shipped weights know
SLOW_GAMES = 8  # in an iteration against a slow agent, so that training can end on time
MOST_GAMES = 100_000  # of the match that measures a responder
MATCH_SHARE, LEAST_MATCH_SECONDS = 0.25, 5.0  # the match takes this share of the training's time again


def exploit(
    game: Spec | str,
    agent: Any,
    minutes: float = MINUTES,
    *,
    trained: bool = False,
    gains: int = 5,
    seed: int = 0,
    show_progress: bool = False,
) -> Exploitability:
    """Finds how often a rival who knows an agent's policy would beat it.

    The figure is exact for one round of two-player Chickenfoot on a small set, if the agent chooses by its observation
    and history. Otherwise a responder is trained against the agent, which needs the `train` extra and gives a lower
    bound.

    Args:
        game: A game's name, or a spec for other rules.
        agent: An agent, anything that `load_agent` takes, or a function that makes one from `(spec, seed)`.
        minutes: How long a responder trains. Measuring it takes up to a quarter as long again.
        trained: Whether to train a responder even where the exact response is within reach.
        gains: How many of the positions in which an exact response gains most to list.
        seed: Of a responder's training, and of the match that measures it.
        show_progress: Whether to show progress bars, and to say why a responder is trained.

    Examples:
        >>> from chicken_agents import TASKS
        >>> found = exploit(TASKS["chickenfoot-tiny"].spec, "heuristic")
        >>> found.exact, round(found.best_response_wins, 4)
        (True, 0.5479)
    """
    spec, minutes = spec_of(game), read_number("minutes", minutes, 0.001, 1e6)
    gains, seed = whole_number("gains", gains, 0, MOST_GAINS), whole_number("seed", seed, 0, 2**63 - 1)
    entrant, reason = enter(made_for(agent, spec), spec), "a trained responder was asked for"
    if not trained:
        try:
            return exact_exploitability(spec, entrant, gains, show_progress)
        except OutOfReach as error:
            reason = str(error)
    return lower_bound(spec, entrant, reason, minutes, seed, show_progress)


def _settings(spec: Spec, seed: int) -> Settings:
    """The value learner where the game has one, from the shipped weights where those fit."""
    try:
        support(spec).value_shape(spec)
    except BadInput:
        return settings_for(spec, algo="selfplay-ppo", seed=seed, games=256, batch=512, temperature=0.01)
    settings = settings_for(spec, algo="value", seed=seed)
    with suppress(BadInput):
        shipped = settle_start(spec, replace(settings, start_from=LEARNED), keep_hidden=False)
        return replace(shipped, learning_rate=settings.learning_rate * FINE_TUNING)
    return settings


def lower_bound(
    spec: Spec, entrant: Entrant, reason: str, minutes: float, seed: int, show_progress: bool
) -> Exploitability:
    """Trains a responder, and measures it on luck that its training never had."""
    require("train", "torch")
    from chicken_agents.training.learners.torch_learner import keeping_torch_threads

    if show_progress:
        print(f"Training a responder for a lower bound, because {printable(reason)}.", file=sys.stderr)
    settings, opponent = _settings(spec, seed), Opponent(entrant.name, entrant.agent(spec, seed))
    settings = replace(settings, games=SLOW_GAMES) if entrant.pace == SLOW else settings
    with keeping_torch_threads(), progress_bar("Training a responder", 1, show_progress) as update:
        learner: Learner = resolve_name(LEARNERS[settings.algo].home)(spec, settings)
        if start := start_weights(spec, settings):
            learner.start_from(start)
        steps, number, began = learner.learn(0, 1.0, opponent).steps, 1, time.monotonic()  # the first may compile
        while (done := (time.monotonic() - began) / (60 * minutes)) < 1:
            steps, number = steps + learner.learn(number, 1 - done, opponent).steps, number + 1
            update(done)
        responder = NetworkAgent(spec, seed, learner.weights(), "responder")
    entrants = [enter(responder, spec), *[entrant] * (spec.players - 1)]
    games = affordable_games(spec, entrants, MOST_GAMES, max(MATCH_SHARE * 60 * minutes, LEAST_MATCH_SECONDS), 1)
    match = play_match(spec, entrants, games, seed, show_progress=show_progress)
    rate = match.agents[0].adjusted or match.agents[0]
    figures = rate.win_rate, False, rate.interval, responder
    return Exploitability(spec, entrant.name, *figures, reason=reason, games=match.games, steps=steps)
