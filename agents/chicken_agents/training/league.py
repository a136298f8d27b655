"""Whom the learner plays in each lesson: itself, one named agent, or a league."""

import traceback
from pathlib import Path

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.weights import Weights
from chicken_agents.games.networks import NetworkAgent
from chicken_agents.training.evaluation import SCRIPTED
from chicken_agents.training.learners.learner import Opponent
from chicken_agents.training.settings import LEAGUE, SELF, Settings
from chicken_envs import Agent, BadInput, Spec, load_agent
from chicken_envs.compiled.jit import Array
from chicken_envs.errors import describe

SNAPSHOTS = 8  # the latest checkpoints, which are members
FLOOR = 0.02  # of a member's weight, so that a beaten one is still met now and then
MEMORY = 500  # games, after which a result counts 1/e as much


class _Guest:
    """A user's agent, whose errors end a run as any other mistake does."""

    def __init__(self, name: str, agent: Agent) -> None:
        self.name, self._agent = name, agent

    def act(self, observations: Array, masks: Array, keys: Array | None = None) -> Array:
        try:
            return self._agent.act(observations, masks, keys)
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise BadInput(
                f"The opponent {self.name} raised {describe(error)}, at {frame.filename} line {frame.lineno}. "
                "Mend it, and go on with --resume."
            ) from error


class League:
    """Members are drawn in proportion to (1 - win rate) ** 2 + FLOOR: more often where the learner does worse."""

    def __init__(self, spec: Spec, settings: Settings, folder: Path, named: Agent | None = None) -> None:
        """Snapshots are named by their paths within `folder`. `named` stands in for the agent that settings name."""
        self.spec, self.settings, self.folder = spec, settings, folder
        members = (SELF, *SCRIPTED) if settings.opponent == LEAGUE else (settings.opponent,)
        self.win_rates = dict.fromkeys(members, 1 / spec.players)
        self._named = named
        self._agents: dict[str, Agent] = {}

    def find(self, name: str) -> Opponent:
        if name != SELF and name not in self._agents:
            if name in (*SCRIPTED, self.settings.opponent):
                agent = self._named or load_agent(name, self.spec, self.settings.seed, threads=1)
                self._agents[name] = agent if isinstance(agent, BuiltInAgent) else _Guest(name, agent)
            else:
                self._agents[name] = NetworkAgent(self.spec, 0, Weights.load(self.folder / name), name, samples=True)
        return Opponent(name, self._agents.get(name))

    def draw(self, lesson: int) -> Opponent:
        weights = (1 - np.array(list(self.win_rates.values()))) ** 2 + FLOOR
        generator = np.random.default_rng([self.settings.seed, lesson, 1])
        return self.find(list(self.win_rates)[generator.choice(len(weights), p=weights / weights.sum())])

    def record(self, results: dict[str, list[float]]) -> None:
        for name, shares in results.items():
            if shares and name in self.win_rates:
                pull = 1 - (1 - 1 / MEMORY) ** len(shares)
                self.win_rates[name] += pull * (sum(shares) / len(shares) - self.win_rates[name])

    def add_snapshot(self, name: str) -> None:
        if self.settings.opponent == LEAGUE:
            self.win_rates[name] = 1 / self.spec.players
            for old in list(self.win_rates)[1 + len(SCRIPTED) : -SNAPSHOTS]:
                del self.win_rates[old]
            self._agents = {name: agent for name, agent in self._agents.items() if name in self.win_rates}
