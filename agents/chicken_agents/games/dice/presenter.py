"""Chicken Dice at a table for people: what each move is worth, and when it decides the game."""

from collections.abc import Sequence
from typing import Any, ClassVar, cast

from rich.console import RenderableType
from rich.text import Text

from chicken_agents.core.presenter import Presenter, Rule, legal_moves
from chicken_agents.games.dice.rules_text import LABELS, rules_of
from chicken_agents.games.dice.terminal_picture import throw_picture
from chicken_envs import Spec, Table
from chicken_envs.drawing.words import dice_in_words
from chicken_envs.games import View
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.dice.state import BANK, FIRST_KEEP, ROLL, STEAL

_OUTLOOKS = {
    "wins": ": you win",
    "loses": ": you lose",
    "ties": ": a tie, which you lose",
    "leads": ": you lead",
    "reaches": ": the others get a last turn",
    "busts": ": a certain bust",
}


class DicePresenter(Presenter):
    labels = LABELS
    extras: ClassVar = {"shots": "Count shots, for the drinking game"}
    chance_events = ("roll", "steal")
    typed_moves = "keep 1 5 C (or 15c), roll (r), bank (b), steal (s)"
    event_styles: ClassVar = {"bust": "red", "bank": "bold", "bonus": "yellow", "steal": "yellow"}

    def rules(self, spec: Spec) -> list[Rule]:
        return rules_of(cast(Dice, spec))

    def choices(self, table: Table) -> list[dict[str, Any]]:
        return [
            {"move": move} | (_after_keep(table, move) if self.leads_on(move) else {"outlook": _outlook(table, move)})
            for move in legal_moves(table)
        ]

    def leads_on(self, move: str) -> bool:
        return move.startswith("keep")

    def spoken(self, spec: Spec, move: str) -> str:
        return move + _combinations(spec, spec.parse_action(move))

    def picture(self, view: View, ascii_only: bool) -> RenderableType | None:
        return throw_picture(view, ascii_only) if view["phase"] == "keep" else None

    def tell(self, view: View, event: dict[str, Any], names: Sequence[Text], shots: bool) -> list[Text]:
        return super().tell(view, event, names, shots) if shots or event["event"] != "shot" else []

    def menu(self, table: Table) -> list[int]:
        """Keeps go by points, except that `keep 5` is number 5, and so on: then a typed 5 cannot mean two things."""
        spec, actions = table.game_spec, table.legal_actions()
        if actions[0] < FIRST_KEEP:
            return actions
        by_digits = {spec.action_names[keep].removeprefix("keep").replace(" ", ""): keep for keep in actions}
        pinned = [by_digits.get(str(number)) for number in range(1, len(actions) + 1)]
        points = spec.rulebook[0]["keep_points"]
        others = iter(sorted((keep for keep in actions if keep not in pinned), key=lambda keep: points[keep]))
        return [next(others) if keep is None else keep for keep in pinned]

    def about(self, table: Table, action: int) -> str:
        move, view = table.game_spec.action_names[action], table.view(table.to_move or 0)
        if action >= FIRST_KEEP:
            kept = _after_keep(table, move)
            gain = f"+{kept['turn_points'] - view['turn_points']}" if kept["then"] else "past the target: a bust"
            return gain + _combinations(table.game_spec, action)
        return _stake(view, action) + _OUTLOOKS.get(_outlook(table, move) or "", "")

    def why_not(self, table: Table, action: int) -> str:
        view = table.view(table.to_move or 0)
        if view["phase"] == "keep":
            return "those dice are not in the throw" if action >= FIRST_KEEP else "keep some dice first"
        rules, is_first_bank = table.game_spec.rules, not view["scores"][view["seat"]]
        if action == BANK and view["phase"] == "decide" and rules["least_bank"] > rules["opening"] * is_first_bank:
            return f"no bank may be under {rules['least_bank']}"
        if (action == BANK and view["phase"] == "decide") or (action == STEAL and view["offer"]):
            return f"it takes a turn of {view['rules']['opening']} to get on the board"
        return ""


def _combinations(spec: Spec, action: int) -> str:
    """Names the groups of a keep that has dice of several faces scoring together, such as ` (three pairs)`."""
    groups = cast(Dice, spec).keep_of(action).groups if action >= FIRST_KEEP else ()
    has_combination = any(len(set(group.faces)) > 1 for group in groups)
    return f" ({', '.join(group.name for group in groups)})" if has_combination else ""


def _stake(view: View, action: int) -> str:
    if action == ROLL:
        return dice_in_words(view["dice_left"], view["chicken_left"]) if view["turn_points"] else "all the dice"
    if action == BANK:
        return f"to make {view['scores'][view['seat']] + view['turn_points']}"
    return f"{view['offer']['points']} with {dice_in_words(view['offer']['dice'], view['offer']['chicken'])}"


def _after_keep(table: Table, move: str) -> dict[str, Any]:
    spec, kept = cast(Dice, table.game_spec), table.copy()
    keep = spec.keeps[spec.parse_action(move) - FIRST_KEEP]
    kept.play(move)
    then = legal_moves(kept) if kept.to_move == table.to_move else []  # none: it goes past an exact target
    return {
        "points": keep.points,
        "named": [group.name for group in keep.groups] if len(keep.groups) < len(keep.faces) + keep.chicken else [],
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
