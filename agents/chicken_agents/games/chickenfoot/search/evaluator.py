"""The three ways to look at a position's plays: the network's first look, rollouts, and the solved endgame."""

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.search import rollouts
from chicken_agents.games.chickenfoot.search.endgame import new_workspace, solve_endgame
from chicken_agents.games.chickenfoot.value_network import valuer_of
from chicken_agents.games.chickenfoot.win_chance import round_spread
from chicken_agents.games.networks import shipped_weights
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.threads import over_rows

LAP_NODES = 50_000  # about what the endgames of one call's rollouts take, which sizes their transposition tables


class Evaluator:
    """Guided by `weights`, or else by the shipped network where it fits the rules, or else by `heuristic`."""

    def __init__(self, spec: Spec, in_chances: bool = False, weights: Weights | None = None) -> None:
        self.spec, weights = spec, weights or shipped_weights(spec)
        self.guided = weights is not None
        unused = [(np.zeros((1, 1), np.float32), np.zeros(1, np.float32))]
        self._weights = weights or Weights(spec, "value", unused, spread=round_spread(spec))
        self.spread = self._weights.spread
        self._plan = rollouts.Plan(valuer_of(self._weights), self.guided, in_chances)

    def first_looks(self, position: Array, plays: Array) -> Array:
        """The network's worth of each play, or zeros without one."""
        worths = np.zeros(len(plays))
        if self.guided:
            rollouts.first_looks(position, self.spec.rulebook, self._plan.valuer, plays, worths)
        return worths

    def roll_out(self, position: Array, plays: Array, keys: Array, threads: int) -> Array:
        """[world, play]: each play's result in the world of each key."""
        results = np.empty((len(keys), len(plays)))

        def try_share(first: int, last: int) -> None:
            workspace, share = new_workspace(self.spec, LAP_NODES), slice(first, last)
            rollouts.try_plays(position, self.spec.rulebook, self._plan, workspace, plays, keys[share], results[share])

        over_rows(try_share, len(keys), threads)
        return results

    def solve(self, position: Array, plays: Array, nodes: int) -> Array | None:
        """Each play's exact pip margin, if nothing is hidden and `nodes` are enough."""
        if self.spec.players > 2 or position["boneyard"][0]:
            return None
        rollouts.deal_unseen(position, self.spec.rulebook)
        return solve_endgame(self.spec, position, plays, nodes)


def world_keys(key: int, count: int) -> Array:
    return np.random.default_rng(key % 2**64).integers(-(2**63), 2**63, count)
