"""What a browser is sent. A frame is one picture of the table, made from one seat's view and nothing else."""

from typing import Any

from chicken_agents.games import support
from chicken_envs import Record, Table
from chicken_envs.games import View

Frame = dict[str, Any]

_NOT_DRAWN = ("history", "rules")


def frames_of(made: int, view: View, events: list[View]) -> list[Frame]:
    """The frames of one move. Most moves have one."""
    return [
        {"made": made, "view": {key: value for key, value in scene.items() if key not in _NOT_DRAWN}, "events": told}
        for scene, told in support(view["game"]).presenter().scenes(view, events)
    ]


def replayed(record: Record, made: int, seat: int) -> Frame:
    """A finished game after `made` moves, with every hand shown. `closing` has a round that the last move ended."""
    table = Table.from_record(record, made)
    view = table.view(seat if table.to_move is None else table.to_move, reveal=True)
    events = view["history"]
    if made:
        before = Table.from_record(record, made - 1)
        events = [event for event in events if event["number"] >= before.state["events"]]
        support(record.spec).presenter().annotate(events, before.view(seat), view)
    *earlier, frame = frames_of(made, view, events)
    return frame | {"events": view["history"], "closing": earlier[0] if earlier else None}
