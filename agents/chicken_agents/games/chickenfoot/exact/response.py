"""The exact best response to an agent: expectimax over the tree of public events, from each seat in turn.

A holding's value is counterfactual: the responder's wins, summed over the rival's holdings, each weighted by the chance
that the deal and the rival's moves lead there. The best move of a holding is the one with the highest such value.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from chicken_agents.core.best_response import BestResponse, Gain
from chicken_agents.core.checks import checked_batch
from chicken_agents.core.fixed_policy import BATCH, FixedPolicy
from chicken_agents.core.row_loop import NO_MOVE
from chicken_agents.games.chickenfoot.exact.endgames import Endgames
from chicken_agents.games.chickenfoot.exact.keys import ACTION_BITS, keys_of
from chicken_agents.games.chickenfoot.exact.tree import (
    LINE,
    NO_TILE,
    Layer,
    Moves,
    Policy,
    Tree,
    moves_of,
    roots,
    show_holdings,
)
from chicken_envs import Context, Spec
from chicken_envs.compiled import Array
from chicken_envs.games.history import blank_histories, tokens_of
from chicken_envs.games.interface import blank_states

LIKELY = 0.05  # gains are sought where the agent's own moves lead with at least this chance
TIE = 1e-9  # of a value; a smaller lead is rounding


class Response:
    """Plays a best response by its table, which lists the choices where the first legal move is not the best."""

    name = "best response"
    has_memory = False

    def __init__(self, spec: Spec, table: Array) -> None:
        self.spec, self._table = spec, np.append(np.sort(table), np.iinfo(np.int64).max)

    def act(
        self, observations: Array, masks: Array, keys: Array | None = None, context: Context | None = None
    ) -> Array:
        observations, masks = checked_batch(self.spec, observations, masks)
        actions = np.where(masks.any(axis=1), masks.argmax(axis=1), NO_MOVE)
        for known_as in keys_of(self.spec, observations, context):
            entries = self._table[np.searchsorted(self._table, known_as & ~ACTION_BITS)]
            actions = np.where((entries | ACTION_BITS) == (known_as | ACTION_BITS), entries & ACTION_BITS, actions)
        return actions


class _Walk:
    """Values the responder's holdings, and notes its best moves and largest gains on the way."""

    def __init__(self, spec: Spec, rival: FixedPolicy, most_gains: int, progress: Callable[[float], None]) -> None:
        self._spec, self._rival, self._most_gains, self._progress = spec, rival, most_gains, progress
        by_history = rival.reads_history and getattr(rival.agent, "reads_history_in_endgames", True)
        self._tree, self._endgames = Tree(spec), Endgames(spec, by_history)
        self.seat, self.table, self.gains = 0, [np.zeros(0, np.int64)], list[Gain]()

    def hidden(self, layer: Layer, depth: int, start: float, share: float) -> Array:
        """The value of each of the responder's holdings. The layer is that `share` of the work, from `start` on."""
        moves, seat = moves_of(self._spec, layer), self.seat
        reaches, is_mine = layer.holdings["reach"], layer.holdings["seat"] == seat
        reaches[is_mine & (reaches < LIKELY)] = 0
        policy, before = self._policy(layer, moves), 0.0
        values = np.zeros(len(moves.actions))
        for (children, edges, lines), done in self._tree.branches(layer, moves, policy, depth):
            if len(edges):
                found = self.hidden(children, depth + 1, start + share * before, share * (done - before))
                values += np.bincount(edges["move"], found[edges["holding"]], len(values))
            found = lines["chance"] * lines["reaches"][:, 1 - seat]
            values += np.bincount(lines["moves"][:, seat], found * self._lines(layer, lines), len(values))
            self._progress(start + share * (before := done))
        return self._choose(layer, moves, policy, values, partial(self._rivals_reach, layer)) * is_mine

    def _lines(self, layer: Layer, lines: Array) -> Array:
        reaches = lines["reaches"]
        reaches[reaches[:, 0] * reaches[:, 1] < LIKELY] = 0
        return self._endgames.values(layer, lines, self.seat, self._endgame)

    def _endgame(self, layer: Layer, keys: Array) -> Array:
        """The responder's chance to win each of these positions."""
        moves = moves_of(self._spec, layer)._replace(keys=keys)
        policy, values = self._policy(layer, moves), np.zeros(len(moves.actions))
        followed = np.flatnonzero(policy.is_followed)
        nodes, lines = _owners(moves)[followed], np.zeros(len(followed), LINE)
        lines["node"], lines["action"], lines["tile"] = nodes, moves.actions[followed], NO_TILE
        lines["chance"] = layer.nodes["chance"][nodes]
        lines["reaches"][:, 0], lines["reaches"][:, 1] = layer.holdings["reach"][nodes], policy.chances[followed]
        values[followed] = self._lines(layer, lines)
        best = self._choose(layer, moves, policy, values, None)
        expected = np.add.reduceat(values * policy.chances, moves.first[:-1])
        return np.where(layer.holdings["seat"] == self.seat, best, expected)

    def _policy(self, layer: Layer, moves: Moves) -> Policy:
        """The agent's policy in the rival's holdings, and in those of the responder that it could reach itself."""
        counts, owners, is_mine = np.diff(moves.first), _owners(moves), layer.holdings["seat"] == self.seat
        is_asked = (counts > 1) & (~is_mine | (layer.holdings["reach"] > 0))
        asked, chances = np.flatnonzero(is_asked), (counts == 1)[owners].astype(np.float64)
        places, row_of = np.flatnonzero(is_asked[owners]), np.cumsum(is_asked) - 1
        for first in range(0, len(asked), BATCH):
            chosen = asked[first : first + BATCH]
            answers = self._rival(len(chosen), partial(show_holdings, layer, self._spec.rulebook, chosen))
            part = places[slice(*np.searchsorted(places, moves.first[[chosen[0], chosen[-1] + 1]]))]
            chances[part] = answers[row_of[owners[part]] - first, moves.actions[part]]
        return Policy(chances, is_mine[owners] | (chances > 0), np.zeros(len(chances), np.int32))

    def _choose(
        self, layer: Layer, moves: Moves, policy: Policy, values: Array, scale: Callable[[int], float] | None
    ) -> Array:
        """Each holding's best value. `scale(holding)` is the value of a sure win, where that is not 1."""
        first, owners = moves.first[:-1], _owners(moves)
        best = np.maximum.reduceat(values, first)
        places = np.where(values >= best[owners] * (1 - TIE), np.arange(len(values)), len(values))
        chosen, is_mine = np.minimum.reduceat(places, first), layer.holdings["seat"] == self.seat
        listed = np.flatnonzero(is_mine & (chosen != first))
        self.table.append((moves.keys[listed] & ~ACTION_BITS) | moves.actions[chosen[listed]])
        if not self._most_gains:
            return best
        own = np.add.reduceat(values * policy.chances, first)
        weights = layer.holdings["reach"] * is_mine * (1 if scale else layer.nodes["chance"]) / 2  # of two seats
        gains = np.where(own < best * (1 - TIE), weights * (best - own), 0)
        least = self.gains[-1].gain if len(self.gains) == self._most_gains else 0
        larger = np.flatnonzero(gains > least * (1 + TIE))
        for holding in larger[np.argsort(-gains[larger], kind="stable")[: self._most_gains]].tolist():
            sure, its = scale(holding) if scale else 1.0, slice(*moves.first[holding : holding + 2])
            actions = moves.actions[its][policy.chances[its].argmax()], moves.actions[chosen[holding]]
            usual, better = (self._spec.action_name(int(action)) for action in actions)
            usual_wins, best_wins = float(own[holding] / sure), float(best[holding] / sure)
            chance = float(weights[holding] * sure)
            self.gains.append(Gain(*self._describe(layer, holding), chance, usual, usual_wins, better, best_wins))
        self.gains = sorted(self.gains, key=lambda each: -each.gain)[: self._most_gains]
        return best

    def _rivals_reach(self, layer: Layer, holding: int) -> float:
        """The chance that the deal and the rival lead to one of the responder's holdings."""
        mine, seat = layer.holdings[holding], self.seat
        node = layer.nodes[mine["node"]]
        rivals = layer.holdings[node["first"][1 - seat] : node["first"][2 - seat]]
        can_meet = ((rivals["hand"] & mine["hand"]) == 0) & ((mine["top"] > rivals["top"]) == (seat == 0))
        return float(node["chance"] * rivals["reach"][can_meet].sum())

    def _describe(self, layer: Layer, holding: int) -> tuple[str, tuple[str, ...]]:
        spec, row = self._spec, np.zeros(1, np.int64)
        games, histories = blank_states(1, spec.STATE), blank_histories(spec, 1)
        shown = np.zeros((1, spec.features), np.float32), np.zeros((1, spec.actions), np.int8)
        show_holdings(layer, spec.rulebook, row + holding, games, histories, *shown)
        tokens = tokens_of(spec, histories, row, row + self.seat)[0].tolist()
        return spec.position(spec.view(games[0], self.seat)), tuple(spec.token_name(each) for each in tokens if each)


def _owners(moves: Moves) -> Array:
    """The holding of each move."""
    return np.repeat(np.arange(len(moves.keys)), np.diff(moves.first))


def _with_hands(layer: Layer, seat: int, hands: Array) -> Layer:
    """The layer without the seat's other holdings."""
    is_kept = (layer.holdings["seat"] != seat) | np.isin(layer.holdings["hand"], hands)
    layer.nodes["first"] = np.append(0, np.cumsum(is_kept))[layer.nodes["first"]]
    return layer._replace(holdings=layer.holdings[is_kept])


def best_response(
    spec: Spec, rival: FixedPolicy, starts: slice, gains: int, progress: Callable[[float], None]
) -> BestResponse:
    """The best response with those of the responder's hands that `starts` picks from a fixed shuffle of them all."""
    every = np.random.default_rng(0).permutation(np.unique(roots(spec).holdings["hand"]))
    hands = np.sort(every[starts])
    walk, wins = _Walk(spec, rival, gains, progress), np.zeros(len(hands))
    for seat in range(2):
        walk.seat, layer = seat, _with_hands(roots(spec), seat, hands)
        is_mine = layer.holdings["seat"] == seat
        layer.holdings["reach"][is_mine] = gains > 0
        values = walk.hidden(layer, 0, seat / 2, 1 / 2)[is_mine]
        np.add.at(wins, np.searchsorted(hands, layer.holdings["hand"][is_mine]), values * len(every) / 2)
    return BestResponse(wins, len(every), Response(spec, np.concatenate(walk.table)), walk.gains)
