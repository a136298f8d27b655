"""Chickenfoot at a table for people: where the tiles lie, where each would land, and how a round ended."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, ClassVar

from rich.console import RenderableType
from rich.text import Text

from chicken_agents.core.presenter import Presenter, Rule, legal_moves
from chicken_agents.games.chickenfoot.rules_text import LABELS, rules_of
from chicken_agents.games.chickenfoot.terminal_picture import table_picture
from chicken_envs import Spec, Table
from chicken_envs.drawing.layout import layout_of
from chicken_envs.games import View
from chicken_envs.games.chickenfoot.state import FIRST_PLAY

_NOT_DRAWN = ("could_hold", "last_round")


class ChickenfootPresenter(Presenter):
    labels = LABELS
    chance_events = ("deal",)
    typed_moves = "play 3-6 (or 3-6: the 3 touches the table), draw (d), pass (p)"
    hides_hands = True
    event_styles: ClassVar = {"out": "bold", "blocked": "bold"}

    def rules(self, spec: Spec) -> list[Rule]:
        return rules_of(spec)

    def choices(self, table: Table) -> list[dict[str, Any]]:
        view = table.game_spec.view(table.state, table.to_move or 0, since=int(table.state["events"]))
        landings: dict[tuple[str, bool], int | None] = {}
        choices: list[dict[str, Any]] = []
        for move in legal_moves(table):
            choices.append({"move": move})
            if move.startswith("play"):
                tile = move.removeprefix("play ")
                touching, left_open = tile.split("-")
                kind = touching, touching == left_open  # all tiles of a kind land alike, and placing one is slow
                if kind not in landings:
                    landings[kind] = _layout([*view["table"], tile], view["rules"])["tiles"][-1]["parent"]
                choices[-1] |= {"on": landings[kind], "outlook": _outlook(view)}
        return choices

    def annotate(self, events: list[View], before: View, after: View) -> None:
        for event in events:
            if event["event"] in ("out", "blocked"):  # the same move deals again, so the view has lost this table
                last_tile = [other["move"].removeprefix("play ") for other in events if other["event"] == "play"]
                event["round"] = after["last_round"] | {"table": before["table"] + last_tile}

    def scenes(self, view: View, events: list[View]) -> list[tuple[View, list[View]]]:
        """Two for a move that ends a round: the table as it ended, then the new deal."""
        if len(events) < 2 or events[-1]["event"] != "deal" or "round" not in events[-2]:
            return [(_drawn(view), events)]
        return [(_drawn(_closing(view, events[-2]["round"])), events[:-1]), (_drawn(view), events[-1:])]

    def spoken(self, spec: Spec, move: str) -> str:
        """Says which end touches the table, since `2-4` and `4-2` are the same tile."""
        touching, _, left_open = move.removeprefix("play ").partition("-")
        return f"{move} on the {touching}" if left_open and left_open != touching else move

    def picture(self, view: View, ascii_only: bool) -> RenderableType | None:
        return table_picture(view) if view["table"] else None

    def is_pictured(self, view: View, label: str) -> bool:
        return label == "Table" and bool(view["table"])

    def tell(self, view: View, event: dict[str, Any], names: Sequence[Text], shots: bool) -> list[Text]:
        lines = super().tell(view, event, names, shots)
        if event["event"] in ("out", "blocked"):
            last = view["last_round"]
            for name, hand, points, total in zip(names, last["hands"], last["points"], view["scores"], strict=True):
                tiles = " ".join(hand) or "no tiles"
                lines.append(Text.assemble("  ", name, f" counts {points} ({tiles}), for a total of {total}"))
        return lines

    def tell_mover(self, before: View, after: View) -> str:
        if after["history"][-1]["event"] != "draw":
            return ""
        (drawn,) = set(after["hand"]) - set(before["hand"])
        return f"It is the {drawn}."

    def about(self, table: Table, action: int) -> str:
        move = table.game_spec.action_names[action]
        return self.spoken(table.game_spec, move).removeprefix(move).strip()

    def meant(self, table: Table, action: int) -> int:
        """A tile may be typed either way round."""
        if action < FIRST_PLAY:
            return action
        touching, left_open = _ends(table, action)
        return table.game_spec.parse_action(f"play {left_open}-{touching}")

    def why_not(self, table: Table, action: int) -> str:
        if action < FIRST_PLAY:
            return "whoever can play must play" if table.legal_actions()[0] >= FIRST_PLAY else ""
        low, high = sorted(_ends(table, action))
        is_held = f"{high}-{low}" in table.view(table.to_move or 0)["hand"]
        return "it does not fit" if is_held else "that tile is not in your hand"


def _ends(table: Table, play: int) -> tuple[int, int]:
    rules = table.game_spec.rulebook[0]
    return int(rules["touching"][play]), int(rules["left_open"][play])


def _outlook(view: View) -> str | None:
    """What playing a tile does for certain. Rivals' totals can only grow, so a lead on going out is a win."""
    if len(view["hand"]) > 1:
        return None
    if view["rules"]["max_pip"] + 1 - view["double"] < view["rules"]["rounds"]:
        return "goes out"
    own, others = view["scores"][view["seat"]], view["scores"][: view["seat"]] + view["scores"][view["seat"] + 1 :]
    return "wins" if own < min(others) else "ends"


def _closing(dealt: View, ended: View) -> View:
    """The view of a round as it ended, from that of the next deal."""
    sizes = [len(hand) for hand in ended["hands"]]
    tiles = dealt["boneyard"] + sum(dealt["hand_sizes"]) + len(dealt["table"])
    revealed = {"hands": ended["hands"]} if "hands" in dealt else {}
    return (
        dealt
        | revealed
        | {
            "to_move": None,
            "double": ended["double"],
            "table": ended["table"],
            "hand": ended["hands"][dealt["seat"]],
            "hand_sizes": sizes,
            "boneyard": tiles - sum(sizes) - len(ended["table"]),
            "open_ends": [],
            "owed": None,
        }
    )


def _drawn(view: View) -> View:
    shown = {key: value for key, value in view.items() if key not in _NOT_DRAWN}
    return shown | {"layout": _layout(view["table"], view["rules"])}


def _layout(laid: list[str], rules: dict[str, Any]) -> dict[str, Any]:
    return _laid_out(tuple(laid), tuple(rules.items()))


@lru_cache(maxsize=256)  # all seats see one layout, and a draw or a pass leaves it as it is
def _laid_out(laid: tuple[str, ...], rules: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
    layout = layout_of(laid, dict(rules))
    return vars(layout) | {"tiles": [vars(tile) for tile in layout.tiles], "ends": [vars(end) for end in layout.ends]}
