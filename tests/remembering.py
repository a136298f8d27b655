"""An agent whose every move depends on all that it has been shown, and which checks how it is being asked."""

import hashlib

import numpy as np

from chicken_envs import Table


class Remembering:
    name = "remembering"

    def __init__(self, spec=None, seed=None):
        self.digests, self.forgotten, self.asked, self.last_keys = {}, set(), 0, {}

    def act(self, observations, masks, keys=None, context=None):
        actions, histories = [], context.histories
        assert len(set(context.ids.tolist())) == len(masks)
        for row, seat_id in enumerate(context.ids.tolist()):
            assert seat_id not in self.forgotten, "an id came back"
            assert masks[row].sum() > 1, "asked at a forced move"
            assert self.last_keys.get(seat_id) != keys[row], "asked twice at one choice"
            seen = observations[row].tobytes() + histories[row].tobytes() + repr(context.view(row)).encode()
            self.digests[seat_id] = digest = hashlib.sha256(self.digests.get(seat_id, b"") + seen).digest()
            legal, self.last_keys[seat_id] = np.flatnonzero(masks[row]), keys[row]
            actions.append(legal[int.from_bytes(digest[:4]) % len(legal)])
        self.asked += len(actions)
        return np.array(actions)

    def forget(self, ids):
        for seat_id in ids.tolist():
            del self.digests[seat_id]
            self.forgotten.add(seat_id)


def assert_played_from_memory(record, seats):
    """Checks that in a record, these seats made the moves that the agent makes in a plain loop."""
    agent, choices = Remembering(), 0
    for table, move in zip(Table.replay(record), record.moves, strict=False):
        if move.seat in seats:
            assert record.spec.action_names[table.ask(agent)] == move.name
            choices += len(table.legal_actions()) > 1
    assert agent.asked == choices > 0
