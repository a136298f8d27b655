"""How far a run has come, and what it has measured. It is saved, with the learner's state, in one file."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from chicken_agents.core.weights import load_tensors, save_tensors
from chicken_agents.training.folder import STATE, Run
from chicken_agents.training.settings import Settings
from chicken_envs import BadInput
from chicken_envs.compiled.jit import Array

FORMAT, VERSION = "chicken-run-state", 1


@dataclass(frozen=True)
class Score:
    """A win rate against a table of one baseline, with its 95% interval."""

    win_rate: float
    low: float
    high: float
    games: int
    luck_free: bool = False


Scores = dict[str, Score]  # by baseline, the strongest last


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    seconds: float
    loss: float | None  # the mean since the checkpoint before
    scores: Scores


@dataclass
class History:
    lessons: int = 0
    steps: int = 0
    seconds: float = 0.0
    losses: tuple[float, int] = (0.0, 0)  # their sum and count since the latest checkpoint
    checkpoints: list[Checkpoint] = field(default_factory=list)  # the first is of the untrained network
    final: Scores = field(default_factory=dict)  # of the best weights, once the run is over

    def done(self, settings: Settings) -> float:
        """The share of the run that is behind it."""
        return min(1.0, self.steps / settings.steps if settings.steps else self.seconds / 60 / (settings.minutes or 1))

    def best(self) -> Checkpoint | None:
        """The latest checkpoint that no other is clearly above. The highest win rate would mostly pick for luck."""
        if not (trained := self.checkpoints[1:]):
            return None
        baseline = [name for name in trained[-1].scores if all(name in each.scores for each in trained)][-1]
        bar = max(each.scores[baseline].low for each in trained)
        return [each for each in trained if each.scores[baseline].high >= bar][-1]


def save_state(run: Run, history: History, arrays: dict[str, Array], notes: dict[str, Any]) -> None:
    header = {"format": FORMAT, "version": VERSION, "history": asdict(history), "notes": notes}
    save_tensors(run.path / STATE, arrays, header | {"crc32": _checksum(arrays)})


def _checksum(arrays: dict[str, Array]) -> int:
    """Games in play go back to compiled code, which trusts them."""
    return reduce(lambda crc, name: zlib.crc32(arrays[name].tobytes(), crc), sorted(arrays), 0)


def load_state(run: Run) -> tuple[History, dict[str, Array], dict[str, Any]]:
    """What `save_state` was given, or a blank history if nothing has been saved."""
    if not (path := run.path / STATE).exists():
        return History(), {}, {}
    arrays, header = load_tensors(path, FORMAT, VERSION)
    with refusing_damage(path):
        if header["crc32"] != _checksum(arrays):
            raise ValueError("its checksum is wrong")
        saved = header["history"]
        checkpoints = [Checkpoint(**each | {"scores": _scores(each["scores"])}) for each in saved["checkpoints"]]
        history = History(**saved | {"checkpoints": checkpoints, "final": _scores(saved["final"])})
        return history, arrays, header["notes"]


def _scores(saved: dict[str, Any]) -> Scores:
    return {name: Score(**score) for name, score in saved.items()}


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        reason = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
        raise BadInput(f"{path} is damaged, or does not fit the settings in run.json ({reason}).") from None
