"""What the lobby offers, and starting a game."""

import pytest
import segno

from chicken_agents.apps.web import rivals
from serving import ask_for_game, new_game


@pytest.mark.parametrize(
    ("game", "rules", "left_out"),
    [
        ("dice", {"players": 2, "target": 1000, "opening": 300}, set()),
        ("dice", {"players": 3}, {"optimal"}),
        ("chickenfoot", {"players": 5, "max_pip": 9}, set()),
    ],
)
def test_exactly_the_agents_that_are_offered_can_start_a_game(server, game, rules, left_out):
    listed = {agent["name"] for agent in server.get("/api/menu").json()["games"][game]["agents"]}
    offered = set(server.post("/api/agents", json={"game": game, "rules": rules}).json()["agents"])
    seats = {name: ["Ann", *[f"@{name}"] * (rules["players"] - 1)] for name in listed}
    assert offered == {name for name in listed if ask_for_game(server, game, seats[name], rules).status_code == 201}
    assert listed - offered == left_out


def test_an_agent_that_fails_to_load_is_left_out_and_logged(server, monkeypatch, caplog):
    monkeypatch.setattr(rivals, "load_agent", lambda *_, **__: 1 / 0)
    offered = server.post("/api/agents", json={"game": "chickenfoot", "rules": {"rounds": 3}}).json()["agents"]
    assert "heuristic" in offered
    assert "learned" not in offered
    assert "learned failed to load" in caplog.text


def test_a_start_that_is_sent_again_opens_one_game(server):
    before = len(server.site.store.game_ids())
    first, again, other = (ask_for_game(server, key=digit * 32).json() for digit in "aab")
    assert first == again != other
    assert len(server.site.store.game_ids()) == before + 2


def test_shots_can_be_asked_for_for_every_seat(server):
    assert [chair.look()["extras"] for chair in new_game(server, seats=["Ann", "Ben"], extras=["shots"])] == [
        ["shots"]
    ] * 2
    assert new_game(server)[0].look()["extras"] == []


def test_a_qr_code_is_made_of_a_link_and_of_nothing_else(server):
    link = "http://127.0.0.1:8000/seat/abc"
    rows = server.post("/api/qr", json={"link": link}).json()["rows"]
    inside = [[int(square) for square in row[4:-4]] for row in rows[4:-4]]  # scanners need a border of four
    assert inside == [list(row) for row in segno.make_qr(link, error="M").matrix]
    assert server.post("/api/qr", json={"link": "any text"}).status_code == 400
