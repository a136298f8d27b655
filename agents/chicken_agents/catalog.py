"""The factories behind the agents' names. Each imports only what its agent needs."""

from chicken_agents.scripted import chickenfoot, dice
from chicken_agents.scripted.uniform import Random
from chicken_envs import Agent, Spec


def random(spec: Spec, seed: int) -> Agent:
    return Random(spec, seed)


def novice(spec: Spec, seed: int) -> Agent:
    return {"dice": dice.Novice, "chickenfoot": chickenfoot.Novice}[spec.game](spec, seed)


def heuristic(spec: Spec, seed: int) -> Agent:
    return {"dice": dice.Heuristic, "chickenfoot": chickenfoot.Heuristic}[spec.game](spec, seed)


def optimal(spec: Spec, seed: int) -> Agent:
    from chicken_agents.dice.optimal import Optimal

    return Optimal(spec, seed)
