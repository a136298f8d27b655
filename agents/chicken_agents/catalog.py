"""The factories behind the agents' names. Each imports only what its agent needs."""

import zipfile
from pathlib import Path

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


def learned(spec: Spec, seed: int) -> Agent:
    from chicken_agents.network import agent

    return agent.learned(spec, seed)


def search(spec: Spec, seed: int, *, worlds: int | None = None) -> Agent:
    from chicken_agents.search.agent import Search

    return Search(spec, seed) if worlds is None else Search(spec, seed, worlds)


def best(spec: Spec, seed: int) -> Agent:
    """The strongest that fits the rules. The choice never depends on what is cached, so results repeat anywhere."""
    if spec.game == "chickenfoot":
        return search(spec, seed)
    from chicken_agents.dice.solution import can_solve
    from chicken_agents.network.agent import shipped_weights

    return (optimal if can_solve(spec) else learned if shipped_weights(spec) else heuristic)(spec, seed)


def from_file(spec: Spec, seed: int, path: Path) -> Agent:
    """A run's folder, a weights file, or a stable-baselines3 zip."""
    from chicken_agents.network.agent import NetworkAgent
    from chicken_agents.network.weights import Weights
    from chicken_agents.runs.folder import weights_of
    from chicken_agents.sb3.zips import read_zip

    is_zip = path.suffix.lower() == ".zip" or (path.suffix != ".safetensors" and zipfile.is_zipfile(path))
    return NetworkAgent(spec, seed, read_zip(path, spec) if is_zip else Weights.load(weights_of(path)), str(path))
