"""`search`: races the legal plays through sampled worlds, dropping each as soon as it is clearly behind."""

from typing import Any

import numpy as np

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.checks import checked_histories
from chicken_agents.core.row_loop import NO_MOVE, read_row
from chicken_agents.core.weights import Weights
from chicken_agents.games.chickenfoot.beliefs.impressions import Impressions
from chicken_agents.games.chickenfoot.beliefs.posterior import Belief
from chicken_agents.games.chickenfoot.beliefs.styles import ROUGH
from chicken_agents.games.chickenfoot.search.evaluator import VERSION, Evaluator, Worlds, draw_worlds
from chicken_agents.games.chickenfoot.search.rollouts import LONG_ROUND
from chicken_envs import Context, Spec, game_spec
from chicken_envs.compiled.jit import Array
from chicken_envs.options import whole_number
from chicken_envs.threads import cores

WORLDS, MOST_WORLDS = 200, 1_000_000
WORLDS_AT_DEFAULT_RULES = 640  # for two, whose short rounds make worlds cheap
FIRST_LAP = 32  # worlds; each later lap adds half as many as came before
MOST_PLAYS = 6  # with a large set, whose hands can have dozens, only the network's favourites are tried
TRUST = 24  # the network's first look counts as this many worlds
CLEARLY = 2.0  # standard errors
NODES_PER_WORLD = 20_000
WORTH_A_TRAP = 0.03  # with less chance that the rival is a rough one, an endgame is solved for perfect play alone


class Search(BuiltInAgent):
    """`worlds` is the most that any play is tried in. Given a context, it reads the rivals' hands from their plays."""

    slow = True
    reads_history_in_endgames = False  # unless it has memory

    def __init__(self, spec: Spec, seed: int, worlds: int | None = None, weights: Weights | None = None) -> None:
        super().__init__(spec, seed)
        if worlds is None:
            worlds = WORLDS_AT_DEFAULT_RULES if spec == game_spec(spec.game) else WORLDS
        self.worlds, self.threads = whole_number("worlds", worlds, 1, MOST_WORLDS), cores()
        self.name = f"search-v{VERSION}:worlds={self.worlds}"
        self._evaluator = Evaluator(spec, weights=weights)
        self._impressions = Impressions(self._evaluator.prior)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of the first release has another name for the evaluator, and an earlier version's name."""
        vars(self).update(state)
        if "_lookout" in state:
            self._evaluator, self.name = vars(self).pop("_lookout"), f"search-v{VERSION}:worlds={self.worlds}"
            self._impressions = Impressions(self._evaluator.prior)

    @property
    def has_memory(self) -> bool:
        """Where it has a model of a rough rival, it sizes its rival up over the whole game."""
        return self._evaluator.models_rough

    def forget(self, ids: Array) -> None:
        """Called when these games are over."""
        self._impressions.forget(ids)

    def act(self, observations: Any, masks: Any, keys: Any = None, context: Context | None = None) -> Array:
        """As `BuiltInAgent.act`. Without a context, its worlds fit the round's draws and passes and nothing more."""
        observations, masks, keys = self._checked(observations, masks, keys)
        histories = None if context is None else checked_histories(self.spec, context.histories, len(masks))
        ids = context.ids.tolist() if context is not None and self.has_memory else None
        return self._choose_all(observations, masks, keys, histories, ids)

    def _kernel(self) -> tuple[Any, ...]:
        return (self._choose,)

    def _choose(self, first: int, last: int, _: Array, __: Array, *rows: Any) -> None:
        observations, masks, keys, actions, histories, ids = rows
        threads = max(1, self.threads // max(len(masks), 1))  # those that sharing out the rows leaves idle
        for row in range(first, last):
            position, moves = read_row(self.spec, observations[row], masks[row])
            if len(moves) < 2:
                actions[row] = next(iter(moves if len(moves) else np.flatnonzero(masks[row])), NO_MOVE)
                continue
            key, belief = int(keys[row]), None
            if histories is not None and (ids or self._evaluator.hides_tiles(position)):
                belief = self._read(position, histories[row], key, ids[row] if ids else None)
            rough_chance = 0.0 if belief is None else float(belief.styles[0, ROUGH])
            if (margins := self._solve(position, moves, rough_chance)) is not None:
                best = moves[margins == margins.max()]  # of these, the network likes those that invite a slip
                actions[row] = best[self._evaluator.first_looks(position, best).argmax()]
            else:
                actions[row] = self._race(position, moves, draw_worlds(belief, self.worlds, key, rough_chance), threads)

    def _read(self, position: Array, history: Array, key: int, game: int | None) -> Belief:
        worlds = min(self.worlds, max(WORLDS, self.worlds // 3))  # past that, time is better spent on rollouts
        if game is None:
            return self._evaluator.belief(position, history, worlds, key)
        rounds_done = int(position["rounds_done"][0])
        prior = self._impressions.before_round(game, rounds_done)
        belief = self._evaluator.belief(position, history, worlds, key, prior)
        self._impressions.note(game, rounds_done, belief.styles[0])
        return belief

    def _solve(self, position: Array, plays: Array, rough_chance: float) -> Array | None:
        """Each play's expected margin in an endgame, against a rival who is either rough or perfect."""
        nodes = self.worlds * NODES_PER_WORLD
        safe = self._evaluator.solve(position, plays, nodes)
        if safe is None or rough_chance < WORTH_A_TRAP:
            return safe
        bold = self._evaluator.solve(position, plays, nodes // 8, is_rough=True)  # its nodes cost more
        return safe if bold is None else safe + rough_chance * (bold - safe)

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
