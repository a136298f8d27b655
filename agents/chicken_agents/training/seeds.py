"""Several seeds of one run, on local cores or on Ray.

A seed is trained in legs. Each leg takes the files that it needs to a worker and brings the new ones back, so workers
share no disk, and a worker that dies costs one leg.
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
from chicken_agents.evaluation.matches.entrants import Entrant, enter
from chicken_agents.training.curve import draw_curve
from chicken_agents.training.folder import STATE, Run, locked
from chicken_agents.training.history import History, load_state
from chicken_agents.training.outputs import publish, tidy
from chicken_agents.training.settings import LEAGUE, SELF
from chicken_agents.training.start import start_weights
from chicken_agents.training.train import polite_stop, win_rates_note
from chicken_agents.training.trainer import Trainer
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


def runs_of(group: Run) -> list[Run]:
    """The run of each seed, counting up from the group's."""
    seeds = range(group.settings.seed, group.settings.seed + group.seeds)
    return [Run(group.path / f"seed-{seed}", group.spec, replace(group.settings, seed=seed)) for seed in seeds]


def _read(folder: Path, paths: list[Path]) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def _write(folder: Path, files: Files) -> None:
    for name in sorted(files, key=lambda name: name == STATE):  # the state goes last
        write_whole(folder / name, files[name])


def _next_leg(run: Run, opponent: Entrant | None) -> Leg:
    files = _read(run.path, [run.path / STATE, *checkpoints_of(run.path)])
    return Leg(run, opponent, files, None if STATE in files else start_weights(run.spec, run.settings))


def train_leg(leg: Leg) -> Files:
    with tempfile.TemporaryDirectory(prefix="chicken-") as name:
        _write(folder := Path(name), leg.files)
        opponent = leg.opponent.agent(leg.run.spec, leg.run.settings.seed) if leg.opponent else None
        trainer, start = Trainer(replace(leg.run, path=folder), opponent, leg.start), None
        for _ in trainer.lessons():
            if time.monotonic() - (start := start or time.monotonic()) > LEG:
                break
        trainer.save()
        return {name: data for name, data in _read(folder, [*folder.rglob("*")]).items() if data != leg.files.get(name)}


def train_seeds(
    group: Run, workers: int | None = None, ray: str | None = None, command: str = "", show_progress: bool = False
) -> list[History]:
    """Starts or resumes every seed of a group whose folder has been created."""
    settings = replace(group.settings, threads=group.settings.threads or 1)  # so that any workers give the same weights
    runs = runs_of(replace(group, settings=settings))
    opponent = None if settings.opponent in (SELF, LEAGUE) else enter(settings.opponent, group.spec).packed()
    if ray is None:
        workers = min(workers or max(1, cores() // settings.threads), len(runs))
    with ExitStack() as stack:
        stack.enter_context(locked(group.path))
        histories = {}
        for run in runs:
            if not (run.path / ABOUT).exists():
                run.create(command)
            stack.enter_context(locked(run.path))
            histories[run.path] = load_state(run)[0]
            tidy(run, histories[run.path])
        pool = stack.enter_context(open_pool(workers, ray))
        stop = stack.enter_context(polite_stop())
        update = stack.enter_context(progress_bar(f"Training {len(runs)} seeds", len(runs), show_progress))
        while not stop.is_set() and (unfinished := [run for run in runs if not histories[run.path].final]):
            waiting = (run for run in unfinished if not stop.is_set())
            for leg, files in pool.run(train_leg, (_next_leg(run, opponent) for run in waiting)):
                _write(leg.run.path, files)
                histories[leg.run.path] = history = load_state(leg.run)[0]
                publish(leg.run, history)
                update(sum(each.done(settings) for each in histories.values()), win_rates_note(history))
        for run in runs:
            publish(run, histories[run.path])
            draw_curve(run, [histories[run.path]])
        draw_curve(group, list(histories.values()))
    return list(histories.values())
