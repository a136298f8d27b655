"""A round as a game in sequence form. It stops where the boneyard is empty, with the result of perfect play."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chicken_agents.core.cfr import INFORMATION_STATE, PAYOFF, SequenceForm
from chicken_agents.games.chickenfoot.exact.endgames import Endgames
from chicken_agents.games.chickenfoot.exact.tree import Layer, Moves, Policy, Tree, moves_of, roots
from chicken_agents.games.chickenfoot.search.endgame import Workspace, best_margin, new_workspace
from chicken_envs import Spec
from chicken_envs.compiled import Array, jit, struct
from chicken_envs.games.interface import NOBODY

NO_LIMIT = 1 << 40  # on the nodes of an endgame's search
SEQUENCE = struct(("key", "i8"), ("orders", "f4"), ("action", "i2"))  # `orders` of draws lead to its state


class Round(NamedTuple):
    game: SequenceForm
    sequences: Array  # what each stands for: seat 0's from sequence 1 on, and then seat 1's


@jit
def _solve(games: Array, rulebook: Array, workspace: Workspace, wins: Array) -> None:
    """Seat 0's share of the wins with perfect play."""
    for row in range(len(games)):
        margin, _ = best_margin(games[row], rulebook[0], NOBODY, workspace, NO_LIMIT)
        wins[row] = 0.5 + 0.5 * np.sign(margin) * (1 - 2 * games[row].to_move)


class _Builder:
    def __init__(self, spec: Spec, progress: Callable[[float], None]) -> None:
        self._spec, self._progress, self._tree, self._endgames = spec, progress, Tree(spec), Endgames(spec, False)
        self._workspace, self._counts = new_workspace(spec, NO_LIMIT), [1, 1]
        self.states, self.sequences = (list[Array](), list[Array]()), (list[Array](), list[Array]())
        self.payoffs = list[Array]()

    def walk(self, layer: Layer, depth: int, start: float, share: float) -> None:
        moves, before = moves_of(self._spec, layer), 0.0
        labels = self._label(layer, moves)
        policy = Policy(np.ones(len(labels)), np.ones(len(labels), bool), labels)
        for (children, edges, lines), done in self._tree.branches(layer, moves, policy, depth):
            if len(edges):
                self.walk(children, depth + 1, start + share * before, share * (done - before))
            chances, lines["reaches"] = lines["chance"] * lines["reaches"].prod(axis=1), 0
            payoffs = np.zeros(len(lines), PAYOFF)
            payoffs["value"] = chances * (self._endgames.values(layer, lines, 0, self._perfect_play) - 0.5)
            payoffs["sequences"] = labels[lines["moves"]]
            self.payoffs.append(payoffs[payoffs["value"] != 0])
            self._progress(start + share * (before := done))

    def _label(self, layer: Layer, moves: Moves) -> Array:
        """Each move's sequence: a new one at a choice, and otherwise the one that led to its holding.

        Holdings that differ only in `top` share their sequences, since no agent is told which tiles it was dealt.
        """
        counts = np.diff(moves.first)
        labels = np.repeat(layer.holdings["label"], counts)
        for seat in range(2):
            choosers = np.flatnonzero((counts > 1) & (layer.holdings["seat"] == seat))
            parents = layer.holdings["label"][choosers]
            _, firsts, state_of = np.unique(moves.keys[choosers] + parents, return_index=True, return_inverse=True)
            states, sizes = np.zeros(len(firsts), INFORMATION_STATE), counts[choosers[firsts]]
            states["parent"], states["end"] = parents[firsts], self._counts[seat] + np.cumsum(sizes)
            states["first"] = states["end"] - sizes
            labels[_runs(moves.first[choosers], counts[choosers])] = _runs(states["first"][state_of], counts[choosers])
            sequences = np.zeros(sizes.sum(), SEQUENCE)
            sequences["key"] = np.repeat(moves.keys[choosers[firsts]], sizes)
            sequences["orders"] = np.repeat(np.bincount(state_of, layer.holdings["reach"][choosers]), sizes)
            sequences["action"] = moves.actions[_runs(moves.first[choosers[firsts]], sizes)]
            self.states[seat].append(states)
            self.sequences[seat].append(sequences)
            self._counts[seat] += len(sequences)
        return labels

    def _perfect_play(self, positions: Layer, _: Array) -> Array:
        wins = np.empty(len(positions.games))
        _solve(positions.games, self._spec.rulebook, self._workspace, wins)
        return wins


def _runs(starts: Array, lengths: Array) -> Array:
    """The ranges of these starts and lengths, end to end."""
    return np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)


def sequence_form(spec: Spec, progress: Callable[[float], None]) -> Round:
    builder = _Builder(spec, progress)
    builder.walk(roots(spec), 0, 0, 1)
    states = np.concatenate(builder.states[0]), np.concatenate(builder.states[1])
    sequences = np.concatenate([*builder.sequences[0], *builder.sequences[1]])
    return Round(SequenceForm(states, np.concatenate(builder.payoffs)), sequences)
