"""Chickenfoot in the registry."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from chicken_agents.core.advisor import Advisor
from chicken_agents.core.presenter import Presenter
from chicken_agents.core.support import Support
from chicken_agents.games.chickenfoot.play_statistics import STATISTICS
from chicken_agents.games.chickenfoot.popular_rules import popular_options
from chicken_agents.games.chickenfoot.scripted import Heuristic, Novice
from chicken_agents.games.chickenfoot.tasks import TASKS
from chicken_agents.games.chickenfoot.training_defaults import ONE_ROUND, TRAINING_DEFAULTS
from chicken_envs import Agent, Spec
from chicken_envs.compiled import Array

if TYPE_CHECKING:
    from chicken_agents.core.best_response import BestResponse
    from chicken_agents.core.fixed_policy import FixedPolicy
    from chicken_agents.core.judge import Judge
    from chicken_agents.core.solved_game import SolvedGame
    from chicken_agents.core.trajectories import Targets
    from chicken_agents.core.weights import Weights


class ChickenfootSupport(Support):
    scripted: ClassVar = {"novice": Novice, "heuristic": Heuristic}
    planners = ("search", "rollouts")
    shipped = Path(__file__).with_name("shipped")
    tasks = TASKS
    play_statistics = STATISTICS
    choice_kinds = ("with a boneyard", "boneyard empty")

    def presenter(self) -> Presenter:
        from chicken_agents.games.chickenfoot.presenter import ChickenfootPresenter

        return ChickenfootPresenter()

    def best(self, spec: Spec) -> str:
        return "search"

    def search(self, spec: Spec, seed: int, worlds: int | None) -> Agent:
        from chicken_agents.games.chickenfoot.search.agent import Search

        return Search(spec, seed, worlds)

    def rollouts(self, spec: Spec, seed: int) -> Agent:
        from chicken_agents.games.chickenfoot.flat_rollouts import FlatRollouts

        return FlatRollouts(spec, seed)

    def optimal(self, spec: Spec, seed: int) -> Agent:
        from chicken_agents.games.chickenfoot.exact.optimal import Optimal
        from chicken_agents.games.chickenfoot.exact.solution import TABLES

        return Optimal(spec, seed, TABLES.solution(spec, show_progress=True).strategy)

    def solve(self, spec: Spec, scores: Sequence[Sequence[int]], show_progress: bool) -> "SolvedGame":
        from chicken_agents.games.chickenfoot.exact.solution import solved_round

        return solved_round(spec, scores, show_progress)

    def best_response(
        self, spec: Spec, rival: "FixedPolicy", starts: slice, gains: int, progress: Callable[[float], None]
    ) -> "BestResponse":
        from chicken_agents.games.chickenfoot.exact.limits import check_exploitable
        from chicken_agents.games.chickenfoot.exact.response import best_response

        check_exploitable(spec)
        return best_response(spec, rival, starts, gains, progress)

    def judge(self, spec: Spec, effort: int | None, threads: int, show_progress: bool) -> "Judge":
        from chicken_agents.games.chickenfoot.judge import SearchJudge

        return SearchJudge(spec, effort, threads)

    def advisor(self) -> Advisor:
        from chicken_agents.games.chickenfoot.advice.advisor import ChickenfootAdvisor

        return ChickenfootAdvisor()

    def kinds_of(self, spec: Spec, observations: Array, masks: Array) -> Array:
        return (observations[:, spec.fields["boneyard"].start] == 0).astype(np.int64)

    def value_shape(self, spec: Spec, kind: str = "value") -> tuple[int, int]:
        from chicken_agents.games.chickenfoot.features.inputs import blank_unseen, input_range

        return input_range(np.zeros(1, spec.STATE), spec.rulebook, blank_unseen(kind != "value", 1.0)), 1

    def valuer(self, weights: "Weights", spec: Spec) -> Any:
        from chicken_agents.games.chickenfoot.value_network import valuer_of

        return valuer_of(weights, spec)

    def popular_options(self, generator: np.random.Generator) -> dict[str, Any]:
        return popular_options(generator)

    def value_kernel(self, kind: str = "value") -> Any:
        from chicken_agents.games.chickenfoot.value_network import choose

        return choose

    def value_targets(self) -> "type[Targets]":
        from chicken_agents.games.chickenfoot.targets import ChickenfootTargets

        return ChickenfootTargets

    def training_defaults(self, spec: Spec, algo: str) -> dict[str, Any]:
        return TRAINING_DEFAULTS.get(algo, {}) | (ONE_ROUND.get(algo, {}) if spec.rules["rounds"] == 1 else {})
