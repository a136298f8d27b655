"""What the server refuses."""

import pytest
from opentelemetry import trace

from chicken_agents.apps.web.guard import LARGEST_BODY
from serving import ask_for_game, new_game, serving


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "elsewhere.example"},
    ],
)
def test_other_sites_requests_are_refused(server, headers):
    assert server.post("/api/rules", json={"game": "dice"}).status_code == 200
    assert server.post("/api/rules", json={"game": "dice"}, headers=headers).status_code == 403
    assert server.get("/api/menu", headers=headers).status_code == 403


def test_a_link_on_another_site_opens_a_page_that_cannot_be_framed(server):
    page = server.get("/seat/anything", headers={"Sec-Fetch-Site": "cross-site"})
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_a_form_cannot_post(server):
    assert (
        server.post("/api/rules", content='{"game": "dice"}', headers={"Content-Type": "text/plain"}).status_code == 415
    )


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["with a length", "in chunks"])
def test_a_request_may_be_as_large_as_the_limit_and_no_larger(server, wrap):
    def send(size):
        body = wrap(b'{"game": "dice"}'.ljust(size))
        return server.post("/api/rules", content=body, headers={"Content-Type": "application/json"}).status_code

    assert (send(LARGEST_BODY), send(LARGEST_BODY + 1)) == (200, 413)


@pytest.mark.parametrize("name", ["chicken_agents.catalog:novice", ".", "search:worlds=2", ""])
def test_a_browser_can_name_only_the_agents_on_offer(server, name):
    answer = ask_for_game(server, seats=["Ann", f"@{name}"])
    assert answer.status_code == 400
    assert "Unknown agent" in answer.json()["error"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"game": "chess"}, "Unknown game"),
        ({"rules": {"target": 510}}, "multiple of 50"),
        ({"rules": {"target": 1000.5}}, "target must be a whole number"),
        ({"extras": ["forfeits"]}, "Unknown extra"),
        ({"rules": {"max_turns": 1}}, "cannot be set from a browser"),
        ({"rules": {"players": 3}}, "the number of seats"),
        ({"seats": ["@novice", "@novice"]}, "a person's"),
        ({"seats": ["Ann", "ann"]}, "same name"),
        ({"seats": ["A" * 41, "Ben"]}, "1 to 40 characters"),
        ({"seats": ["Ann\x1b[2J", "Ben"]}, "control character"),
        ({"seats": list("ABCDEFGHI")}, "at most 8"),
        ({"seats": ["Ann", "Ben", "@optimal"]}, "two"),
    ],
)
def test_a_mistake_in_a_new_game_is_named(server, asked, words):
    answer = ask_for_game(server, **asked)
    assert answer.status_code == 400
    assert words in answer.json()["error"]


def test_a_wrong_link_leads_nowhere(server):
    (ann,) = new_game(server)
    assert len(ann.token) >= 24
    assert server.get(f"/api/seats/{ann.token[:-1]}").status_code == 404
    page = server.get("/seat/")
    assert (page.status_code, page.headers["Content-Type"]) == (404, "text/html; charset=utf-8")


def test_links_are_not_handed_to_a_programs_own_telemetry(tmp_path, monkeypatch):
    spans = []

    class Tracer(trace.NoOpTracer):
        def start_span(self, name, *arguments, **keywords):
            spans.append((name, keywords))
            return super().start_span(name, *arguments, **keywords)

    class Provider(trace.TracerProvider):
        def get_tracer(self, *_, **__):
            return Tracer()

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", Provider())
    with serving(tmp_path) as server:
        server.get("/api/seats/secret")
    assert spans == []


def test_open_games_are_limited_and_a_finished_one_makes_room(tmp_path):
    with serving(tmp_path, most_games=1) as server:
        (ann,) = new_game(server)
        assert ask_for_game(server).status_code == 429
        ann.play()
        assert ask_for_game(server).status_code == 201


def test_browsers_cannot_have_tables_solved_without_limit(tmp_path, caplog):
    with serving(tmp_path, most_solves=0) as server:
        answer = ask_for_game(server, seats=["Ann", "@optimal"], rules={"target": 650, "bonus": 50})
        offered = server.post("/api/agents", json={"game": "dice", "rules": {"target": 650, "bonus": 50}}).json()
    assert not {"optimal", "best"} & set(offered["agents"])
    assert answer.status_code == 429
    assert "not worked out yet" in answer.json()["error"]
    assert "evaluate.py solve dice" in caplog.text
