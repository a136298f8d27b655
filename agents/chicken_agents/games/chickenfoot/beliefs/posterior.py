"""Bayes' rule over deals: each is weighed by the chance that the rivals, holding it, would play as they did."""

from typing import NamedTuple

import numpy as np

from chicken_agents.games.chickenfoot.beliefs.deals import KNOWN, list_deals, sample_deals
from chicken_agents.games.chickenfoot.beliefs.evidence import BONEYARD, Evidence, read_evidence
from chicken_agents.games.chickenfoot.beliefs.styles import STYLES, Models, chances_of_play
from chicken_envs import Spec
from chicken_envs.compiled import Array, copy_into, copy_of, jit
from chicken_envs.compiled.rng import fold_in
from chicken_envs.games.chickenfoot.rules import empty_hand, give

PSEUDO_COUNT = 4  # deals; it keeps a tile that few samples hold from getting a wild weight
MOST_REWEIGHED = 6  # plays; with more, reweighing would leave too few deals with any weight


class Belief(NamedTuple):
    """A weighted list of the ways in which the unseen tiles may lie."""

    holders: Array  # [deal, tile]: the seat that holds an unseen tile, or BONEYARD
    weights: Array  # they sum to 1
    is_exact: bool  # every possible deal is listed
    styles: Array  # [rival, style]: the chance that it plays in that style

    def chances(self, seat: int) -> Array:
        """For each unseen tile, the chance that this rival holds it."""
        return self.weights @ (self.holders == seat)

    def worlds(self, count: int, generator: np.random.Generator) -> Array:
        """Rows of `holders` by systematic resampling, which follows the weights closely, in a random order."""
        marks = (generator.permutation(count) + generator.random()) / count
        return self.holders[np.searchsorted(self.weights.cumsum()[:-1], marks)]


@jit
def _weigh(
    rulebook: Array, models: Models, evidence: Evidence, hands: Array, keys: Array, known: Array, chances: Array
) -> None:
    """Writes `chances[deal, play, style]`, given `hands[deal, play, tile]`. `keys` and `known` cache them by hand."""
    rules = rulebook[0]
    for play in range(len(evidence.times)):
        game = copy_of(evidence.tables[play])
        seat = game.to_move + 0
        for deal in range(len(hands)):
            key = play + 1
            for tile in range(rules.tiles):
                key ^= fold_in(0, tile) * hands[deal, play, tile]
            slot = fold_in(key, 0) & (len(keys) - 1)
            if keys[slot] != key:
                copy_into(game, evidence.tables[play])
                empty_hand(game, seat)
                for tile in range(rules.tiles):
                    if hands[deal, play, tile]:
                        give(game, rules, seat, tile)
                keys[slot] = key
                chances_of_play(game, rules, models, evidence.actions[play], known[slot])
            for style in range(len(STYLES)):
                chances[deal, play, style] = known[slot, style]


class _Likelihood:
    """The chance of each play that is read, in any deals of one round."""

    def __init__(self, spec: Spec, models: Models, prior: Array, evidence: Evidence) -> None:
        self._arguments, self._prior = (spec.rulebook, models, evidence), prior
        self._memory = np.zeros(1 << 13, np.int64), np.empty((1 << 13, len(STYLES)))
        times, seats = evidence.times[:, None], evidence.tables["to_move"][:, None]
        self.had_arrived = (evidence.seats == seats) & (evidence.arrivals < times)  # [play, lot]
        self._by_rival = [seats[:, 0] == rival for rival in range(1, spec.players)]
        self.was_unplayed = evidence.played_at >= times  # [play, tile]

    def __call__(self, deals: Array) -> tuple[Array, Array]:
        """The hands that made the plays, [deal, play, tile], and the chances, [deal, play, style]."""
        hands = self.had_arrived[:, deals].transpose(1, 0, 2) & self.was_unplayed & (deals != KNOWN)[:, None]
        chances = np.empty((*hands.shape[:2], len(STYLES)))
        _weigh(*self._arguments, np.ascontiguousarray(hands), *self._memory, chances)
        return hands, chances

    def weigh(self, deals: Array, leaning: Array | float = 1.0) -> tuple[Array, Array]:
        """Each deal's weight, and each rival's chance of each style. `leaning` is how a sample favoured the deals."""
        chances = self(deals)[1]
        joint = np.array([chances[:, own].prod(axis=1) * self._prior for own in self._by_rival])  # [rival, deal, style]
        weights = joint.sum(axis=2).prod(axis=0) / leaning
        weights /= weights.sum()
        return weights, weights @ (joint / joint.sum(axis=2, keepdims=True))

    def by_play(self, deals: Array) -> tuple[Array, Array, Array]:
        """As a call, with each rival's styles weighed by how well they explain each play alone; and those weights."""
        hands, chances = self(deals)
        fits = np.array([self._prior * chances[:, own].mean(axis=0).prod(axis=0) for own in self._by_rival])
        mixed, styles = np.empty(hands.shape[:2]), fits / fits.sum(axis=1, keepdims=True)
        for own, its_styles in zip(self._by_rival, styles, strict=True):
            mixed[:, own] = chances[:, own] @ its_styles
        return hands, mixed, styles


def _fit_tilt(likelihood: _Likelihood, deals: Array) -> tuple[Array, Array]:
    """[lot, tile]: how much likelier the plays are with that tile in that lot, each tile by itself. Also the styles."""
    hands, chances, styles = likelihood.by_play(deals)
    mean, total = chances.mean(axis=0)[:, None], chances.sum(axis=0)[:, None]
    held, when_held = hands.sum(axis=0), np.einsum("dpt,dp->pt", hands, chances)
    with_it = (when_held + PSEUDO_COUNT * mean) / (held + PSEUDO_COUNT)
    without = (total - when_held + PSEUDO_COUNT * mean) / (len(deals) - held + PSEUDO_COUNT)
    return np.exp(likelihood.had_arrived.T @ np.log(with_it / without)), styles


def believe(spec: Spec, models: Models, prior: Array, position: Array, history: Array, effort: int, key: int) -> Belief:
    """The belief of the seat to move, for about `effort` looks by the network at a rival's hand.

    `prior` is the chance of each style before the round's plays.

    Few deals are listed, and weighed exactly. Otherwise a first sample shows which tiles make the plays likely, a
    second is drawn leaning toward those, and importance weights make up the difference (the cross-entropy method).
    """
    evidence = read_evidence(spec, position, history)
    likelihood, plays = _Likelihood(spec, models, prior, evidence), max(1, len(evidence.times))
    size, tilt = max(effort // plays, 32), np.ones(evidence.allowed.shape)
    if (deals := list_deals(spec, evidence, size)) is not None:
        is_exact, (weights, styles) = True, likelihood.weigh(deals)
    elif plays > MOST_REWEIGHED:
        tilt, styles = _fit_tilt(likelihood, sample_deals(spec, evidence, tilt, size, key))
        deals = sample_deals(spec, evidence, tilt, max(size, effort // MOST_REWEIGHED), ~key)
        is_exact, weights = False, np.full(len(deals), 1 / len(deals))
    else:
        size = min(size, effort // 2)
        tilt = _fit_tilt(likelihood, sample_deals(spec, evidence, tilt, size // 3, key))[0]
        deals = sample_deals(spec, evidence, tilt, size - size // 3, ~key)
        leaning = tilt[deals, np.arange(deals.shape[1])].prod(axis=1)
        is_exact, (weights, styles) = False, likelihood.weigh(deals, leaning)
    is_unseen = position["place"][0, : deals.shape[1]] == BONEYARD
    return Belief(np.where(is_unseen, evidence.seats[deals], KNOWN).astype(np.int8), weights, is_exact, styles)
