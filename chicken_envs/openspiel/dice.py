"""Chicken Dice as a tree. A chance node is one throw, whose dice have no order."""

from collections.abc import Mapping
from functools import cache
from typing import Self

from chicken_envs.games import Spec
from chicken_envs.games.dice.notation import THROW_TEXTS
from chicken_envs.games.dice.scoring import throw_ways
from chicken_envs.games.dice.state import FACES
from chicken_envs.openspiel.node import Node

MOVES_A_TURN = 50  # a turn has no limit, but it averages under ten moves
MOST_MOVES = 10**8  # OpenSpiel adds its limits up in 32 bits


@cache
def _outcomes(dice: int, chicken_faces: int) -> Mapping[int, float]:
    return {throw: ways / 6 ** (dice + 1) for throw, ways in sorted(throw_ways(dice, chicken_faces).items())}


class DiceNode(Node):
    HAS_HIDDEN_PARTS = False
    past = ""  # the events so far, in words

    @classmethod
    def outcome_count(cls, spec: Spec) -> int:
        return 3 * sum(len(faces) <= spec.rules["dice"] for faces in FACES)

    @classmethod
    def longest_game(cls, spec: Spec) -> tuple[int, int]:
        moves = min(MOVES_A_TURN * (spec.options["max_turns"] + 20), MOST_MOVES)
        return moves, moves

    def recall(self, since: int = 0) -> None:
        events = self.spec.view(self.state, 0, since)["history"]
        self.past += "".join(f"; seat {event['seat']} {event['text']}" for event in events)

    def outcomes(self) -> Mapping[int, float]:
        chicken_faces = self.spec.rules["chicken_faces"] if self.state["chicken_left"] else 0
        return _outcomes(int(self.state["dice_left"]), chicken_faces)

    def outcome_name(self, outcome: int) -> str:
        return THROW_TEXTS[outcome]

    def after_move(self, action: int) -> Self:
        node = self._copy()
        node._move(action)
        node.recall(int(self.state["events"]))
        return node

    def after_chance(self, outcome: int) -> Self:
        node = self._copy()
        node.state["outcome"][0] = outcome
        node._settle()
        node.recall(int(self.state["events"]))
        return node

    def observation_text(self, seat: int) -> str:
        return super().observation_text(seat) + "; throwing" * self.is_chance

    def recall_text(self, seat: int) -> str:
        return self.observation_text(seat) + self.past

    def __str__(self) -> str:
        return self.observation_text(0).partition("; ")[2]
