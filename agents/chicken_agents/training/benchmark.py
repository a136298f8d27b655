"""`benchmark`: an agent's score on each task. It is in this layer because it may have to train a responder."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from chicken_agents.core import provenance
from chicken_agents.core.fixed_policy import OutOfReach
from chicken_agents.core.reports.text import printable, table
from chicken_agents.core.task import Task
from chicken_agents.core.workers.pool import MOST_LOCAL_WORKERS
from chicken_agents.evaluation.matches.entrants import Entrant, enter, made_for
from chicken_agents.evaluation.tasks import TASKS, TaskScore, score_on, score_text
from chicken_agents.training.responder import lower_bound
from chicken_envs import BadInput
from chicken_envs.options import one_of, whole_number
from chicken_envs.typed_numbers import read_number

FORMAT, VERSION = "chicken-benchmark", 1
MINUTES = 1.5  # for each task


@dataclass(frozen=True)
class Benchmark:
    """What `benchmark` found. `print` shows it as the `benchmark` command does.

    Attributes:
        agent: The agent's name, as it was given.
        tasks: Its score on each task, by name.
        skipped: For each task that it cannot play, the reason.
    """

    agent: str
    tasks: Mapping[str, TaskScore]
    skipped: Mapping[str, str]

    def to_dict(self) -> dict[str, Any]:
        """What `benchmark --json` prints."""
        scores = {name: each.to_dict() | {"version": TASKS[name].version} for name, each in self.tasks.items()}
        named = {"format": FORMAT, "version": VERSION, "agent": self.agent}
        return named | {"tasks": scores, "skipped": dict(self.skipped), "versions": provenance.versions()}

    def __str__(self) -> str:
        rows = [
            [f"{name} (v{TASKS[name].version})", score_text(each), f"{each.wins:.2%}", each.method]
            for name, each in self.tasks.items()
        ]
        lines = [
            f"{printable(self.agent)}: 0 is random play, and 1 is half of the wins against the task's rival.\n",
            table(["task", "score (95% interval)", "wins", ""], rows, text=(0, 1, 3)),
            *[""] * bool(self.skipped),
            *(f"Skipped {name}: {printable(reason)}" for name, reason in self.skipped.items()),
        ]
        return "\n".join(lines)


def benchmark(
    agent: Any,
    tasks: str | Iterable[str] | None = None,
    *,
    minutes: float = MINUTES,
    workers: int | None = 1,
    show_progress: bool = False,
) -> Benchmark:
    """Scores an agent on the tasks of `TASKS`.

    Args:
        agent: An agent, anything that `load_agent` takes, or a function that makes one from `(spec, seed)`. In a name,
            `{task}` stands for the task's name.
        tasks: The names of the tasks. By default, all that the agent can be loaded for.
        minutes: About the most to spend on a task. An agent that is too slow for the whole of it is scored on a part,
            with a wider interval.
        workers: How many processes play the matches, or `None` for one a core.
        show_progress: Whether to show progress bars.

    Raises:
        BadInput: Before any is scored, if the agent cannot be loaded for a task that was named, or for any at all.

    Examples:
        >>> scored = benchmark("heuristic", "chickenfoot-tiny").tasks["chickenfoot-tiny"]
        >>> scored.exact, round(scored.score, 3)
        (True, 0.652)
    """
    minutes, given = read_number("minutes", minutes, 0.001, 1e6), [tasks] if isinstance(tasks, str) else tasks
    if workers is not None:
        whole_number("workers", workers, 1, MOST_LOCAL_WORKERS)
    if given is not None and not (isinstance(given, Iterable) and (given := list(given))):
        raise BadInput(f"tasks must list one or more of {', '.join(TASKS)}.")
    entrants, skipped = {}, {}
    for name in TASKS if given is None else [one_of("task", name, list(TASKS)) for name in given]:
        try:
            entrants[name] = _enter(agent, TASKS[name])
        except BadInput as error:
            if given is not None:
                raise BadInput(f"For the task {name}: {error}") from None
            skipped[name] = str(error)
    if not entrants:
        raise BadInput(next(iter(skipped.values())))
    scores = {name: _score(TASKS[name], each, minutes, workers, show_progress) for name, each in entrants.items()}
    is_named = isinstance(agent, str | os.PathLike)
    return Benchmark(os.fspath(agent) if is_named else next(iter(entrants.values())).name, scores, skipped)


def _enter(agent: Any, task: Task) -> Entrant:
    if isinstance(agent, str | os.PathLike) and "{task}" in str(agent):
        agent = str(agent).replace("{task}", task.name)
    elif getattr(agent, "spec", task.spec) != task.spec:
        raise BadInput(f"The agent was made for {agent.spec}, not {task.spec}.")
    return enter(made_for(agent, task.spec), task.spec)


def _score(task: Task, entrant: Entrant, minutes: float, workers: int | None, show_progress: bool) -> TaskScore:
    if show_progress:
        print(f"Scoring {task.name}.", file=sys.stderr)
    try:
        return score_on(task, entrant, seconds=60 * minutes, workers=workers, show_progress=show_progress)
    except OutOfReach as error:
        found = lower_bound(task.spec, entrant, str(error), minutes, 0, show_progress)
    low, high = found.interval
    method = f"an upper bound, from {found.games:,} games against a trained responder"
    return TaskScore.of(task, 1 - found.best_response_wins, (1 - high, 1 - low), method)
