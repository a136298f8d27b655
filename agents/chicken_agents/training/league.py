"""Whom the learner plays in each iteration: itself, one named agent, or a league."""

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.evaluation.matches.entrants import Entrant
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.evaluation import scripted
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.run import Run
from chicken_agents.training.settings import LEAGUE, SELF
from chicken_envs import Agent, load_agent

SNAPSHOTS = 8  # the latest checkpoints, which are members
LEAST_WEIGHT = 0.02  # of a member, so that a beaten one is still met now and then
MEMORY = 500  # games, after which a result counts 1/e as much


class League:
    """Prioritised fictitious self-play: a member is drawn in proportion to (1 - win rate) ** 2 + LEAST_WEIGHT."""

    def __init__(self, run: Run, opponent: Entrant | None = None) -> None:
        """Snapshots are named by their paths within the run's folder. `opponent` is the one that its settings name."""
        self.spec, self.settings, self.folder = run.spec, run.settings, run.folder
        self._standing = [SELF, *scripted(run.spec)] if run.settings.opponent == LEAGUE else [run.settings.opponent]
        self.win_rates = dict.fromkeys(self._standing, 1 / run.spec.players)
        self._agents: dict[str, Agent] = {}
        if opponent:
            self._agents[run.settings.opponent] = opponent.agent(run.spec, run.settings.seed)

    def find(self, name: str) -> Opponent:
        if name != SELF and name not in self._agents:
            if name in self._standing:
                self._agents[name] = load_agent(name, self.spec, self.settings.seed, threads=1)
            else:
                self._agents[name] = NetworkAgent(self.spec, 0, Weights.load(self.folder / name), name, samples=True)
        return Opponent(name, self._agents.get(name))

    def draw(self, iteration: int) -> Opponent:
        weights = (1 - np.array(list(self.win_rates.values()))) ** 2 + LEAST_WEIGHT
        generator = np.random.default_rng([self.settings.seed, iteration, 1])
        return self.find(list(self.win_rates)[generator.choice(len(weights), p=weights / weights.sum())])

    def record(self, results: dict[str, list[float]]) -> None:
        for name, shares in results.items():
            if shares and name in self.win_rates:
                pull = 1 - (1 - 1 / MEMORY) ** len(shares)
                self.win_rates[name] += pull * (sum(shares) / len(shares) - self.win_rates[name])

    def add_snapshot(self, name: str) -> None:
        if self.settings.opponent == LEAGUE:
            self.win_rates[name] = 1 / self.spec.players
            for old in list(self.win_rates)[len(self._standing) : -SNAPSHOTS]:
                del self.win_rates[old]
            self._agents = {name: agent for name, agent in self._agents.items() if name in self.win_rates}
