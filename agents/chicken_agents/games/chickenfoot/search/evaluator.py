"""The ways to look at a position's plays: the network's first look, rollouts, and the solved endgame."""

from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.beliefs.posterior import Belief, believe
from chicken_agents.games.chickenfoot.search import rollouts
from chicken_agents.games.chickenfoot.search.endgame import new_workspace, solve_endgame
from chicken_agents.games.chickenfoot.value_network import valuer_of
from chicken_agents.games.networks import shipped_weights
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.threads import over_rows

VERSION = 2  # in the names of `search` and its judge; it moves whenever their method or their weights do
LAP_NODES = 50_000  # about what the endgames of one call's rollouts take, which sizes their transposition tables
LOOKS_PER_WORLD, MOST_LOOKS = 8, 100_000  # by the network, at hands that a rival may have held


class Worlds(NamedTuple):
    """Guesses at the unseen tiles. Without `holders`, each is drawn from its key to fit the draws and passes alone."""

    keys: Array
    holders: Array

    def part(self, first: int, last: int) -> "Worlds":
        """Those from `first` up to `last`."""
        return Worlds(self.keys[first:last], self.holders[first:last])


class Evaluator:
    """Guided by `weights`, or else by those of `learned`."""

    def __init__(self, spec: Spec, in_chances: bool = False, weights: Weights | None = None) -> None:
        self.spec, self._weights = spec, weights or shipped_weights(spec)
        self._plan = rollouts.Plan(valuer_of(self._weights, spec), in_chances)
        self.spread = self._plan.valuer.spread

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first release has another plan, and blank weights unless it is `guided`."""
        weights = state["_weights"] if state.get("guided", True) else None
        Evaluator.__init__(self, state["spec"], state["_plan"].in_chances, weights)

    def first_looks(self, position: Array, plays: Array) -> Array:
        """The network's worth of each play."""
        worths = np.zeros(len(plays))
        rollouts.first_looks(position, self.spec.rulebook, self._plan.valuer, plays, worths)
        return worths

    def belief(self, position: Array, history: Array, worlds: int, key: int) -> Belief:
        """Where the unseen tiles lie, worked out finely enough to draw that many worlds from."""
        looks = min(max(LOOKS_PER_WORLD * worlds, 200), MOST_LOOKS)
        return believe(self.spec, self._plan.valuer, position, history, looks, key)

    def worlds(self, position: Array, history: Array | None, count: int, key: int) -> Worlds:
        """`count` worlds that fit the position. With a history, the likelier ones come more often."""
        generator = np.random.default_rng(key % 2**64)
        keys = generator.integers(-(2**63), 2**63, count)
        if history is None or not self._hides_tiles(position):
            return Worlds(keys, np.empty((0, 0), np.int8))
        return Worlds(keys, self.belief(position, history, count, key).worlds(count, generator))

    def roll_out(self, position: Array, plays: Array, worlds: Worlds, threads: int) -> Array:
        """[world, play]: each play's result in each world."""
        results = np.empty((len(worlds.keys), len(plays)))

        def try_share(first: int, last: int) -> None:
            arguments = self._plan, new_workspace(self.spec, LAP_NODES), plays, *worlds.part(first, last)
            rollouts.try_plays(position, self.spec.rulebook, *arguments, results[first:last])

        over_rows(try_share, len(results), threads)
        return results

    def _hides_tiles(self, position: Array) -> bool:
        return bool(self.spec.players > 2 or position["boneyard"][0])

    def solve(self, position: Array, plays: Array, nodes: int) -> Array | None:
        """Each play's exact pip margin, if nothing is hidden and `nodes` are enough."""
        if self._hides_tiles(position):
            return None
        rollouts.deal_unseen(position, self.spec.rulebook)
        return solve_endgame(self.spec, position, plays, nodes)
