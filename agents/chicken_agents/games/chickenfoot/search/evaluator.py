"""The ways to look at a position's plays: the network's first look, rollouts, and the solved endgame."""

from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.beliefs.posterior import Belief, believe
from chicken_agents.games.chickenfoot.beliefs.styles import PRIOR, PRIOR_WITHOUT_ROUGH, Models
from chicken_agents.games.chickenfoot.rough_rival import rough_valuer
from chicken_agents.games.chickenfoot.search import rollouts
from chicken_agents.games.chickenfoot.search.endgame import new_workspace, solve_endgame
from chicken_agents.games.chickenfoot.value_network import valuer_of
from chicken_agents.games.networks import shipped_weights
from chicken_envs import Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.games.interface import NOBODY
from chicken_envs.threads import over_rows

VERSION = 2  # in the names of `search` and its judge; it moves whenever their method or their weights do
LAP_NODES = 50_000  # about what the endgames of one call's rollouts take, which sizes their transposition tables
KNOWN_MOVES = 1 << 14
LOOKS_PER_WORLD, MOST_LOOKS = 8, 100_000  # by the network, at hands that a rival may have held


class Worlds(NamedTuple):
    """Guesses at the unseen tiles. Without `holders`, each is drawn from its key to fit the draws and passes alone."""

    keys: Array
    holders: Array
    are_rough: Array  # whether the one rival plays on as a rough one does
    known: Array  # the networks' moves in them so far; all parts share it

    def part(self, first: int, last: int) -> "Worlds":
        """Those from `first` up to `last`."""
        return Worlds(self.keys[first:last], self.holders[first:last], self.are_rough[first:last], self.known)


def draw_worlds(belief: Belief | None, count: int, key: int, rough_chance: float = 0.0) -> Worlds:
    """`count` worlds from a belief, or without one from the draws and passes."""
    generator = np.random.default_rng(key % 2**64)
    keys = generator.integers(-(2**63), 2**63, count)
    holders = np.empty((0, 0), np.int8) if belief is None else belief.worlds(count, generator)
    return Worlds(keys, holders, generator.random(count) < rough_chance, np.zeros(KNOWN_MOVES, np.int64))


class Evaluator:
    """Guided by `weights`, or else by those of `learned`."""

    def __init__(self, spec: Spec, in_chances: bool = False, weights: Weights | None = None) -> None:
        self.spec, self._weights = spec, weights or shipped_weights(spec)
        careful, rough = valuer_of(self._weights, spec), rough_valuer(spec)
        self.spread, self.models_rough = careful.spread, rough is not None
        self.prior = PRIOR if self.models_rough else PRIOR_WITHOUT_ROUGH
        self._plan = rollouts.Plan(Models(careful, rough or careful, self.models_rough), in_chances)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first release has another plan, and blank weights unless it is `guided`."""
        weights = state["_weights"] if state.get("guided", True) else None
        Evaluator.__init__(self, state["spec"], state["_plan"].in_chances, weights)

    def first_looks(self, position: Array, plays: Array) -> Array:
        """The network's worth of each play."""
        worths = np.zeros(len(plays))
        rollouts.first_looks(position, self.spec.rulebook, self._plan.models.careful, plays, worths)
        return worths

    def belief(self, position: Array, history: Array, worlds: int, key: int, prior: Array | None = None) -> Belief:
        """Where the unseen tiles lie, finely enough for that many worlds. `prior` is a rival's chance of each style."""
        looks = min(max(LOOKS_PER_WORLD * worlds, 200), MOST_LOOKS)
        return believe(
            self.spec, self._plan.models, self.prior if prior is None else prior, position, history, looks, key
        )

    def worlds(self, position: Array, history: Array | None, count: int, key: int) -> Worlds:
        """`count` worlds that fit the position. With a history, the likelier ones come more often."""
        if history is None or not self.hides_tiles(position):
            return draw_worlds(None, count, key)
        return draw_worlds(self.belief(position, history, count, key), count, key)

    def roll_out(self, position: Array, plays: Array, worlds: Worlds, threads: int) -> Array:
        """[world, play]: each play's result in each world."""
        results = np.empty((len(worlds.keys), len(plays)))

        def try_share(first: int, last: int) -> None:
            arguments = self._plan, new_workspace(self.spec, LAP_NODES), plays, *worlds.part(first, last)
            rollouts.try_plays(position, self.spec.rulebook, *arguments, results[first:last])

        over_rows(try_share, len(results), threads)
        return results

    def hides_tiles(self, position: Array) -> bool:
        """With two players and an empty boneyard, the rival holds all that is unseen."""
        return bool(self.spec.players > 2 or position["boneyard"][0])

    def solve(self, position: Array, plays: Array, nodes: int, is_rough: bool = False) -> Array | None:
        """Each play's exact pip margin against a perfect or a rough rival, if nothing is hidden and `nodes` will do."""
        if self.hides_tiles(position):
            return None
        rollouts.deal_unseen(position, self.spec.rulebook)
        return solve_endgame(self.spec, position, plays, nodes, 1 - int(position["to_move"][0]) if is_rough else NOBODY)
