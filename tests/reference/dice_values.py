"""A solver that shares nothing with the package's: value iteration over every position of the reference rules."""

import copy
from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from reference.dice import Dice


@cache
def throws(dice, chicken_faces, scoring):
    """One throw for each set of keeps that these dice can offer, with its chance."""
    sides = ["C"] * chicken_faces + ["-"] * (6 - chicken_faces) if chicken_faces else [""]
    ways, example = Counter(), {}
    for *faces, side in product(*["123456"] * dice, sides):
        throw = " ".join([*sorted(faces), side]).strip()
        ways[scoring.keeps_of(throw)] += 1
        example[scoring.keeps_of(throw)] = throw
    return [(example[keeps], count / ways.total()) for keeps, count in ways.items()]


def after(game, move, outcome=None):
    game = copy.copy(game)
    game.scores, game.reached_at, game.shots = game.scores[:], game.reached_at[:], game.shots[:]
    game.still_to_play = copy.copy(game.still_to_play)
    game.play(move, outcome)
    return game


def position(game):
    """All that matters of a game between throws, from the mover's side."""
    own, rival = game.scores[game.seat], game.scores[1 - game.seat]
    return own, rival, game.phase, game.turn_points, game.dice, game.chicken, game.offer


class BruteForce:
    """`longest_turn` keeps the game finite: a turn that has reached it must bank."""

    def __init__(self, longest_turn, **options):
        self.longest_turn, self.options = longest_turn, options | {"max_turns": float("inf")}
        self.numbers, self.games = {"lost": 0}, [None]
        self._outlook(start := Dice(**self.options), 0)
        self._iterate()
        self.first_player_wins = self.values[self.numbers[position(start)]]

    def _outlook(self, game, seat):
        """A position's number, and whether `seat`'s chance is one less the value there."""
        if game.over:
            return 0, seat in game.winners
        if position(game) not in self.numbers:
            self.numbers[position(game)] = len(self.games)
            self.games.append(game)
        return self.numbers[position(game)], game.seat != seat

    def _branches(self, game, move):
        """For each way that a move can turn out: its chance, and the outlooks that the mover then chooses among."""
        if move not in ("roll", "steal"):
            return [(1.0, [self._outlook(after(game, move), game.seat)])]
        _, dice, chicken = game.offer if move == "steal" else (0, game.dice, game.chicken)
        branches, kept = [], {}
        for throw, chance in throws(dice, game.rules.chicken_faces * chicken, game.scoring):
            thrown = after(game, move, throw)
            keeps = thrown.legal() if thrown.phase == "keep" else ()
            for keep in keeps:
                if keep not in kept:
                    kept[keep] = self._outlook(after(thrown, keep), game.seat)
            branches.append((chance, [kept[keep] for keep in keeps] or [self._outlook(thrown, game.seat)]))
        return branches

    def _iterate(self):
        outlooks, chances, first_outlook, first_branch, first_move = [], [], [], [], []
        for game in filter(None, self.games):  # which grows as positions are found
            first_move.append(len(first_branch))
            for move in game.legal() if game.turn_points < self.longest_turn else ["bank"]:
                first_branch.append(len(chances))
                for chance, choices in self._branches(game, move):
                    first_outlook.append(len(outlooks))
                    chances.append(chance)
                    outlooks += choices
        numbers, flipped = np.array(outlooks).T
        chances, first_outlook, first_branch, first_move = map(
            np.array, (chances, first_outlook, first_branch, first_move)
        )
        self.values, moved = np.zeros(len(self.games)), 1
        while moved > 1e-9:
            branches = np.maximum.reduceat(np.abs(flipped - self.values[numbers]), first_outlook)
            best = np.maximum.reduceat(np.add.reduceat(branches * chances, first_branch), first_move)
            moved, self.values[1:] = np.abs(best - self.values[1:]).max(), best

    def worth(self, game, move):
        return sum(
            chance * max(abs(flipped - self.values[number]) for number, flipped in choices)
            for chance, choices in self._branches(game, move)
        )
