"""Chicken Dice at a table for people: what each move is worth, and when it decides the game."""

from typing import Any, ClassVar, cast

from chicken_agents.core.presenter import Presenter, Rule, legal_moves
from chicken_agents.games.dice.rules_text import LABELS, rules_of
from chicken_envs import Spec, Table
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.dice.state import FIRST_KEEP


class DicePresenter(Presenter):
    labels = LABELS
    extras: ClassVar = {"shots": "Count shots, for the drinking game"}
    chance_events = ("roll", "steal")
    typed_moves = "keep 1 5 C (or 15c), roll (r), bank (b), steal (s)"

    def rules(self, spec: Spec) -> list[Rule]:
        return rules_of(cast(Dice, spec))

    def choices(self, table: Table) -> list[dict[str, Any]]:
        return [
            {"move": move} | (_after_keep(table, move) if self.leads_on(move) else {"outlook": _outlook(table, move)})
            for move in legal_moves(table)
        ]

    def leads_on(self, move: str) -> bool:
        return move.startswith("keep")


def _after_keep(table: Table, move: str) -> dict[str, Any]:
    spec, kept = cast(Dice, table.game_spec), table.copy()
    keep = spec.keeps[spec.parse_action(move) - FIRST_KEEP]
    kept.play(move)
    then = legal_moves(kept) if kept.to_move == table.to_move else []  # none: it goes past an exact target
    return {
        "points": keep.points,
        "bonus": spec.rules["bonus"] if len(keep.faces) == table.state["dice_left"] else 0,
        "then": then,
        "outlooks": {onward: _outlook(kept, onward) for onward in then},
        **{key: kept.state[key].item() for key in ("turn_points", "dice_left")},
        "chicken_left": bool(kept.state["chicken_left"]),
    }


def _outlook(table: Table, move: str) -> str | None:
    """How a bank, roll or steal decides the game, where no throw can change that."""
    if move == "bank":
        return _after_bank(table)
    return "busts" if table.game_spec.rules["exact"] and _must_overshoot(table, move) else None


def _after_bank(table: Table) -> str | None:
    seat, banked = table.to_move, table.copy()
    banked.play("bank")
    state = banked.state
    if result := banked.result:
        if result["truncated"]:
            return None
        if seat in result["winners"]:
            return "wins"
    elif not state["last_turns"]:
        return None
    elif state["leader"] == seat:
        return "leads" if table.state["last_turns"] else "reaches"
    return "ties" if state["scores"][seat] == state["scores"].max() else "loses"


def _must_overshoot(table: Table, move: str) -> bool:
    """Whether even the smallest keep that this throw could bring goes past the target."""
    spec, state = cast(Dice, table.game_spec), table.state
    held = int(state["offer"] if move == "steal" else state["turn_points"])
    dice, chicken = int(state["dice_left"]), bool(state["chicken_left"])
    if not held:  # a fresh roll
        dice, chicken = spec.rules["dice"], spec.rules["chicken_faces"] > 0
    smallest = min(
        keep.points + (spec.rules["bonus"] if len(keep.faces) == dice else 0)
        for keep in spec.keeps
        if len(keep.faces) <= dice and (chicken or not keep.chicken)
    )
    return bool(state["scores"][table.to_move] + held + smallest > spec.rules["target"])
