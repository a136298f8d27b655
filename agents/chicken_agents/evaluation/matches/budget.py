"""A match that fits a length of time."""

import time
from collections.abc import Sequence

from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.evaluation.matches.match import play_match
from chicken_envs import Spec
from chicken_envs.threads import cores

TRIAL_SEED = 9003
TRIAL_SHARE = 0.02  # of the time, which a trial must take before its pace is believed
FEWEST_GAMES = 20


def affordable_games(spec: Spec, entrants: Sequence[Entrant], most: int, seconds: float, workers: int | None) -> int:
    """How many games, up to `most`, fit in `seconds`.

    Trial games on other luck set the pace. So a match's length is fixed before it starts, and its interval holds.
    """
    games, sharing = spec.players, min(workers or cores(), cores())
    play_match(spec, entrants, games, TRIAL_SEED, luck=False)  # which may have to compile
    while True:
        start = time.perf_counter()
        play_match(spec, entrants, games, TRIAL_SEED, luck=False)
        took = time.perf_counter() - start
        fitting = int(games * seconds * sharing / max(took, 1e-6))
        if fitting >= most or took > TRIAL_SHARE * seconds:
            return min(most, max(fitting, FEWEST_GAMES))
        games *= 4
