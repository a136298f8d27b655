"""What a browser is sent. A frame is one picture of the table, made from one seat's view and nothing else."""

from typing import Any

from chicken_agents.people.web.live import Moment
from chicken_envs import Record, Spec, Table
from chicken_envs.drawing.layout import lay_out
from chicken_envs.games import View

Frame = dict[str, Any]

_NOT_DRAWN = ("history", "rules", "could_hold", "last_round")


def _frame(spec: Spec, made: int, view: View, events: list[View]) -> Frame:
    shown = {key: value for key, value in view.items() if key not in _NOT_DRAWN}
    if "table" in view:
        layout = lay_out(view["table"], spec.rules["opening_arms"])
        tiles, ends = [vars(tile) for tile in layout.tiles], [vars(end) for end in layout.ends]
        shown["layout"] = vars(layout) | {"tiles": tiles, "ends": ends}
    return {"made": made, "view": shown, "events": events}


def frames_of(spec: Spec, seat: int, moment: Moment) -> list[Frame]:
    """One frame, or two for a move that ends a round: the table as it ended, then the new deal."""
    view, events = spec.view(moment.games[0], seat), moment.events
    if len(events) < 2 or events[-1]["event"] != "deal":
        return [_frame(spec, moment.made, view, events)]
    ended = events[-2]["round"]
    sizes = [len(hand) for hand in ended["hands"]]
    closing = view | {
        "to_move": None,
        "double": ended["double"],
        "table": ended["table"],
        "hand": ended["hands"][seat],
        "hand_sizes": sizes,
        "boneyard": view["boneyard"] + sum(view["hand_sizes"]) - sum(sizes) - len(ended["table"]),
        "open_ends": [],
        "owed": None,
    }
    return [_frame(spec, moment.made, closing, events[:-1]), _frame(spec, moment.made, view, events[-1:])]


def choices(table: Table, seat: int) -> list[dict[str, Any]]:
    """A seat's legal moves, with what each does where that depends on no luck."""
    if table.to_move != seat:
        return []
    names = table.game_spec.action_names
    moves = [names[action] for action in table.legal_actions()]
    return [{"move": move} | _foreseen(table, seat, move, moves) for move in moves]


def _foreseen(table: Table, seat: int, move: str, legal: list[str]) -> dict[str, Any]:
    verb, _, what = move.partition(" ")
    if verb == "keep":
        return _after_keep(table, seat, move)
    if verb == "play" and (turned := "-".join(reversed(what.split("-")))) != what and f"play {turned}" in legal:
        # Equal ends are one move, and the layout picks among them. A person with a choice is shown where it will.
        return {
            "on": lay_out([*table.view(seat)["table"], what], table.game_spec.rules["opening_arms"]).tiles[-1].parent
        }
    return {}


def _after_keep(table: Table, seat: int, move: str) -> dict[str, Any]:
    kept = table.copy()
    kept.play(move)
    view = kept.view(seat)
    points = next(event["points"] for event in reversed(view["history"]) if event["event"] == "keep")
    return {
        "points": points,
        "then": [choice["move"] for choice in choices(kept, seat)],  # none: it goes past an exact target
        **{key: view[key] for key in ("turn_points", "dice_left", "chicken_left")},
    }


def replayed(record: Record, made: int, seat: int) -> Frame:
    """A finished game after `made` moves, with every hand shown."""
    table = Table.from_record(record, made)
    view = table.view(seat if table.to_move is None else table.to_move, reveal=True)
    return _frame(record.spec, made, view, view["history"])
