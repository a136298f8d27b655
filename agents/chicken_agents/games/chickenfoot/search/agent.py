"""`search`: races the legal plays through sampled worlds, dropping each as soon as it is clearly behind."""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.checks import checked_histories
from chicken_agents.core.row_loop import NO_MOVE, read_row
from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.search.evaluator import VERSION, Evaluator, Worlds
from chicken_agents.games.chickenfoot.search.rollouts import LONG_ROUND
from chicken_envs import Context, Spec
from chicken_envs.compiled.jit import Array
from chicken_envs.options import whole_number
from chicken_envs.threads import cores

WORLDS, MOST_WORLDS = 200, 1_000_000
FIRST_LAP = 32  # worlds; each later lap adds half as many as came before
MOST_PLAYS = 6  # with a large set, whose hands can have dozens, only the network's favourites are tried
TRUST = 24  # the network's first look counts as this many worlds
CLEARLY = 2.0  # standard errors
NODES_PER_WORLD = 20_000


class Search(BuiltInAgent):
    """`worlds` is the most that any play is tried in. Given a context, it reads the rivals' hands from their plays."""

    slow = True
    has_memory = reads_history_in_endgames = False

    def __init__(self, spec: Spec, seed: int, worlds: int = WORLDS, weights: Weights | None = None) -> None:
        super().__init__(spec, seed)
        self.worlds, self.threads = whole_number("worlds", worlds, 1, MOST_WORLDS), cores()
        self.name = f"search-v{VERSION}:worlds={self.worlds}"
        self._evaluator = Evaluator(spec, weights=weights)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first release has another name for the evaluator, and an earlier version's name."""
        vars(self).update(state)
        if "_lookout" in state:
            self._evaluator, self.name = vars(self).pop("_lookout"), f"search-v{VERSION}:worlds={self.worlds}"

    def act(self, observations: Any, masks: Any, keys: Any = None, context: Context | None = None) -> Array:
        """As `BuiltInAgent.act`. Without a context, its worlds fit the round's draws and passes and nothing more."""
        observations, masks, keys = self._checked(observations, masks, keys)
        histories = None if context is None else checked_histories(self.spec, context.histories, len(masks))
        return self._choose_all(observations, masks, keys, histories)

    def _kernel(self) -> tuple[Any, ...]:
        return (self._choose,)

    def _choose(self, first: int, last: int, _: Array, __: Array, *rows: Any) -> None:
        observations, masks, keys, actions, histories = rows
        threads = max(1, self.threads // max(len(masks), 1))  # those that sharing out the rows leaves idle
        for row in range(first, last):
            position, moves = read_row(self.spec, observations[row], masks[row])
            if len(moves) < 2:
                actions[row] = next(iter(moves if len(moves) else np.flatnonzero(masks[row])), NO_MOVE)
            elif (margins := self._evaluator.solve(position, moves, self.worlds * NODES_PER_WORLD)) is not None:
                best = moves[margins == margins.max()]  # of these, the network likes those that invite a slip
                actions[row] = best[self._evaluator.first_looks(position, best).argmax()]
            else:
                history = None if histories is None else histories[row]
                worlds = self._evaluator.worlds(position, history, self.worlds, int(keys[row]))
                actions[row] = self._race(position, moves, worlds, threads)

    def _race(self, position: Array, plays: Array, worlds: Worlds, threads: int) -> int:
        looks = self._evaluator.first_looks(position, plays)
        most = MOST_PLAYS if self.spec.rulebook["tiles"][0] > LONG_ROUND else len(plays)
        starters = np.sort(np.argsort(-looks, kind="stable")[:most])
        plays, looks, results = plays[starters], looks[starters], np.empty((0, len(starters)))
        while True:
            lap = worlds.part(len(results), len(results) + max(FIRST_LAP, len(results) // 2))
            results = np.concatenate([results, self._evaluator.roll_out(position, plays, lap, threads)])
            totals = results.sum(axis=0) + TRUST * looks
            leader = totals.argmax()
            noise = (results - results[:, leader, None]).std(axis=0) * np.sqrt(len(results))
            close = totals[leader] - totals <= CLEARLY * noise
            if len(results) == self.worlds or not noise[close].any():
                return int(plays[leader])
            plays, looks, results = plays[close], looks[close], results[:, close]
