"""Import paths and names from earlier releases, which users' programs, pickles and SB3 zips still hold.

Nothing in this repository uses them. The environments' own are in `chicken_envs/old_names.py`.
"""

import importlib.util
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple

_PACKAGE = "chicken_agents."

# Where each module is now. The entry of a package also serves those of its modules that have none.
MOVED = {
    "advice": "games.chickenfoot.advice",
    "advice.chickenfoot": "games.chickenfoot.advice.position",
    "advice.choices": "apps.coach.choices",
    "advice.dice": "games.dice.advice",
    "base": "core.agent",
    "cli": "apps.cli",
    "dice": "games.dice",
    "dice.playouts": "games.dice.judge",
    "dice.table": "games.dice.solved_values",
    "grading": "evaluation.grading",
    "grading.display": "core.reports.console",
    "grading.tally": "evaluation.grading.totals",
    "lanes": "core.simd",
    "matches": "evaluation.matches",
    "matches.habits": "core.play_statistics",
    "matches.intervals": "core.statistics.intervals",
    "matches.journal": "evaluation.tournaments.journal",
    "matches.luck": "games.dice.regret",
    "matches.pieces": "evaluation.matches.chunks",
    "matches.provenance": "core.provenance",
    "matches.quantiles": "core.statistics.quantiles",
    "matches.ratings": "evaluation.tournaments.ratings",
    "matches.standings": "evaluation.tournaments.standings",
    "matches.tournament": "evaluation.tournaments.tournament",
    "matches.tournament_plots": "evaluation.tournaments.plots",
    "matches.tournament_report": "evaluation.tournaments.report",
    "matches.wording": "evaluation.matches.formatting",
    "network": "core",
    "network.agent": "games.networks",
    "network.chickenfoot": "games.chickenfoot.value_network",
    "network.chickenfoot_doubles": "games.chickenfoot.features.doubles",
    "network.chickenfoot_inputs": "games.chickenfoot.features.inputs",
    "network.chickenfoot_shape": "games.chickenfoot.features.shape",
    "network.dice": "games.dice.value_network",
    "network.net": "core.mlp",
    "network.policy": "core.policy",
    "network.standings": "games.chickenfoot.win_chance",
    "network.weights": "core.weights",
    "people": "apps",
    "people.coach.words": "apps.coach.formatting",
    "people.report": "apps.study.report",
    "people.report.words": "apps.study.report.formatting",
    "people.shelf": "apps.coach.review_cache",
    "people.study.plan": "apps.study.study_file",
    "people.web.hall": "apps.web.game_manager",
    "people.web.lanes": "apps.web.executor",
    "people.web.scribe": "apps.web.move_writer",
    "people.web.usher": "apps.web.study_service",
    "progress": "core.progress",
    "reports": "core.reports",
    "runs": "training",
    "runs.exams": "training.evaluation",
    "runs.history": "training.log",
    "runs.sitting": "training.one_seed",
    "runs.wording": "training.formatting",
    "sb3": "training.sb3",
    "scripted": "core",
    "scripted.chickenfoot": "games.chickenfoot.scripted",
    "scripted.dice": "games.dice.scripted",
    "scripted.script": "core.scripted",
    "scripted.uniform": "core.uniform",
    "search": "games.chickenfoot.search",
    "search.judge": "games.chickenfoot.judge",
    "search.lookout": "games.chickenfoot.search.evaluator",
    "training.chickenfoot_lessons": "games.chickenfoot.targets",
    "training.dice_lessons": "games.dice.targets",
    "training.learner": "training.learners.learner",
    "training.muon": "training.learners.muon",
    "training.notes": "core.trajectories",
    "training.ppo": "training.learners.ppo",
    "training.ppo_games": "training.learners.ppo_games",
    "training.sparse_model": "training.learners.sparse_model",
    "training.value": "training.learners.value",
    "workers": "core.workers",
}

# By old module: the names that its successor no longer has, each with the module and name that it has now.
RENAMED: dict[str, dict[str, str]] = {
    "base": {
        "NO_MOVE": "core.row_loop:NO_MOVE",
        "read_choices": "core.row_loop:read_choices",
        "list_choices": "old_names:list_choices",
    },
    "dice.table": {"Table": "games.dice.solved_values:ValueTable"},
    "matches.tournament": {"tally_piece": "evaluation.tournaments.tournament:tally_chunk"},
    "people.study.plan": {"Plan": "apps.study.study_file:Study", "read_plan": "apps.study.study_file:read_study"},
    "reports.page": {"Html": "core.reports.page:Markup"},
    "runs.folder": {name: f"core.checkpoints:{name}" for name in ("weights_of", "checkpoint_name", "checkpoints_of")}
    | {"Run": "training.run:Run"},
    "search.lookout": {"Lookout": "games.chickenfoot.search.evaluator:Evaluator"},
    "search.rollouts": {"Plan": "old_names:RolloutPlan"},
}


class RolloutPlan(NamedTuple):
    """As a pickled `search` holds it."""

    valuer: Any
    guided: bool
    in_chances: bool


def list_choices(spec: Any, observation: Any, mask: Any) -> Any:
    """The moves that `read_row` lists."""
    return resolve_name("chicken_agents.core.row_loop:read_row")(spec, observation, mask)[1]


def _successor(old: str) -> str | None:
    parent, _, leaf = old.rpartition(".")
    if old in MOVED or not parent:
        return MOVED.get(old)
    return (package := _successor(parent)) and f"{package}.{leaf}"


class _OldModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        successor = _successor(name.removeprefix(_PACKAGE)) if name.startswith(_PACKAGE) else None
        found = successor and importlib.util.find_spec(_PACKAGE + successor)
        return ModuleSpec(name, self, is_package=bool(found.submodule_search_locations)) if found else None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_PACKAGE)
        successor = importlib.import_module(f"{_PACKAGE}{_successor(old)}")
        for name, value in vars(successor).items():
            if not name.startswith("__") and not (hasattr(module, "__path__") and isinstance(value, ModuleType)):
                setattr(module, name, value)
        for name, home in RENAMED.get(old, {}).items():
            setattr(module, name, resolve_name(_PACKAGE + home))


sys.meta_path.insert(0, _OldModules())  # first, since an updated clone keeps the old folders for their __pycache__
