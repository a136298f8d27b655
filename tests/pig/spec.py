"""Pig's options, fields, notation and view."""

from chicken_envs import Spec
from chicken_envs.games.spec import PLAYERS, Field
from chicken_envs.options import Option, one_of
from pig import rules


class Pig(Spec):
    game, title = "pig", "Pig"
    STATE, RULES = rules.STATE, rules.RULES
    OPTIONS = (PLAYERS, Option("target", 30, "the score that wins", 10, 1000))

    def position(self, view):
        return f"scores {view['scores']}, turn {view['turn_points']}"

    def outcome_text(self, outcome):
        return str(outcome[0])

    def parse_outcome(self, text, state):
        return [int(one_of("roll", text, list("123456")))]

    def _action_names(self):
        return "roll", "hold"

    def _layout(self):
        return Field("scores", self.players, "each seat's score"), Field("turn_points", 1, "the turn's points")

    def _point_worth(self):
        return 1 / self.rules["target"]

    def _event(self, kind, what, points):
        return {
            "event": self.action_names[kind],
            "text": f"rolls a {what}" if kind == rules.ROLL else f"holds {points}",
        }

    def _view(self, state, seat):
        return {"turn_points": int(state["turn_points"])}
