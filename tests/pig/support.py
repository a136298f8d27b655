"""Pig's one scripted agent."""

from typing import ClassVar

from chicken_agents.core.agent import BuiltInAgent
from chicken_agents.core.row_loop import row_loop
from chicken_agents.core.support import Support
from pig.rules import HOLD, ROLL


@row_loop
def choose(game, rules, moves, key, enough):
    return HOLD if game.turn_points >= enough else ROLL


class HoldAt20(BuiltInAgent):
    name = "heuristic"

    def _kernel(self):
        return choose, 20


class PigSupport(Support):
    scripted: ClassVar = {"heuristic": HoldAt20}
