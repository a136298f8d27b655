"""`train`: checks what a user asks for, and starts or resumes that run."""

import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chicken_agents.core.reports.console import rules_text
from chicken_agents.core.workers.pool import MOST_WORKERS
from chicken_agents.evaluation.matches.entrants import Entrant, enter, is_registered
from chicken_agents.evaluation.tasks import TASKS
from chicken_agents.games.networks import shape_of
from chicken_agents.training.folder import free_folder, refuse_used
from chicken_agents.training.learners import LEARNERS
from chicken_agents.training.run import MOST_SEEDS, Run, create
from chicken_agents.training.settings import LEAGUE, SELF, check_settings, settings_for, unused
from chicken_agents.training.start import settle_start
from chicken_agents.training.stopping import Callback
from chicken_envs import GAMES, BadInput, Spec, game_spec
from chicken_envs.agents import spec_of
from chicken_envs.errors import quoted, require
from chicken_envs.files import AnyPath
from chicken_envs.options import whole_number

MACHINE_SETTINGS = ("device", "threads")  # the only ones that a resumed run may change
OBJECT = "an agent given in Python"  # the stored name of an opponent that has no name


def train(
    game: str | Spec | None = None,
    out: AnyPath | None = None,
    callback: Callback | None = None,
    *,
    resume: AnyPath | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    show_progress: bool = False,
    **settings: Any,
) -> Run:
    """Trains an agent, and measures it against the baselines as it learns. Needs the `train` extra.

    Ctrl-C saves the run, and then raises `KeyboardInterrupt`.

    Args:
        game: A game's name, or a spec. The setting `task` may take its place.
        out: A new or empty folder for the run. By default it is `runs/GAME-ALGO-N`.
        callback: Called with the run at each checkpoint after step 0. If it returns `False`, the run is saved and
            stops. With several seeds, it is given the run of the seed that reached the checkpoint.
        resume: The folder of a stopped run to go on with, in place of `game`, `out` and the settings.
        seeds: How many seeds to train, counting up from `seed`.
        workers: How many seeds train at once; by default one a core.
        ray: Trains the seeds on a Ray cluster: `"HOST:PORT"`, `"auto"` or `"local"`.
        show_progress: Shows a progress bar on stderr.
        **settings: Training settings such as `algo`, `minutes` and `opponent`, and rule options such as `players`.
            The opponent may be an agent itself, which must then be given again with `resume`.

    Returns:
        The run, with its `folder`, `metrics` and `agent()`.

    Raises:
        BadInput: For a wrong game, setting or folder, before anything is written; or for an opponent that fails.

    Example:
        >>> import tempfile
        >>> run = train("dice", tempfile.mkdtemp(), target=2000, steps=2000, checkpoints=2, test_games=10)
        >>> run.finished, len(run.metrics["heuristic_win_rate"])
        (True, 3)
    """
    if callback is not None and not callable(callback):
        raise BadInput(f"callback must be a function that takes the run, not {quoted(callback)}.")
    return prepare(game, out, resume, seeds, workers, ray, settings).train(callback, show_progress)


@dataclass(frozen=True)
class Job:
    """A run whose folder exists, and what it needs of this machine."""

    run: Run
    opponent: Entrant | None
    workers: int | None
    ray: str | None

    def train(self, callback: Callback | None, show_progress: bool) -> Run:
        from chicken_agents.training.learners.torch_learner import keeping_torch_threads
        from chicken_agents.training.one_seed import train_one_seed
        from chicken_agents.training.seeds import train_seeds

        with keeping_torch_threads():
            if self.run.seeds > 1:
                train_seeds(self.run, self.opponent, callback, show_progress, self.workers, self.ray)
            else:
                train_one_seed(self.run, self.opponent, callback, show_progress)
        return self.run


def prepare(
    game: str | Spec | None,
    out: AnyPath | None,
    resume: AnyPath | None,
    seeds: int | None,
    workers: int | None,
    ray: str | None,
    keywords: dict[str, Any],
    command: str = "",
) -> Job:
    """Checks all of `train`'s arguments, and only then makes the folder of a new run."""
    task = TASKS.get(check_settings({"task": keywords.get("task")}).get("task", ""))
    if game is None and resume is None and task is None:
        raise BadInput(f"Name a game, {' or '.join(GAMES)}, or give --task NAME or --resume DIR. See --help.")
    if task and resume is None and (game is None or (isinstance(game, str) and spec_of(game).game == task.game)):
        game = task.spec
    old = None if resume is None else Run.open(_folder("resume", resume))
    spec = old.spec if old and game is None else spec_of(game)
    rule_names = [option.name for option in spec.OPTIONS]
    rules = {name: value for name, value in keywords.items() if name in rule_names}
    given = {name: value for name, value in keywords.items() if name not in rules}
    if callable(getattr(agent := given.get("opponent"), "act", None)):
        given["opponent"] = OBJECT
    given = check_settings(given, also=rule_names)
    if old:
        run = _resumed(old, game, rules, given | {"out": out, "seeds": seeds})
    else:
        spec = game_spec(game if isinstance(game, str) else spec, **rules)
        if task and spec != task.spec:
            raise BadInput(f"The task {task.name} is {rules_text(task.spec)}. Leave the game and its rules out.")
        run = _new(spec, out, 1 if seeds is None else whole_number("seeds", seeds, 1, MOST_SEEDS), given, command)
    opponent = _opponent(run, agent)
    _check_machine(run, workers, ray)
    if run.settings.task and (rival := TASKS[run.settings.task].rival):
        enter(rival, run.spec)  # solves the game here, so that no worker waits for it unseen
    if not old:
        if ignored := unused(run.settings.algo, given):
            warnings.warn(f"The {run.settings.algo} learner does not use {' or '.join(ignored)}.", stacklevel=3)
        create(run)
    return Job(run, opponent, workers, ray)


def _folder(name: str, path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"{name} must be the path of a folder, not {quoted(path)}.")
    return Path(path).expanduser()


def _new(spec: Spec, out: AnyPath | None, seeds: int, given: dict[str, Any], command: str) -> Run:
    settings = settle_start(spec, settings_for(spec, **given), keep_hidden="hidden" in given)
    shape_of(spec, LEARNERS[settings.algo].network)  # refuses a game that has no value network
    folder = _folder("out", out) if out else free_folder(f"{settings.task or spec.game}-{settings.algo}")
    refuse_used(folder)
    name = settings.opponent
    if name not in (SELF, LEAGUE) and not is_registered(name) and os.path.exists(file := os.path.expanduser(name)):
        settings = replace(settings, opponent=os.path.abspath(file))  # so that it resumes from any folder
    return Run(folder, spec, settings, seeds, command)


def _resumed(run: Run, game: str | Spec | None, rules: dict[str, Any], given: dict[str, Any]) -> Run:
    """Arguments may be repeated, but only those for the machine may change."""
    if game is not None and spec_of(game).game != run.spec.game:
        raise BadInput(f"{run.folder} is a run of {run.spec.game}. Give --resume without a game.")
    out, seeds = given.pop("out"), given.pop("seeds")
    settings = run.settings.changed(given)
    changed = [name for name, value in vars(settings).items() if value != getattr(run.settings, name)]
    changed = [name for name in changed if name not in MACHINE_SETTINGS]
    if game_spec(game if isinstance(game, Spec) else run.spec, **rules) != run.spec:
        changed.append("rule")
    if out and _folder("out", out).resolve() != run.folder.resolve():
        changed.append("out")
    if seeds not in (None, run.seeds):
        changed.append("seeds")
    if changed:
        flag = changed[0].strip("_").replace("_", "-")
        raise BadInput(f"A resumed run keeps its settings, so --{flag} cannot go with --resume.")
    return replace(run, settings=settings)


def _opponent(run: Run, agent: Any) -> Entrant | None:
    name = run.settings.opponent
    if name == OBJECT and not hasattr(agent, "act"):
        raise BadInput(f"{run.folder} trains against {OBJECT}. Give it again: train(resume=..., opponent=agent).")
    return None if name in (SELF, LEAGUE) else enter(agent if name == OBJECT else name, run.spec)


def _check_machine(run: Run, workers: int | None, ray: str | None) -> None:
    if workers is not None:
        whole_number("workers", workers, 1, MOST_WORKERS)
    if run.seeds == 1 and (ray or workers):
        raise BadInput("--ray and --workers share out seeds: add --seeds N, with N of 2 or more. See also --threads.")
    require("train", "torch", "sb3_contrib", "tensorboard", "matplotlib")
    if ray is None:
        from chicken_agents.training.learners.torch_learner import pick_device

        pick_device(run.settings.device)
    else:
        from chicken_agents.core.workers.cluster import check_address

        require("ray", "ray")
        if str(ray).strip() not in ("auto", "local"):
            check_address(str(ray).strip())
