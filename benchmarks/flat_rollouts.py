"""`benchmarks.flat_rollouts:agent`, an earlier name of the built-in agent `rollouts`."""

from chicken_agents.games.chickenfoot.flat_rollouts import WORLDS, FlatRollouts, choose, pip_margin

__all__ = ["WORLDS", "FlatRollouts", "agent", "choose", "pip_margin"]

agent = FlatRollouts
