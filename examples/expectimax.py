"""Expectimax for a small game of dice, over `Table.outcomes`. As a script, it compares its values with the solver's.

python evaluate.py match dice examples.expectimax:Agent optimal --rules examples/small_dice.toml --luck-free yes
"""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

import chicken_agents
from chicken_envs import Table, game_spec


def after(table, action, outcome=None):
    child = table.copy()
    child.play(action, outcome=outcome)
    return child


def branches(table):
    """For each move, the tables that it can lead to, with their probabilities."""
    moves = {}
    for action in table.legal_actions():
        throws = table.outcomes(action) or [(None, 1.0)]
        moves[action] = [(after(table, action, throw), chance) for throw, chance in throws]
        if (end := moves[action][0][0].result) and end["winners"] == [table.to_move]:
            return {action: moves[action]}  # nothing beats winning, and a turn could otherwise go on for ever
    return moves


@cache  # a match makes its agents anew for each chunk of games
class Search:
    """For two seats and `final_round=False`. A value is seat 0's chance to win, and `choices` has the mover's."""

    def __init__(self, spec):
        self.numbers, self.tables = {}, []
        self.number(Table.from_position(spec, {}))
        self.moves, edges = [], []  # (position, action), and (move, next position, probability)
        for position, table in enumerate(self.tables):  # which grows as new positions are found
            for action, children in ({} if table.over else branches(table)).items():
                edges += [(len(self.moves), self.number(child), chance) for child, chance in children]
                self.moves.append((position, action))
        self.choices, values = {}, self.deepen(*map(np.array, zip(*edges, strict=True)))
        for (position, action), value in zip(self.moves, values, strict=True):
            self.choices.setdefault(position, {})[action] = 1 - value if self.tables[position].to_move else value

    def number(self, table):
        """The transposition table: a position has one number, however it is reached."""
        key = str(table.result["winners"]) if table.over else table.information_state(0)
        if key not in self.numbers:
            self.numbers[key] = len(self.tables)
            self.tables.append(table)
            assert len(self.tables) < 100_000, "These rules are too large to search whole. Try small_dice.toml."
        return self.numbers[key]

    def deepen(self, moves, children, chances):
        """Each move's value. Busts lead back to earlier positions, so it looks deeper until nothing changes."""
        values = np.array([table.result["winners"] == [0] if table.over else 0.5 for table in self.tables], float)
        positions, firsts = np.unique([position for position, _ in self.moves], return_index=True)
        maximises = np.array([self.tables[position].to_move == 0 for position in positions])
        while True:
            expected = np.bincount(moves, chances * values[children])
            best = np.where(maximises, np.maximum.reduceat(expected, firsts), np.minimum.reduceat(expected, firsts))
            if abs(best - values[positions]).max() < 1e-12:
                return expected
            values[positions] = best


class Agent:
    def __init__(self, spec, seed):
        self.spec, self.search = spec, Search(spec)

    def act(self, observations, masks, keys=None, context=None):
        tables = (Table.from_position(self.spec, context.view(row)) for row in range(len(masks)))
        found = (self.search.choices[self.search.number(table)] for table in tables)
        return np.array([max(values, key=values.get) for values in found])


if __name__ == "__main__":
    spec = game_spec("dice", **tomllib.loads(Path(__file__).with_name("small_dice.toml").read_text()))
    search = Search(spec)
    observations, masks, _ = zip(*(search.tables[position].observe() for position in search.choices), strict=True)
    solved = chicken_agents.action_values(spec, np.array(observations), np.array(masks))
    ours = zip(solved, search.choices.values(), strict=True)
    gap = max(abs(row[action] - value) for row, values in ours for action, value in values.items())
    print(f"{len(search.moves):,} moves in {len(solved):,} positions differ from the solver by at most {gap:.1e}.")
    assert gap < 1e-5
