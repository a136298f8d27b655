"""How far a run has come, and what it has measured. It is saved, with the learner's state, in one file."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import reduce
from pathlib import Path
from typing import Any

from chicken_agents.core.weights import load_tensors, save_tensors
from chicken_agents.evaluation.tasks import TaskScore
from chicken_agents.training.folder import STATE
from chicken_agents.training.settings import OPPONENT, Settings
from chicken_envs import BadInput
from chicken_envs.compiled.jit import Array

FORMAT, VERSION = "chicken-run-state", 2


@dataclass(frozen=True)
class Score:
    """A win rate against a table of one rival, with its 95% interval."""

    win_rate: float
    low: float
    high: float
    games: int
    luck_free: bool = False


Scores = dict[str, Score]  # by baseline, the strongest last; then OPPONENT, if the run's own is no baseline


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    seconds: float
    loss: float | None  # the mean since the checkpoint before
    scores: Scores
    choices: int | None = None
    figures: dict[str, float] = field(default_factory=dict)  # the learner's other means since the checkpoint before
    task: TaskScore | None = None  # in a run for a task of the benchmark

    def row(self) -> dict[str, float | None]:
        """Its line of metrics.csv."""
        row = {"steps": self.steps, "seconds": round(self.seconds, 1), "loss": self.loss}
        for name, score in self.scores.items():
            row |= {f"{name}_{part}": getattr(score, part) for part in ("win_rate", "low", "high", "games")}
        if self.task:
            row |= {"score": self.task.score, "score_low": self.task.interval[0], "score_high": self.task.interval[1]}
        return row | {"choices": self.choices} | self.figures


@dataclass
class Log:
    iterations: int = 0
    steps: int = 0
    choices: int | None = 0  # that the learner made; None in a run from before they were counted
    seconds: float = 0.0
    sums: dict[str, tuple[float, int]] = field(default_factory=dict)  # of each figure since the latest checkpoint
    checkpoints: list[Checkpoint] = field(default_factory=list)  # the first is of the untrained network
    final: Scores = field(default_factory=dict)  # of the best weights, once the run is over
    final_task: TaskScore | None = None

    def add_iteration(self, steps: int, choices: int, figures: dict[str, float]) -> None:
        self.iterations, self.steps = self.iterations + 1, self.steps + steps
        self.choices = None if self.choices is None else self.choices + choices
        for name, figure in figures.items():
            total, count = self.sums.get(name, (0.0, 0))
            if not math.isnan(figure):
                self.sums[name] = total + figure, count + 1

    def add_checkpoint(self, scores: Scores, task: TaskScore | None = None) -> None:
        means, self.sums = {name: total / count for name, (total, count) in self.sums.items()}, {}
        self.checkpoints.append(
            Checkpoint(self.steps, self.seconds, means.pop("loss", None), scores, self.choices, means, task)
        )

    def done(self, settings: Settings) -> float:
        """The share of the run that is behind it."""
        return min(1.0, self.steps / settings.steps if settings.steps else self.seconds / 60 / (settings.minutes or 1))

    def best(self, settings: Settings) -> Checkpoint | None:
        """The latest checkpoint that no other is clearly above. The highest win rate would mostly pick for luck."""
        if not (trained := self.checkpoints[1:]):
            return None
        if scored := [(each, each.task.interval) for each in trained if each.task and settings.best_by != OPPONENT]:
            bar = max(low for _, (low, _) in scored)
            return [each for each, (_, high) in scored if high >= bar][-1]
        rivals = [name for name in trained[-1].scores if all(name in each.scores for each in trained)]
        rival = [name for name in rivals if name != OPPONENT][-1]
        if settings.best_by == OPPONENT:
            rival = OPPONENT if OPPONENT in rivals else settings.opponent.lower()
        bar = max(each.scores[rival].low for each in trained)
        return [each for each in trained if each.scores[rival].high >= bar][-1]


def save_state(folder: Path, log: Log, arrays: dict[str, Array], notes: dict[str, Any]) -> None:
    header = {"format": FORMAT, "version": VERSION, "log": asdict(log), "notes": notes}
    save_tensors(folder / STATE, arrays, header | {"crc32": _checksum(arrays)})


def _checksum(arrays: dict[str, Array]) -> int:
    """Games in play go back to compiled code, which trusts them."""
    return reduce(lambda crc, name: zlib.crc32(arrays[name].tobytes(), crc), sorted(arrays), 0)


def load_state(folder: Path) -> tuple[Log, dict[str, Array], dict[str, Any]]:
    """What `save_state` was given, or a blank log if nothing has been saved."""
    if not (path := folder / STATE).exists():
        return Log(), {}, {}
    arrays, header = load_tensors(path, FORMAT, VERSION)
    with refusing_damage(path):
        if header["crc32"] != _checksum(arrays):
            raise ValueError("its checksum is wrong")
        saved = header["log"] if header["version"] > 1 else _from_version_1(**header["history"])
        checkpoints = [
            Checkpoint(**each | {"scores": _scores(each["scores"]), "task": _task_score(each.get("task"))})
            for each in saved["checkpoints"]
        ]
        final = {"final": _scores(saved["final"]), "final_task": _task_score(saved.get("final_task"))}
        return Log(**saved | {"checkpoints": checkpoints} | final), arrays, header["notes"]


def _from_version_1(lessons: int, losses: tuple[float, int], **same: Any) -> dict[str, Any]:
    return same | {"iterations": lessons, "choices": None, "sums": {"loss": losses} if losses[1] else {}}


def _scores(saved: dict[str, Any]) -> Scores:
    return {name: Score(**score) for name, score in saved.items()}


def _task_score(saved: dict[str, Any] | None) -> TaskScore | None:
    return replace(TaskScore(**saved), interval=tuple(saved["interval"])) if saved else None


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
        raise BadInput(f"{path} is damaged, or does not fit the settings in run.json ({reason}).") from None
