"""Chicken Dice in the registry."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from chicken_agents.core.advisor import Advisor
from chicken_agents.core.presenter import Presenter
from chicken_agents.core.support import Support
from chicken_agents.games.dice.play_statistics import STATISTICS
from chicken_agents.games.dice.popular_rules import popular_options
from chicken_agents.games.dice.scripted import Heuristic, Novice
from chicken_agents.games.dice.tasks import TASKS
from chicken_agents.games.dice.training_defaults import TRAINING_DEFAULTS
from chicken_envs import Agent, Spec
from chicken_envs.compiled import Array
from chicken_envs.games.dice.state import BANK, FIRST_KEEP

if TYPE_CHECKING:
    from chicken_agents.core.judge import Judge
    from chicken_agents.core.solved_game import SolvedGame
    from chicken_agents.core.trajectories import Targets
    from chicken_agents.core.weights import Weights


class DiceSupport(Support):
    scripted: ClassVar = {"novice": Novice, "heuristic": Heuristic}
    planners = ("optimal",)
    shipped = Path(__file__).with_name("shipped")
    tasks = TASKS
    play_statistics = STATISTICS
    choice_kinds = ("keeps", "bank or roll", "steals")
    hint_effort = 1000

    def presenter(self) -> Presenter:
        from chicken_agents.games.dice.presenter import DicePresenter

        return DicePresenter()

    def best(self, spec: Spec) -> str:
        return "optimal" if self.can_solve(spec) else "learned"

    def optimal(self, spec: Spec, seed: int) -> Agent:
        from chicken_agents.games.dice.optimal import Optimal

        return Optimal(spec, seed)

    def can_solve(self, spec: Spec) -> bool:
        from chicken_agents.games.dice.solution import can_solve

        return can_solve(spec)

    def is_solved(self, spec: Spec) -> bool:
        from chicken_agents.games.dice.solution import is_solved

        return is_solved(spec)

    def is_quick_to_solve(self, spec: Spec) -> bool:
        return bool(spec.rules["target"] <= 10_000)  # up to the usual game

    def solve(self, spec: Spec, scores: Sequence[Sequence[int]], show_progress: bool) -> "SolvedGame":
        from chicken_agents.games.dice.chart_views import solved_dice

        return solved_dice(spec, scores, show_progress)

    def regret_meter(self, spec: Spec, show_progress: bool = False) -> Callable[[Array, Array, Array], Array]:
        from chicken_agents.games.dice.regret import regrets
        from chicken_agents.games.dice.solution import solution

        return partial(regrets, solution(spec, show_progress))

    def judge(self, spec: Spec, effort: int | None, threads: int, show_progress: bool) -> "Judge":
        from chicken_agents.games.dice.judge import ExactJudge, PlayoutJudge

        is_exact = self.is_solved(spec) or self.can_solve(spec)
        return ExactJudge(spec, show_progress) if is_exact else PlayoutJudge(spec, effort, threads)

    def advisor(self) -> Advisor:
        from chicken_agents.games.dice.advice import DiceAdvisor

        return DiceAdvisor()

    def kinds_of(self, spec: Spec, observations: Array, masks: Array) -> Array:
        return np.where(masks[:, FIRST_KEEP:].any(axis=1), 0, np.where(masks[:, BANK], 1, 2))

    def value_shape(self, spec: Spec, kind: str = "value") -> tuple[int, int]:
        from chicken_agents.games.dice.any_rules import INPUTS
        from chicken_agents.games.dice.value_network import input_range

        return (input_range(np.zeros(1, spec.STATE), spec.rulebook), spec.players) if kind == "value" else (INPUTS, 1)

    def valuer(self, weights: "Weights", spec: Spec) -> Any:
        from chicken_agents.games.dice.value_network import valuer_of

        return valuer_of(weights, spec)

    def popular_options(self, generator: np.random.Generator) -> dict[str, Any]:
        return popular_options(generator)

    def value_kernel(self, kind: str = "value") -> Any:
        from chicken_agents.games.dice import lookahead, value_network

        return value_network.choose if kind == "value" else lookahead.choose

    def value_targets(self) -> "type[Targets]":
        from chicken_agents.games.dice.targets import DiceTargets

        return DiceTargets

    def training_defaults(self, spec: Spec, algo: str) -> dict[str, Any]:
        return TRAINING_DEFAULTS.get(algo, {})
