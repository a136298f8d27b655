"""The factories behind the agents' names. Each imports only what its agent needs."""

import zipfile
from pathlib import Path

from chicken_agents.core.uniform import Random
from chicken_agents.games import support
from chicken_envs import Agent, BadInput, Spec, load_agent


def random(spec: Spec, seed: int) -> Agent:
    """Makes any legal move, each as likely as the others."""
    return Random(spec, seed)


def _scripted(name: str, spec: Spec, seed: int) -> Agent:
    if name not in support(spec).scripted:
        raise BadInput(f"{spec.title} has no {name} agent. Use random, or one of your own.")
    return support(spec).scripted[name](spec, seed)


def novice(spec: Spec, seed: int) -> Agent:
    """Plays as a beginner does."""
    return _scripted("novice", spec, seed)


def heuristic(spec: Spec, seed: int) -> Agent:
    """Plays soundly, by a script."""
    return _scripted("heuristic", spec, seed)


def optimal(spec: Spec, seed: int) -> Agent:
    """Plays perfectly, where the game can be solved."""
    return support(spec).optimal(spec, seed)


def learned(spec: Spec, seed: int) -> Agent:
    """Plays by the shipped network."""
    from chicken_agents.games import networks

    return networks.learned(spec, seed)


def search(spec: Spec, seed: int, *, worlds: int | None = None) -> Agent:
    """Tries its moves in up to `worlds` guesses at what is hidden."""
    return support(spec).search(spec, seed, worlds)


def rollouts(spec: Spec, seed: int) -> Agent:
    """Tries its moves by flat Monte Carlo rollouts. It is a yardstick, and never changes."""
    return support(spec).rollouts(spec, seed)


def best(spec: Spec, seed: int) -> Agent:
    """The strongest that fits the rules. The choice never depends on what is cached, so results repeat anywhere."""
    return load_agent(support(spec).best(spec), spec, seed)


def from_file(spec: Spec, seed: int, path: Path) -> Agent:
    """A run's folder, a weights file, or a stable-baselines3 zip."""
    from chicken_agents.core.checkpoints import weights_of
    from chicken_agents.core.weights import Weights, is_torch_file
    from chicken_agents.games.networks import NetworkAgent
    from chicken_agents.training.sb3.zips import read_zip

    is_zip = path.suffix.lower() == ".zip" or (path.suffix != ".safetensors" and zipfile.is_zipfile(path))
    weights = read_zip(path, spec) if is_zip and not is_torch_file(path) else Weights.load(weights_of(path))
    return NetworkAgent(spec, seed, weights, str(path))
