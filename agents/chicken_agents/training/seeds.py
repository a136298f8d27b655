"""Several seeds of one run, on local cores or on Ray.

A seed is trained in legs, each as far as a checkpoint at most. A leg takes the files that it needs to a worker and
brings the new ones back, so workers share no disk, and a worker that dies costs one leg.
"""

import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from chicken_agents.core.checkpoints import ABOUT, checkpoints_of
from chicken_agents.core.progress import progress_bar
from chicken_agents.core.weights import Weights
from chicken_agents.core.workers.pool import open_pool
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.training.curve import draw_curve
from chicken_agents.training.folder import STATE, locked, unless_open
from chicken_agents.training.formatting import win_rates_note
from chicken_agents.training.log import Log, save_state
from chicken_agents.training.outputs import publish
from chicken_agents.training.recovery import checked_log, tidy
from chicken_agents.training.run import Run, create, log_of
from chicken_agents.training.start import start_weights
from chicken_agents.training.stopping import Callback, polite_stop
from chicken_agents.training.trainer import Event, Trainer
from chicken_envs.files import write_whole
from chicken_envs.threads import cores

LEG = 15.0  # seconds

Files = dict[str, bytes]  # by path within a run's folder


@dataclass(frozen=True)
class Leg:
    run: Run
    opponent: Entrant | None
    files: Files
    start: Weights | None


def _read(folder: Path, paths: list[Path]) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def _write(folder: Path, files: Files) -> None:
    """In the order in which a trainer saves."""
    for name, content in files.items():
        if name.startswith("checkpoints/"):
            write_whole(folder / name, content)
        elif name != STATE:
            with unless_open(folder / name) as path:
                write_whole(path, content)
    if STATE in files:
        write_whole(folder / STATE, files[STATE])


def _next_leg(run: Run, log: Log, opponent: Entrant | None) -> Leg:
    if not (run.folder / STATE).exists():
        save_state(run.folder, log, {}, {})  # as a trainer does before it trains
    files = _read(run.folder, [run.folder / STATE, *checkpoints_of(run.folder)])
    return Leg(run, opponent, files, None if log.iterations else start_weights(run.spec, run.settings))


def train_leg(leg: Leg) -> Files:
    with tempfile.TemporaryDirectory(prefix="chicken-") as name:
        _write(folder := Path(name), leg.files)
        trainer, start = Trainer(replace(leg.run, folder=folder), leg.opponent, leg.start), None
        for event in trainer.iterations():
            if event == Event.CHECKPOINT or time.monotonic() - (start := start or time.monotonic()) > LEG:
                break
        trainer.save()
        return {name: data for name, data in _read(folder, [*folder.rglob("*")]).items() if data != leg.files.get(name)}


def train_seeds(
    group: Run,
    opponent: Entrant | None,
    callback: Callback | None,
    show_progress: bool,
    workers: int | None,
    ray: str | None,
) -> None:
    """Starts or resumes every seed of a group whose folder has been created."""
    settings = replace(group.settings, threads=group.settings.threads or 1)  # so that any workers give the same weights
    runs = replace(group, settings=settings).runs
    if ray is None:
        workers = min(workers or max(1, cores() // settings.threads), len(runs))
    if opponent and (ray or workers != 1):
        opponent = opponent.packed()
    with ExitStack() as stack:
        stack.enter_context(locked(group.folder))
        for run in runs:
            if not (run.folder / ABOUT).exists():
                create(run)
            stack.enter_context(locked(run.folder))
        logs = {run: checked_log(run) for run in runs}
        for run in runs:
            tidy(run, logs[run])
        pool = stack.enter_context(open_pool(workers, ray))
        stop = stack.enter_context(polite_stop(callback))
        update = stack.enter_context(progress_bar(f"Training {len(runs)} seeds", len(runs), show_progress))
        while not stop.is_asked and (unfinished := [run for run in runs if not logs[run].final]):
            legs = (_next_leg(run, logs[run], opponent) for run in unfinished if not stop.is_asked)
            for leg, files in pool.run(train_leg, legs):
                _write(leg.run.folder, files)
                before, log = logs[leg.run], log_of(leg.run)
                logs[leg.run] = log
                publish(leg.run, log)
                update(sum(each.done(settings) for each in logs.values()), win_rates_note(log))
                if len(log.checkpoints) > max(1, len(before.checkpoints)):
                    stop.at_checkpoint(leg.run)
        for run in runs:
            publish(run, logs[run])
            draw_curve(run, [logs[run]])
        draw_curve(group, list(logs.values()))
