"""Getting a folder ready to go on from its state, without losing any weights that cannot be trained again."""

from pathlib import Path

from chicken_agents.core.checkpoints import BEST, LATEST, checkpoints_of
from chicken_agents.training.folder import STATE
from chicken_agents.training.log import Log
from chicken_agents.training.run import Run, log_of
from chicken_envs import BadInput

_DRAFTS = ".*." + "[0-9a-f]" * 8 + ".tmp"  # as `atomic_write` names them


def _past(log: Log, paths: list[Path]) -> list[Path]:
    """Those of `paths` whose names count more steps than the log."""
    numbers = (path.name.removesuffix(".safetensors").replace("-", ".").rpartition(".")[2] for path in paths)
    return [path for path, steps in zip(paths, numbers, strict=True) if steps.isdecimal() and int(steps) > log.steps]


def checked_log(run: Run) -> Log:
    """A run's log, unless its folder shows training that the state knows nothing of.

    A trainer saves a state before it trains, and again after each checkpoint, and only then reports that checkpoint.
    So a kill leaves at most one checkpoint past the state, which was never reported. Anything more is the user's work.
    """
    folder, log = run.folder, log_of(run)
    later = _past(log, checkpoints_of(folder))
    if not (folder / STATE).exists():
        if trained := [path for path in (folder / LATEST, folder / BEST, *reversed(later)) if path.exists()]:
            raise _refusal(f"{folder} has no {STATE}, which resuming needs", trained[0])
    elif later and (len(later) > 1 or _past(log, [*folder.glob("tensorboard/events.*")])):
        raise _refusal(f"{folder / STATE} is from step {log.steps:,}, but there are later checkpoints", later[-1])
    elif not log.final and (folder / "results.json").exists():
        raise _refusal(f"{folder / STATE} is from step {log.steps:,}, but the run has since finished", folder / BEST)
    return log


def _refusal(cause: str, weights: Path) -> BadInput:
    return BadInput(
        f"{cause}. Nothing was changed. Put back the latest {STATE}, or go on from the weights: "
        f"start a new run with the same game, rules and --algo, and --start-from {weights}"
    )


def tidy(run: Run, log: Log) -> None:
    """Removes what a killed trainer wrote after its `checked_log`: drafts, and a checkpoint that will be made again."""
    ours = [f"{prefix}{_DRAFTS}" for prefix in ("", "checkpoints/", "tensorboard/")]
    for path in (*_past(log, checkpoints_of(run.folder)), *(path for each in ours for path in run.folder.glob(each))):
        path.unlink()
