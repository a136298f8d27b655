"""The benchmark's tasks, and scoring an agent on one."""

import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from types import MappingProxyType
from typing import Any

import numpy as np

from chicken_agents.core.fixed_policy import FixedPolicy
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.statistics.intervals import Interval, bounded_interval
from chicken_agents.core.task import Task
from chicken_agents.evaluation.exploitability import policy_of
from chicken_agents.evaluation.matches.budget import affordable_games
from chicken_agents.evaluation.matches.entrants import Entrant, enter
from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games import support
from chicken_envs import GAMES
from chicken_envs.compiled import Array

TASKS: Mapping[str, Task] = MappingProxyType({task.name: task for game in GAMES for task in support(game).tasks})
"""The benchmark's tasks, by name."""

SEED = 9004  # of a score's games
FIRST_HANDS = 2  # of the responder's, which are solved untimed since they may have to compile
SHARING = 3  # solving all hands at once is at least so many times as quick, for each, as solving a few


@dataclass(frozen=True)
class TaskScore:
    """An agent's score on one task.

    Attributes:
        score: 0 is random play, and 1 is half of the wins against the task's rival.
        interval: Its 95% interval. Both ends of an exact score's are that score.
        exact: Whether it was worked out in full, with no sampling.
        wins: The agent's share of the wins against the rival.
        method: How those were measured.
    """

    score: float
    interval: Interval
    exact: bool
    wins: float
    method: str

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return asdict(self) | {"interval": list(self.interval)}

    @classmethod
    def of(cls, task: Task, wins: float, interval: Interval | None, method: str) -> "TaskScore":
        """The score for a share of the wins. With no `interval`, that share is exact."""
        low, high = interval or (wins, wins)
        return cls(task.score(wins), (task.score(low), task.score(high)), interval is None, wins, method)


def score_on(
    task: Task,
    entrant: Entrant,
    *,
    size: int | None = None,
    seconds: float | None = None,
    seed: int = SEED,
    workers: int | None = 1,
    show_progress: bool = False,
) -> TaskScore:
    """Scores an agent in full, or on `size` games or hands, or on as many as fit in `seconds`.

    Raises:
        OutOfReach: If the task's rival is a best response, and the agent keeps state of its own.
    """
    spec = task.spec
    if task.rival is None:
        return _against_best_response(task, policy_of(spec, entrant), size, seconds, show_progress)
    entrants, games = (entrant, enter(task.rival, spec)), size or task.games
    is_luck_free = support(spec).can_solve(spec)
    if seconds:
        games = affordable_games(spec, entrants, games, seconds, workers)
    match = play_match(spec, entrants, games, seed, workers=workers, luck=is_luck_free, show_progress=show_progress)
    rate = match.agents[0].adjusted or match.agents[0]
    method = f"{match.games:,} games against {task.rival}" + ", luck-free" * (rate is not match.agents[0])
    return TaskScore.of(task, rate.win_rate, rate.interval, method)


def _against_best_response(
    task: Task, policy: FixedPolicy, size: int | None, seconds: float | None, show_progress: bool
) -> TaskScore:
    """Each of the responder's hands is solved exactly, so a sample of them gives an estimate with no bias."""

    def solve(first: int, last: int | None, show: bool = False) -> tuple[Array, int]:
        with progress_bar("Finding the best response", 1, show) as update:
            found = support(task.game).best_response(task.spec, policy, slice(first, last), 0, update)
        return 1 - found.wins, found.starts

    wins, hands = solve(0, FIRST_HANDS if seconds else size, show_progress and not seconds)
    end, count = time.perf_counter() + (seconds or 0), 3 * FIRST_HANDS
    while seconds and count and len(wins) < hands:
        start = time.perf_counter()
        wins = np.append(wins, solve(len(wins), len(wins) + count, show_progress)[0])
        fitting = (end - (now := time.perf_counter())) * count / (now - start)
        count = hands if fitting * SHARING >= hands - len(wins) else int(min(max(fitting, 0), 4 * count))
        count *= 4 * count >= len(wins)  # so few more would tell little
    if len(wins) == hands:
        return TaskScore.of(task, float(wins.mean()), None, "against the exact best response")
    method = f"against the best response, with {len(wins):,} of its {hands:,} hands"
    mean, (low, high) = float(wins.mean()), bounded_interval(wins.clip(0, 1))
    return TaskScore.of(task, mean, (low, max(mean, min(high, 0.5))), method)  # no agent beats its best response


def score_text(scored: TaskScore) -> str:
    score, low, high = (f"{round(each, 3) + 0.0:.3f}" for each in (scored.score, *scored.interval))
    return f"{score} (exact)" if scored.exact else f"{score} ({low} to {high})"
