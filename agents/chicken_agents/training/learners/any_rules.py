"""The value learner for every set of rules at once: it plays under several, and swaps one of them each iteration."""

from functools import lru_cache

import numpy as np

from chicken_agents.core.weights import ANY_RULES
from chicken_agents.games.networks import popular_rules
from chicken_agents.training.learners.value import ValueLearner
from chicken_agents.training.learners.value_actor import Actor
from chicken_agents.training.settings import SELF, Settings
from chicken_envs import BadInput, Spec

RULE_SETS = 10  # in one iteration, and so in every minibatch
TWO_SEATS = 0.25  # the share of sets that are given two seats outright, since most games have two


class AnyRulesLearner(ValueLearner):
    """The run's own rules are only those that its checkpoints are measured under."""

    kind = ANY_RULES

    def __init__(self, spec: Spec, settings: Settings) -> None:
        if settings.opponent != SELF:
            raise BadInput(f"The learner {ANY_RULES} plays only itself, not {settings.opponent}. Leave opponent out.")
        super().__init__(spec, settings)
        self._actor = lru_cache(RULE_SETS)(self._new_actor)

    def _new_actor(self, number: int) -> Actor:
        """Long games get fewer rows, so that each set of rules gives about as many positions."""
        generator = np.random.default_rng([self.settings.seed, number, 1])
        players = 2 if generator.random() < TWO_SEATS else None
        targets = self._targets_for(popular_rules(self.spec.game, generator, players))
        games = self.settings.games / RULE_SETS * self._targets.length / targets.length
        return Actor(targets, max(1, round(games)), self._values, self.games_seed + (number << 65), self.threads)

    def _actors_for(self, number: int) -> list[Actor]:
        return [self._actor(each) for each in range(number, number + RULE_SETS)]
