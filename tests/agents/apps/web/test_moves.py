"""A move is stored once, and a seat is sent only what it may know."""

import asyncio
import json
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from chicken_agents.apps.store import NewMoves
from chicken_agents.apps.web import coaching, live, rivals
from chicken_agents.apps.web.move_writer import MoveWriter
from chicken_envs import Record, Table
from chicken_envs.records import Move
from remembering import Remembering, assert_played_from_memory
from serving import Chair, cautious, new_game, serving


def stored(chair):
    store = chair.client.site.store
    return store.game(store.seat_of(chair.token)[0]).record


@pytest.mark.parametrize("game", ["dice", "chickenfoot"])
def test_a_finished_game_is_a_record_that_replays(server, game):
    (ann,) = new_game(server, game, ["@novice", "Ann", "@heuristic"])
    ann.play()
    view, record = ann.look()["frames"][0]["view"], Record.from_json(ann.get("/record").text)
    assert record.players == ("novice", "human:Ann", "heuristic")
    assert Table.from_record(record).result == {
        "scores": view["scores"],
        "winners": view["winners"],
        "truncated": False,
    }
    assert record.seed is None


def test_of_many_requests_for_one_move_exactly_one_is_made(server):
    ann, _ = new_game(server, seats=["Ann", "Ben"])
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ann.post("/moves", after=0, moves=["roll"]).status_code, range(8)))
    assert sorted(answers) == [200] + [409] * 7
    assert len(stored(ann).moves) == 1


@pytest.mark.parametrize(
    ("seat", "moves", "status", "words"),
    [
        (1, ["roll"], 409, "not your turn"),
        (0, ["bank"], 400, "illegal"),
        (0, ["rol"], 400, "Did you mean 'roll'"),
        (0, [], 400, "moves"),
        (0, ["roll", "bank"], 400, "Send one move"),  # refusing the bank itself would show the throw
    ],
)
def test_a_refused_move_changes_nothing(server, seat, moves, status, words):
    chair = new_game(server, seats=["Ann", "Ben"])[seat]
    answer = chair.post("/moves", after=0, moves=moves)
    assert (answer.status_code, chair.look()["made"], stored(chair).moves) == (status, 0, ())
    assert words in answer.json()["error"]


def test_a_move_that_cannot_be_stored_is_not_made(server, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("database or disk is full")

    ann, _ = new_game(server, seats=["Ann", "Ben"])
    with monkeypatch.context() as patch:
        patch.setattr(server.site.store, "add_moves", full_disk)
        assert ann.post("/moves", after=0, moves=["roll"]).status_code == 503
    assert ann.look()["made"] == 0
    assert ann.move(ann.look())["made"] == 1


def test_moves_that_wait_for_the_disk_share_a_write_and_none_is_done_before_it():
    begun, released, batches = threading.Event(), threading.Event(), []

    def slow_disk(batch):
        batches.append(batch)
        begun.set()
        released.wait()
        if len(batches) == 2:
            raise sqlite3.OperationalError("database or disk is full")

    async def write():
        writer = MoveWriter(SimpleNamespace(add_moves=slow_disk))
        writes = [asyncio.create_task(writer.write("a"))]
        await asyncio.to_thread(begun.wait)
        for moves in "bc":
            writes.append(asyncio.create_task(writer.write(moves)))
            done, _ = await asyncio.wait(writes, timeout=0.01)
            assert not done
        released.set()
        return [*await asyncio.gather(*writes, return_exceptions=True), await writer.write("d")]

    assert [isinstance(outcome, sqlite3.Error) for outcome in asyncio.run(write())] == [False, True, True, False]
    assert batches == [["a"], ["b", "c"], ["d"]]


def test_a_batch_of_moves_is_stored_whole_or_not_at_all(server):
    store, chairs = server.site.store, [new_game(server, seats=["Ann", "Ben"])[0] for _ in range(2)]
    batch = [NewMoves(store.seat_of(chair.token)[0], 0, [Move(0, "roll", "1")], None) for chair in chairs]
    with pytest.raises(sqlite3.IntegrityError):
        store.add_moves([*batch, batch[0]])
    assert [stored(chair).moves for chair in chairs] == [(), ()]
    store.add_moves(batch)
    assert [stored(chair).moves for chair in chairs] == [(Move(0, "roll", "1"),)] * 2


def test_a_keep_is_worth_what_was_promised(server):
    (ann,), checked = new_game(server, rules={"target": 3000}), 0
    while not (news := ann.wait_for_turn())["over"]:
        if "points" in (keep := news["choices"][-1]):
            kept = ann.post("/moves", after=news["made"], moves=[keep["move"]]).json()
            assert kept["frames"][0]["view"]["turn_points"] == keep["turn_points"]
            assert [choice["move"] for choice in kept["choices"]] == keep["then"]
            checked += 1
        else:
            ann.move(news)
    assert checked


def test_no_seat_is_sent_a_hidden_tile_or_the_seed(server):
    chairs = new_game(server, "chickenfoot", ["Ann", "Ben"], {"max_pip": 9, "rounds": 1})
    for _ in range(8):
        mover = next(chair for chair in chairs if chair.look()["choices"])
        mover.move(mover.look())
    for chair in chairs:
        chair.get("/news", after=0)
        assert [chair.get(path, after=0).status_code for path in ("/record", "/review", "/replay")] == [403] * 3
    record = stored(chairs[0])
    for seat, chair in enumerate(chairs):
        view, sent = Table.from_record(record).view(seat), "".join(chair.received)
        known = {frozenset(tile.split("-")) for tile in view["hand"] + view["table"] + ["9-9"]}
        assert {frozenset(pair) for pair in re.findall(r"\b(\d)-(\d)\b", sent.replace("e-", ""))} <= known
        assert view["hand"][0] in sent
        assert not any(secret in sent for secret in (str(record.seed), "seed", chairs[1 - seat].token))


def test_a_round_ends_with_its_table_and_count_before_the_next_deal(server):
    (ann,) = new_game(server, "chickenfoot")
    ann.play()
    frames = ann.get("/news", after=0).json()["frames"]
    closing, dealt = next(pair for pair in pairwise(frames) if pair[0]["made"] == pair[1]["made"])
    view, count = closing["view"], closing["events"][-1]["round"]
    assert len(view["layout"]["tiles"]) + sum(map(len, count["hands"])) + view["boneyard"] == 28
    assert count["points"] == [sum(map(int, re.findall(r"\d", "".join(hand)))) for hand in count["hands"]]
    assert (view["double"], dealt["view"]["double"], dealt["view"]["table"]) == (6, 5, [])


def test_games_go_on_after_a_restart(tmp_path):
    with serving(tmp_path) as first:
        (ann,) = new_game(first, "chickenfoot")
        ann.play(3)
        before = ann.look()
    with serving(tmp_path) as second:
        again = Chair(second, ann.token)
        assert again.look() == before
        assert again.play()["over"]


class Scripted:
    """Plays its first legal move, once `before` has returned."""

    def __init__(self, before):
        self.before = before

    def act(self, observations, masks, keys=None):
        self.before()
        return np.argmax(masks, axis=1)


def stand_in_for_search(monkeypatch, before):
    load = rivals.load_agent
    monkeypatch.setattr(
        rivals,
        "load_agent",
        lambda name, *rest, **more: Scripted(before) if name == "search" else load(name, *rest, **more),
    )


def play_until(chair, has_happened):
    while not has_happened():
        news = chair.get("/news", after=chair.look()["made"], wait=0.02).json()
        assert not news["over"]
        if news["choices"]:
            chair.move(news)


def test_a_search_that_does_not_return_stalls_no_other_table(tmp_path, monkeypatch):
    thinking, released = threading.Event(), threading.Event()
    stand_in_for_search(monkeypatch, lambda: (thinking.set(), released.wait()))
    with serving(tmp_path) as server:
        (ann,) = new_game(server, "chickenfoot", ["Ann", "@search"], {"rounds": 4})
        play_until(ann, thinking.is_set)
        stuck_at = ann.look()["made"]
        assert new_game(server, "chickenfoot")[0].play()["over"]
        assert ann.look()["made"] == stuck_at
        released.set()
        assert ann.wait_for_turn()["made"] > stuck_at


def test_an_agent_that_fails_is_reported_and_tried_again(tmp_path, monkeypatch):
    faults = [RuntimeError("secret/path")]

    def fail():
        if faults:
            raise faults[0]

    stand_in_for_search(monkeypatch, fail)
    with serving(tmp_path) as server:
        (ann,) = new_game(server, "chickenfoot", ["Ann", "@search"], {"rounds": 4})
        play_until(ann, lambda: ann.look()["trouble"])
        assert "secret" not in json.dumps(ann.look())
        stuck_at = ann.look()["made"]
        faults.clear()
        play_until(ann, lambda: ann.look()["made"] > stuck_at)
        assert not ann.look()["trouble"]


@pytest.mark.parametrize("game", ["dice", "chickenfoot"])
def test_an_agent_with_memory_plays_as_in_a_plain_loop_across_a_restart(tmp_path, monkeypatch, game):
    loaded = []
    monkeypatch.setattr(rivals, "load_agent", lambda *_, **__: loaded.append(Remembering()) or loaded[-1])
    rules = {"dice": {"target": 3000, "opening": 0}, "chickenfoot": {"rounds": 3}}[game]
    with serving(tmp_path) as first:
        chairs = [new_game(first, game, ["@novice", "Ann", "@novice"], rules)[0] for _ in range(2)]
        for chair in chairs * 4:
            assert not chair.play(1)["over"]
    assert sum(agent.asked for agent in loaded) > 0
    loaded.clear()
    with serving(tmp_path) as second:
        chairs = [Chair(second, chair.token) for chair in chairs]
        while playing := [chair for chair in chairs if not chair.look()["over"]]:
            for chair in playing:
                chair.play(1)
        records = [stored(chair) for chair in chairs]
        while any(agent.digests for agent in loaded):  # they are told to forget just after the last move
            second.get("/api/menu")
    choices = 0
    for record in records:
        assert_played_from_memory(record, {0, 2})
        choices += sum(table.to_move in (0, 2) and len(table.legal_actions()) > 1 for table in Table.replay(record))
    assert sum(agent.asked for agent in loaded) == choices


def test_a_hint_counts_once_for_a_position_and_only_on_ones_own_move(server):
    ann, ben = new_game(server, seats=["Ann", "Ben"])
    assert ben.post("/hint", after=0).status_code == 409
    hints = [ann.post("/hint", after=0).json() for _ in range(2)]
    assert hints[0] == hints[1]
    assert (hints[0]["exact"], [hints[0]["moves"][0]["move"]]) == (True, cautious(ann.look()["choices"]))
    assert stored(ann).notes["hints"] == [1, 0]


@pytest.mark.parametrize(
    ("game", "rules"), [("dice", {"target": 1500, "opening": 300, "exact": True}), ("chickenfoot", {"rounds": 2})]
)
def test_the_stored_moves_are_those_that_the_table_itself_records(server, game, rules):
    (ann,) = new_game(server, game, ["@random", "Ann", "@random"], rules)
    ann.play(40)
    record = stored(ann)
    actions = [record.spec.parse_action(move.name) for move in record.moves]
    assert Table.from_actions(record.spec, record.seed, 0, actions).record().moves == record.moves
    assert {move.name for move in record.moves} >= ({"roll", "steal"} if game == "dice" else {"draw"})


def test_a_hint_on_a_forced_keep_weighs_the_roll_against_the_bank(server):
    while True:
        ann, _ = new_game(server, seats=["Ann", "Ben"], rules={"target": 1000, "opening": 0})
        if len(choices := ann.move(ann.look())["choices"]) == 1:
            break
    advice = ann.post("/hint", after=1).json()
    (keep,) = advice["moves"]
    assert {move["move"] for move in advice["then"]} == {"roll", "bank"} == set(choices[0]["then"])
    assert advice["then"][0]["move"] == keep["then"]
    assert advice["then"][0]["win_chance"] == pytest.approx(keep["win_chance"], abs=1e-4)


def test_a_slow_hint_is_asked_for_again_and_counts_only_once_it_is_given(server, monkeypatch):
    released = threading.Event()

    def slow_hint(*_, **__):
        released.wait()
        return {"moves": []}

    monkeypatch.setattr(coaching, "hint", slow_hint)
    ann, ben = new_game(server, "chickenfoot", ["Ann", "Ben"])
    mover = ann if ann.look()["choices"] else ben
    assert [mover.post("/hint?wait=0", after=0).status_code for _ in range(3)] == [202] * 3
    assert sum(stored(ann).notes["hints"]) == 0
    released.set()
    assert mover.post("/hint?wait=20", after=0).status_code == 200
    assert sum(stored(ann).notes["hints"]) == 1


def test_the_replay_has_each_rounds_end(server):
    (ann,) = new_game(server, "chickenfoot")
    ann.play()
    log = ann.look()["log"]
    ended = next(event for event in log if "round" in event)
    made = sum("move" in event for event in log[: ended["number"]])
    frame = ann.get("/replay", after=made).json()
    assert frame["view"]["table"] == []
    assert [frame["closing"]["view"][key] for key in ("table", "hands")] == [
        ended["round"][key] for key in ("table", "hands")
    ]
    assert ann.get("/replay", after=made - 1).json()["closing"] is None


def test_a_page_that_is_far_behind_skips_to_the_present(server, monkeypatch):
    monkeypatch.setattr(live, "MOMENTS", 4)
    (ann,) = new_game(server, "chickenfoot")
    ann.play(6)
    present = ann.look()
    news = ann.get("/news", after=0).json()
    assert (news["frames"], news["log"]) == (present["frames"], present["log"])
    assert [event["number"] for event in news["log"]] == list(range(len(news["log"])))
