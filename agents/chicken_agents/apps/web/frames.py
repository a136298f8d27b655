"""What a browser is sent. A frame is one picture of the table, made from one seat's view and nothing else."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

from chicken_envs import Record, Table
from chicken_envs.drawing.layout import lay_out
from chicken_envs.games import View
from chicken_envs.games.dice.spec import Dice
from chicken_envs.games.dice.state import FIRST_KEEP

Frame = dict[str, Any]

_NOT_DRAWN = ("history", "rules", "could_hold", "last_round")


def _frame(made: int, view: View, events: list[View]) -> Frame:
    shown = {key: value for key, value in view.items() if key not in _NOT_DRAWN}
    if "table" in view:
        shown["layout"] = _layout(tuple(view["table"]), view["rules"]["opening_arms"])
    return {"made": made, "view": shown, "events": events}


@lru_cache(maxsize=256)  # all seats see one layout, and a draw or a pass leaves it as it is
def _layout(laid: tuple[str, ...], opening_arms: int) -> dict[str, Any]:
    layout = lay_out(laid, opening_arms)
    return vars(layout) | {"tiles": [vars(tile) for tile in layout.tiles], "ends": [vars(end) for end in layout.ends]}


def frames_of(made: int, view: View, events: list[View]) -> list[Frame]:
    """One frame, or two for a move that ends a round: the table as it ended, then the new deal."""
    if len(events) < 2 or events[-1]["event"] != "deal":
        return [_frame(made, view, events)]
    ended = events[-2]["round"]
    sizes = [len(hand) for hand in ended["hands"]]
    closing = view | {
        "to_move": None,
        "double": ended["double"],
        "table": ended["table"],
        "hand": ended["hands"][view["seat"]],
        "hand_sizes": sizes,
        "boneyard": view["boneyard"] + sum(view["hand_sizes"]) - sum(sizes) - len(ended["table"]),
        "open_ends": [],
        "owed": None,
    }
    return [_frame(made, closing, events[:-1]), _frame(made, view, events[-1:])]


def choices(table: Table, laid: Sequence[str] = ()) -> list[dict[str, Any]]:
    """The legal moves, with what each does where that depends on no luck. `laid` is the round's tiles so far."""
    legal = _legal_moves(table)
    return [{"move": move} | _foreseen(table, move, legal, laid) for move in legal]


def _legal_moves(table: Table) -> list[str]:
    return [table.game_spec.action_names[action] for action in table.legal_actions()]


def _foreseen(table: Table, move: str, legal: list[str], laid: Sequence[str]) -> dict[str, Any]:
    verb, _, what = move.partition(" ")
    if verb == "keep":
        return _after_keep(table, move)
    if verb == "play" and (turned := "-".join(reversed(what.split("-")))) != what and f"play {turned}" in legal:
        # Equal ends are one move, and the layout picks among them. A person with a choice is shown where it will.
        return {"on": _layout((*laid, what), table.game_spec.rules["opening_arms"])["tiles"][-1]["parent"]}
    return {}


def _after_keep(table: Table, move: str) -> dict[str, Any]:
    spec, kept = cast(Dice, table.game_spec), table.copy()
    kept.play(move)
    return {
        "points": spec.keeps[spec.parse_action(move) - FIRST_KEEP].points,
        "then": _legal_moves(kept) if kept.to_move == table.to_move else [],  # none: it goes past an exact target
        **{key: kept.state[key].item() for key in ("turn_points", "dice_left")},
        "chicken_left": bool(kept.state["chicken_left"]),
    }


def replayed(record: Record, made: int, seat: int) -> Frame:
    """A finished game after `made` moves, with every hand shown."""
    table = Table.from_record(record, made)
    view = table.view(seat if table.to_move is None else table.to_move, reveal=True)
    return _frame(made, view, view["history"])
