"""`optimal` at Chickenfoot: an equilibrium's table while the boneyard hides tiles, and perfect play after that."""

from typing import Any, NamedTuple

import numpy as np

from chicken_agents.core.checks import check_positions, checked_batch, checked_keys
from chicken_agents.core.row_loop import NO_MOVE, read_choices
from chicken_agents.games.chickenfoot.exact.keys import ACTION_BITS, keys_of
from chicken_agents.games.chickenfoot.exact.sequence_form import NO_LIMIT
from chicken_agents.games.chickenfoot.scripted import DOUBLE_WEIGHT, FOLLOW_WEIGHT, weighted_move
from chicken_agents.games.chickenfoot.search.endgame import Workspace, best_margin, last_margin, new_workspace
from chicken_envs import Context, Spec
from chicken_envs.compiled import Array, Rules, State, copy_into, copy_of, inner, jit, scratch
from chicken_envs.compiled.rng import fold_in, randint
from chicken_envs.games.chickenfoot.rules import give, move
from chicken_envs.games.chickenfoot.state import UNSEEN
from chicken_envs.games.interface import MOST_MOVES, NOBODY, PLAYING

_STEPS = 1 << 18  # between 0 and 1, for a uniform draw


class Strategy(NamedTuple):
    """An entry for each move that is ever made, in the order of the keys."""

    keys: Array
    weights: Array  # uint16; a move's chance is its share of those of its position


@inner
def perfect_move(game: State, rules: Rules, moves: Array, workspace: Workspace) -> int:
    """With an empty boneyard: the move that leaves the best margin in pips, which also wins if any move does."""
    game.hand_sizes[1] = 0
    for tile in range(rules.tiles):
        if game.place[tile] == UNSEEN:
            give(game, rules, 1, tile)
    after, chosen, best = copy_of(game), 0, 0
    for index in range(len(moves)):
        copy_into(after, game)
        move(after, rules, moves[index])
        is_over = after.status != PLAYING
        margin = last_margin(after, 0) if is_over else -best_margin(after, rules, NOBODY, workspace, NO_LIMIT)[0]
        if not index or margin > best:
            chosen, best = index, margin
    return moves[chosen]


@jit
def _write_chances(
    blank: Array,
    rulebook: Array,
    observations: Array,
    masks: Array,
    known_as: Array,
    places: Array,
    strategy: Strategy,
    workspace: Workspace,
    chances: Array,
) -> None:
    game, rules, moves = copy_of(blank[0]), rulebook[0], scratch(MOST_MOVES, np.int16)
    for row in range(len(masks)):
        place, total = places[row] + 0, 0.0
        while place < len(strategy.keys) and (strategy.keys[place] & ~ACTION_BITS) == known_as[row]:
            action = strategy.keys[place] & ACTION_BITS
            if action < masks.shape[1] and masks[row, action]:
                chances[row, action] = strategy.weights[place]
                total += strategy.weights[place]
            place += 1
        if total:
            for action in range(masks.shape[1]):
                chances[row, action] /= total
            continue
        count = read_choices(game, rules, observations[row], masks[row], moves)
        action = moves[0] + 0
        if count > 1 and game.boneyard:  # its own play never leads here
            action = weighted_move(game, rules, moves, count, DOUBLE_WEIGHT, FOLLOW_WEIGHT)
        elif count > 1:
            action = perfect_move(game, rules, moves[:count], workspace)
        if action != NO_MOVE:
            chances[row, action] = 1


@jit
def _draw(chances: Array, keys: Array, actions: Array) -> None:
    for row in range(len(chances)):
        actions[row], left = NO_MOVE, (randint(fold_in(keys[row], 0), _STEPS) + 0.5) / _STEPS
        for action in range(chances.shape[1]):
            if chances[row, action] and left > 0:
                actions[row], left = action, left - chances[row, action]


class Optimal:
    """Plays an equilibrium. It reads the round's history, and mixes its moves by its keys."""

    name = "optimal"
    has_memory = False
    reads_history_in_endgames = False

    def __init__(self, spec: Spec, seed: int, strategy: Strategy) -> None:
        self.spec, self._strategy, self._generator = spec, strategy, np.random.default_rng(seed)
        self._blank, self._workspace = np.zeros(1, spec.STATE), new_workspace(spec, NO_LIMIT)

    def probabilities(self, observations: Any, masks: Any, keys: Any = None, context: Context | None = None) -> Array:
        """(rows, actions): the chance that `act` takes each action."""
        observations, masks = checked_batch(self.spec, observations, masks)
        check_positions(self.spec, observations, masks, 1)
        known_as = keys_of(self.spec, observations, context)[0] & ~ACTION_BITS
        chances, places = np.zeros(masks.shape), np.searchsorted(self._strategy.keys, known_as)
        rows = observations, masks, known_as, places
        _write_chances(self._blank, self.spec.rulebook, *rows, self._strategy, self._workspace, chances)
        return chances

    def act(self, observations: Any, masks: Any, keys: Any = None, context: Context | None = None) -> Array:
        """One action for each row, or -1 where its mask is empty."""
        chances = self.probabilities(observations, masks, keys, context)
        count = len(chances)
        keys = self._generator.integers(-(2**63), 2**63, count) if keys is None else checked_keys(keys, count)
        _draw(chances, keys, actions := np.empty(count, np.int64))
        return actions
