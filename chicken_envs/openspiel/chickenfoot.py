"""Chickenfoot as a tree. A chance node gives one tile, in a deal or after a `draw`.

The rules shuffle a whole round at once. Here the boneyard has no order until a tile is drawn, and each hand is dealt
from its lowest tile up. So each set of hands is one branch, not one for every order in which its tiles could come.
"""

from collections.abc import Mapping
from math import comb
from typing import Self

import numpy as np

from chicken_envs.compiled import Array
from chicken_envs.games import Spec
from chicken_envs.games.chickenfoot.notation import TILE_NAMES, tile_number
from chicken_envs.games.chickenfoot.spec import set_size
from chicken_envs.games.chickenfoot.state import DRAW, FIRST_PLAY, TILES, UNSEEN
from chicken_envs.openspiel.node import Node

Tiles = tuple[int, ...]


def _names(tiles: Tiles) -> str:
    return " ".join(TILE_NAMES[tile] for tile in tiles) or "nothing"


class ChickenfootNode(Node):
    HAS_HIDDEN_PARTS = True

    def __init__(self, spec: Spec, games: Array, histories: Array) -> None:
        super().__init__(spec, games, histories)
        self.tiles, self.hand_size = set_size(spec.rules["max_pip"]), spec.rules["hand_size"]
        self.received: tuple[Tiles, ...] = ((),) * spec.players  # this round's, by seat: the deal, then the draws
        self.past = ("",) * spec.players  # the finished rounds, as each seat saw them
        self.is_drawing = False  # `draw` has been chosen, and waits for its tile

    @classmethod
    def outcome_count(cls, spec: Spec) -> int:
        return set_size(spec.rules["max_pip"])

    @classmethod
    def longest_game(cls, spec: Spec) -> tuple[int, int]:
        return spec.rules["rounds"] * spec.history_length, spec.rules["rounds"] * cls.outcome_count(spec)

    @property
    def is_dealing(self) -> bool:
        return bool(self.state["chance_due"])

    @property
    def is_chance(self) -> bool:
        return self.is_dealing or self.is_drawing

    def _moves(self) -> list[tuple[int, int]]:
        """This round's moves, as (seat, action)."""
        events = (divmod(token - 1, self.spec.players) for token in self.table().history(0).tolist() if token)
        return [(seat, code) for code, seat in events if code < self.spec.actions]

    def _ends(self, play: int) -> tuple[int, int]:
        return divmod(play - FIRST_PLAY, self.spec.rules["max_pip"] + 1)

    def _had(self, seat: int) -> Tiles:
        """The tiles that a seat holds or has played, ascending."""
        plays = [action for mover, action in self._moves() if mover == seat and action >= FIRST_PLAY]
        held = np.flatnonzero(self.state["place"][: self.tiles] == seat).tolist()
        return tuple(sorted([*held, *(tile_number(*self._ends(play)) for play in plays)]))

    def recall(self) -> None:
        shuffled, size = self.state["outcome"][: self.tiles - self.state["boneyard"]].tolist(), self.hand_size
        drawers = [seat for seat, action in self._moves() if action == DRAW]
        received = []
        for seat in range(self.spec.players):
            drawn = [shuffled[place] for place, drawer in enumerate(drawers, -len(drawers)) if drawer == seat]
            in_order, had = (*sorted(shuffled[seat * size : (seat + 1) * size]), *drawn), self._had(seat)
            received.append(in_order if tuple(sorted(in_order)) == had else had)  # a fork has lost the order
        self.received = tuple(received)

    def resampled(self, seat: int, seed: int) -> Self:
        if self.is_chance:
            raise ValueError("A chance node cannot be resampled. Apply one of its outcomes first.")
        node, seats = super().resampled(seat, seed), range(self.spec.players)
        node.received = tuple(self.received[seat] if other == seat else node._had(other) for other in seats)
        node.past = tuple(self.past[seat] if other == seat else "" for other in seats)
        return node

    def _set_out(self) -> Tiles:
        """The double that is kept out of the deal, if the rules keep one."""
        number = self.spec.rules["max_pip"] - int(self.state["rounds_done"])
        return (tile_number(number, number),) if self.spec.rules["opening_double"] == "set_out" else ()

    def _undealt(self) -> list[int]:
        return sorted(set(range(self.tiles)).difference(self._set_out(), *self.received))

    def _taker(self) -> int:
        """The seat that a chance node's tile goes to."""
        return int(self.state["to_move"]) if self.is_drawing else sum(map(len, self.received)) // self.hand_size

    def outcomes(self) -> Mapping[int, float]:
        if self.is_drawing:
            boneyard = np.flatnonzero(self.state["place"][: self.tiles] == UNSEEN).tolist()
            return dict.fromkeys(boneyard, 1 / len(boneyard))
        hand = self.received[self._taker()]
        higher, wanted = [tile for tile in self._undealt() if not hand or tile > hand[-1]], self.hand_size - len(hand)
        # A tile comes next if it is the lowest of those still wanted, so the others all come from above it.
        ways = {tile: comb(len(higher) - place, wanted - 1) for place, tile in enumerate(higher, 1)}
        return {tile: count / comb(len(higher), wanted) for tile, count in ways.items() if count}

    def outcome_name(self, outcome: int) -> str:
        return TILE_NAMES[outcome]

    def after_move(self, action: int) -> Self:
        node = self._copy()
        if action == DRAW:
            node.is_drawing = True
        else:
            node._move(action)
        return node

    def after_chance(self, outcome: int) -> Self:
        node, taker = self._copy(), self._taker()
        node.received = tuple((*tiles, outcome) if seat == taker else tiles for seat, tiles in enumerate(self.received))
        shuffled = node.state["outcome"][: self.tiles]
        if self.is_drawing:
            boneyard = shuffled[self.tiles - self.state["boneyard"] :]
            boneyard[boneyard == outcome], boneyard[0] = boneyard[0], outcome
            node.is_drawing = False
            node._move(DRAW)
        elif len(node.received[-1]) == self.hand_size:
            shuffled[:] = [*(tile for hand in node.received for tile in hand), *self._set_out(), *node._undealt()]
            node._settle()
        return node

    def _move(self, action: int) -> None:
        super()._move(action)
        if self.is_dealing or self.is_over:
            shown = " | ".join(_names(hand) for hand in self._hands())
            self.past = tuple(f"{past}{self._round_text(seat)}; left {shown}\n" for seat, past in enumerate(self.past))
            self.received = ((),) * self.spec.players if self.is_dealing else self.received

    def _hands(self) -> list[Tiles]:
        place = self.state["place"][: self.tiles]
        return [tuple(np.flatnonzero(place == seat).tolist()) for seat in range(self.spec.players)]

    def _own_text(self, seat: int) -> str:
        totals = " ".join(map(str, self.state["scores"][: self.spec.players].tolist()))
        return f"seat {seat}; totals {totals}; dealt {_names(self.received[seat][: self.hand_size])}"

    def _round_text(self, seat: int) -> str:
        events = ", ".join(self.spec.token_name(token) for token in self.table().history(seat).tolist() if token)
        return f"{self._own_text(seat)}; drew {_names(self.received[seat][self.hand_size :])}; {events}"

    def _waiting_text(self) -> str:
        return f"; seat {self._taker()} gets tile {len(self.received[self._taker()]) + 1}" if self.is_chance else ""

    def recall_text(self, seat: int) -> str:
        now = "" if self.is_over else self._own_text(seat) if self.is_dealing else self._round_text(seat)
        return (self.past[seat] + now + self._waiting_text()).rstrip()

    def observation_text(self, seat: int) -> str:
        return (self._own_text(seat) if self.is_dealing else super().observation_text(seat)) + self._waiting_text()

    def observation(self, seat: int) -> Array:
        return np.zeros(self.spec.features, np.float32) if self.is_dealing else super().observation(seat)

    def recall_tensors(self, seat: int) -> dict[str, Array]:
        """A row for each move of the round: who moved, draw or pass, and the two numbers of a tile that `seat` saw."""
        players, numbers = self.spec.players, self.spec.rules["max_pip"] + 1
        rows = np.zeros((self.spec.history_length, players + FIRST_PLAY + 2 * numbers), np.float32)
        drawn = iter(self.received[seat][self.hand_size :])
        for row, (mover, action) in zip(rows, () if self.is_dealing else self._moves(), strict=False):
            row[(mover - seat) % players] = 1
            if action < FIRST_PLAY:
                row[players + action] = 1
            if action >= FIRST_PLAY or (mover, action) == (seat, DRAW):
                one, other = TILES[next(drawn)] if action == DRAW else self._ends(action)
                row[-2 * numbers + one] = row[-numbers + other] = 1
        return super().recall_tensors(seat) | {"moves": rows}

    def __str__(self) -> str:
        hands = f"hands {' | '.join(map(_names, self.received if self.is_dealing else self._hands()))}"
        totals = " ".join(map(str, self.state["scores"][: self.spec.players].tolist()))
        moves = [] if self.is_dealing else [f"{seat}: {self.spec.action_names[move]}" for seat, move in self._moves()]
        turn = self._waiting_text() or ("; game over" if self.is_over else f"; seat {self.state['to_move']} to move")
        return f"totals {totals}; {hands}; moves {', '.join(moves) or 'none'}{turn}"
