"""What the tools need to know about playing one game. Each game's folder overrides the parts that it has."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from chicken_agents.core.advisor import Advisor
from chicken_agents.core.play_statistics import PlayStatistics
from chicken_agents.core.presenter import Presenter
from chicken_agents.core.task import Task
from chicken_envs import Agent, BadInput, Spec
from chicken_envs.compiled import Array

if TYPE_CHECKING:
    from chicken_agents.core.best_response import BestResponse
    from chicken_agents.core.fixed_policy import FixedPolicy
    from chicken_agents.core.judge import Judge
    from chicken_agents.core.solved_game import SolvedGame
    from chicken_agents.core.trajectories import Targets
    from chicken_agents.core.weights import Weights


class Support:
    """The defaults are enough for `random`, matches, tournaments and PPO.

    An override imports what it needs inside the method, so that using one part does not load the others.
    """

    scripted: ClassVar[dict[str, Callable[[Spec, int], Agent]]] = {}  # baselines beside `random`, the weakest first
    planners: ClassVar[tuple[str, ...]] = ()  # which of `optimal`, `search` and `rollouts` play this game
    shipped: ClassVar[Path | None] = None  # the folder of `learned`'s weights
    play_statistics: ClassVar[PlayStatistics] = PlayStatistics()
    choice_kinds: ClassVar[tuple[str, ...]] = ("choices",)  # a grade has a row for each
    tasks: ClassVar[tuple[Task, ...]] = ()  # in the benchmark
    hint_effort: ClassVar[int | None] = None  # for judging one position, where that can afford more than a review

    def presenter(self) -> Presenter:
        """The game's rules in words, and what the tables for people show of it."""
        return Presenter()

    def best(self, spec: Spec) -> str:
        """The name of the strongest agent for these rules. It never depends on what is cached."""
        return next(reversed(self.scripted), "random")

    def optimal(self, spec: Spec, seed: int) -> Agent:
        """The perfect player."""
        raise _unsolved(spec)

    def search(self, spec: Spec, seed: int, worlds: int | None) -> Agent:
        """The player that looks ahead through `worlds` guesses at what is hidden."""
        raise BadInput(f"search plays chickenfoot, not {spec.game}. Use the agent best.")

    def rollouts(self, spec: Spec, seed: int) -> Agent:
        """The yardstick of a game that cannot be solved: flat Monte Carlo rollouts."""
        raise BadInput(f"rollouts does not play {spec.title}. Use the agent best.")

    def can_solve(self, spec: Spec) -> bool:
        """Whether every position's chance to win can be worked out, which `judge` and `regret_meter` then use."""
        return False

    def is_solved(self, spec: Spec) -> bool:
        """Whether that has been done already."""
        return False

    def is_quick_to_solve(self, spec: Spec) -> bool:
        """Whether a server may solve these rules because a browser asks, with nobody there to agree."""
        return False

    def solve(self, spec: Spec, scores: Sequence[Sequence[int]], show_progress: bool) -> "SolvedGame":
        """Perfect play, with charts for each of `scores`, or for a spread of scores if there are none."""
        raise _unsolved(spec)

    def best_response(
        self, spec: Spec, rival: "FixedPolicy", starts: slice, gains: int, progress: Callable[[float], None]
    ) -> "BestResponse":
        """The exact best response from those of its `starts`, with its largest `gains`. It may raise `OutOfReach`."""
        from chicken_agents.core.fixed_policy import OutOfReach

        raise OutOfReach(f"{spec.title} has too many ways to go")

    def regret_meter(self, spec: Spec, show_progress: bool = False) -> Callable[[Array, Array, Array], Array]:
        """Solves the game. The result, given `(games, rows, actions)`, is the chance to win that each action loses."""
        raise BadInput(
            f"Luck-free win rates need every move's exact value, as in two-player dice. {spec.title} has none."
        )

    def judge(self, spec: Spec, effort: int | None, threads: int, show_progress: bool) -> "Judge":
        """What values this game's moves, for grades, hints and the coach."""
        raise BadInput(f"There is no judge of {spec.title}'s moves. Measure agents with a match.")

    def advisor(self) -> Advisor:
        """How `advise` reads a position at a real table."""
        return Advisor()

    def kinds_of(self, spec: Spec, observations: Array, masks: Array) -> Array:
        """Each row's place in `choice_kinds`."""
        return np.zeros(len(masks), np.int64)

    def value_shape(self, spec: Spec, kind: str = "value") -> tuple[int, int]:
        """How many inputs and outputs the game's value network has, or with that `kind` its network for any rules."""
        raise _no_value_network(spec)

    def valuer(self, weights: "Weights", spec: Spec) -> Any:
        """A value network in the form that the game's kernels take, for playing under `spec`."""
        return weights.net()

    def popular_options(self, generator: np.random.Generator) -> dict[str, Any]:
        """Random options from the range that people play, without `players`. They may clash."""
        return {}

    def value_kernel(self, kind: str = "value") -> Any:
        """The kernel of an agent that plays by a `valuer`."""
        raise NotImplementedError

    def value_targets(self) -> "type[Targets]":
        """How the value learner teaches that network."""
        raise NotImplementedError

    def training_defaults(self, spec: Spec, algo: str) -> dict[str, Any]:
        """The settings that suit this game better than the learner's own defaults."""
        return {}


def _unsolved(spec: Spec) -> BadInput:
    return BadInput(f"Perfect play is not known for {spec.title}. Use the agent best.")


def _no_value_network(spec: Spec) -> BadInput:
    return BadInput(f"{spec.title} has no value network. Train with --algo ppo.")
