"""A run: what it is, which its `run.json` says, and what it has come to."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from chicken_agents.core import provenance
from chicken_agents.core.checkpoints import ABOUT
from chicken_agents.training.folder import locked, refuse_used
from chicken_agents.training.log import Log, load_state
from chicken_agents.training.settings import Settings, check_settings
from chicken_envs import Agent, BadInput, Spec, game_spec, load_agent
from chicken_envs.compiled import Array
from chicken_envs.files import AnyPath, read_text, write_whole
from chicken_envs.options import whole_number

FORMAT, VERSION = "chicken-run", 1
MOST_SEEDS = 1000


@dataclass(frozen=True)
class Run:
    """A training run, as `train` returns it. Its figures are read from its folder, so they are always the latest saved.

    Attributes:
        folder: Where its files are. It works wherever an agent is named.
        spec: The game and its rules.
        settings: Every setting, defaults included.
        seeds: How many seeds it trains. With more than one, each has a run of its own in `runs`.
        command: The command that began it, if one did.
    """

    folder: Path
    spec: Spec
    settings: Settings
    seeds: int = 1
    command: str = ""

    @classmethod
    def open(cls, folder: AnyPath) -> "Run":
        """The run in a folder, whether it is finished, stopped or still training."""
        folder = Path(folder).expanduser()
        if not (file := folder / ABOUT).is_file():
            raise BadInput(f"{folder} is not a run's folder: it has no {ABOUT}.")
        text = read_text(file)
        try:
            about: dict[str, Any] = json.loads(text)
            if about["format"] != FORMAT:
                raise BadInput(f"It is not a {FORMAT} file.")
            if whole_number("Its format version", about["version"], 1) > VERSION:
                raise BadInput(f"Its format version is past {VERSION}, the latest known here. Upgrade chicken-envs.")
            settings = Settings().changed(check_settings(about["settings"]))
            if not (settings.minutes or settings.steps):
                raise BadInput("Its settings need minutes or steps.")
            seeds = whole_number("seeds", about["seeds"], 1, MOST_SEEDS)
            return cls(folder, game_spec(about["game"], **about["rules"]), settings, seeds, str(about["command"]))
        except BadInput as error:
            raise BadInput(f"{file}: {error}") from None
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise BadInput(f"{file} is damaged ({type(error).__name__}: {str(error)[:100]}).") from None

    @property
    def runs(self) -> list["Run"]:
        """The run of each seed. With one seed, that is this run."""
        if self.seeds == 1:
            return [self]
        seeds = range(self.settings.seed, self.settings.seed + self.seeds)
        each = ((self.folder / f"seed-{seed}", replace(self.settings, seed=seed)) for seed in seeds)
        return [Run(folder, self.spec, settings, 1, self.command) for folder, settings in each]

    @property
    def metrics(self) -> dict[str, Array]:
        """The columns of `metrics.csv` by name, with a row for each checkpoint and NaN where there is no figure.

        With several seeds, their rows follow each other, and a column `seed` tells them apart.
        """
        rows = [
            ({"seed": run.settings.seed} if self.seeds > 1 else {}) | checkpoint.row()
            for run in self.runs
            for checkpoint in log_of(run).checkpoints
        ]
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: np.array([np.nan if row.get(name) is None else row[name] for row in rows]) for name in names}

    @property
    def finished(self) -> bool:
        """Whether it has trained to its end and been measured, and was not only stopped."""
        return all(log_of(run).final for run in self.runs)

    @property
    def results(self) -> dict[str, Any]:
        """What `train.py --json` prints. Once the run is finished, `"against"` has the best weights' win rates."""
        if self.seeds > 1:
            return {"folder": str(self.folder), "seeds": [run.results for run in self.runs]}
        return {"folder": str(self.folder)} | results_of(self, log_of(self))

    def agent(self) -> Agent:
        """An agent that plays by the run's best weights so far."""
        return load_agent(self.folder, self.spec)


def log_of(run: Run) -> Log:
    return load_state(run.folder)[0]


def results_of(run: Run, log: Log) -> dict[str, Any]:
    best = log.best(run.settings)
    return {
        "game": run.spec.game,
        "seed": run.settings.seed,
        "opponent": run.settings.opponent,
        "finished": bool(log.final),
        "steps": log.steps,
        "choices": log.choices,
        "seconds": round(log.seconds, 1),
        "best_steps": best.steps if best else None,
        "against": {name: asdict(score) for name, score in log.final.items()},
        **({"task": {"name": run.settings.task} | log.final_task.to_dict()} if log.final_task else {}),
    }


def create(run: Run) -> None:
    """Makes a run's folder, which must be new or empty."""
    refuse_used(run.folder)
    run.folder.mkdir(parents=True, exist_ok=True)
    libraries = {name: metadata.version(name) for name in ("torch", "sb3-contrib")}
    about = {
        "format": FORMAT,
        "version": VERSION,
        "game": run.spec.game,
        "rules": run.spec.options,
        "settings": run.settings.stored(),
        "seed": run.settings.seed,
        "seeds": run.seeds,
        "command": run.command,
        "versions": provenance.versions() | libraries,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    with locked(run.folder):
        refuse_used(run.folder)
        write_whole(run.folder / ABOUT, json.dumps(about, indent=2) + "\n")
