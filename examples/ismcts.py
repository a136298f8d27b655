"""Information-set MCTS for Chickenfoot (Cowling, Powley and Whitehouse, 2012), on the worlds of `context.fork`.

python evaluate.py match chickenfoot examples.ismcts:Agent heuristic --games 200
"""

import math
from collections import defaultdict

import numpy as np

import chicken_envs

WAVES, WORLDS = 8, 24  # simulations go down the tree a wave at a time, so that one batch can play them all out
EXPLORATION = 0.06  # on the scale of the reward `points`, where a round is worth about 0.05


class Node:
    """A seat's move after a line of earlier choices, with its figures over all the worlds that allowed it."""

    def __init__(self):
        self.visits = self.available = self.total = 0
        self.children = defaultdict(Node)

    def upper_bound(self):
        if not self.visits:
            return math.inf
        return self.total / self.visits + EXPLORATION * math.sqrt(math.log(self.available) / self.visits)


class Agent:
    def __init__(self, spec, seed):
        self.rollouts = chicken_envs.load_agent("heuristic", spec)
        self.rounds_left = spec.fields["rounds_left"].start

    def act(self, observations, masks, keys=None, context=None):
        actions = []
        for row, key in enumerate(keys):
            root = Node()
            for seed in np.random.default_rng(key.astype(np.uint64)).integers(2**63, size=WAVES):
                self.simulate(root, context.fork([row] * WORLDS, seed, reward="points", skip_forced=True))
            _, action = max(root.children, key=lambda move: root.children[move].visits)
            actions.append(action)
        return np.array(actions)

    def simulate(self, root, worlds):
        """Plays each world to the end of the round: by the tree until it adds a node, and then by `heuristic`."""
        this_round, playing = worlds.observations[0, self.rounds_left], np.ones(len(worlds), bool)
        in_tree, paths, returns = dict.fromkeys(range(len(worlds)), root), defaultdict(list), 0
        while playing.any():
            actions = np.where(playing, self.rollouts.act(worlds.observations, worlds.masks), -1)
            for row in [row for row in in_tree if playing[row]]:
                seat, parent = int(worlds.to_move[row]), in_tree.pop(row)
                moves = {action: parent.children[seat, action] for action in worlds.masks[row].nonzero()[0].tolist()}
                for node in moves.values():
                    node.available += 1
                actions[row], node = max(moves.items(), key=lambda move: move[1].upper_bound())
                if node.visits:
                    in_tree[row] = node
                mean = node.total / node.visits if node.visits else 0
                node.visits, node.total = node.visits + 1, node.total + mean  # a stand-in, until the result is known
                paths[row].append((seat, node, mean))
            returns = returns + worlds.step(actions)[0]
            playing &= worlds.observations[:, self.rounds_left] == this_round
        for row, path in paths.items():
            for seat, node, stand_in in path:
                node.total += returns[row, seat] - stand_in
