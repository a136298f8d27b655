"""Joining a study, and what is behind the teacher's link."""

import csv
import json
import threading

import pytest

from chicken_agents import serve
from chicken_agents.apps.web import rivals
from chicken_envs import BadInput
from serving import STUDY, client_for, join, next_game, plan_in, serving


@pytest.fixture
def server(tmp_path):
    text = STUDY.replace('"novice", "heuristic"', '"best", "optimal"').replace(
        "games = 2", "games = 2\nmost_people = 2"
    )
    with serving(tmp_path, study=plan_in(tmp_path, text)) as client:
        client.teacher, client.link = (f"/api/teachers/{client.site.study.teacher}", client.site.study.token)
        yield client


def test_the_teacher_sees_everyone_and_downloads_the_results(server):
    ann, ben = join(server, "Ann"), join(server, "Ben")
    for _ in range(2):
        next_game(server, ann).play()
    people = server.get(server.teacher).json()["people"]
    assert [(one["name"], one["token"], one["finished"]) for one in people] == [("Ann", ann, 2), ("Ben", ben, 0)]

    assert server.post(f"{server.teacher}/reviews?wait=25", json={}).is_success
    assert "2. Ben" in server.get(f"{server.teacher}/report.html").text
    rows = list(csv.DictReader(server.get(f"{server.teacher}/report.csv").text.splitlines()))
    assert [(row["opponent"], row["exact"]) for row in rows] == [("best", "True"), ("optimal", "True")]  # one agent
    records = map(json.loads, server.get(f"{server.teacher}/records.jsonl").text.splitlines())
    assert [record["notes"]["id"] for record in records] == [row["game_id"] for row in rows]


def test_only_the_teachers_link_opens_the_teachers_page(server):
    ann = join(server, "Ann")
    for token in (server.link, ann):
        assert [server.get(f"/api/teachers/{token}{path}").status_code for path in ("", "/records.jsonl")] == [404, 404]
    assert server.site.study.teacher not in server.get(f"/api/people/{ann}").text


def test_a_join_that_is_sent_again_takes_no_second_place(server):
    def send(name, key):
        return server.post(f"/api/studies/{server.link}/people", json={"name": name, "key": key * 32}).json()

    first, namesake = send("Ann", "a"), send("Ann", "b")
    assert send("Ann", "a") == first != namesake
    assert send("Cy", "c")["error"] == server.get(f"/api/studies/{server.link}").json()["closed"]


def test_a_failing_opponent_is_named_to_the_teacher_alone(server, monkeypatch, caplog):
    def fail(*arguments, **keywords):
        raise BadInput("best has lost its file.")

    ann = join(server, "Ann")
    with monkeypatch.context() as patch:
        patch.setattr(rivals, "load_agent", fail)
        refusal = server.post(f"/api/people/{ann}/next", json={})
    assert refusal.status_code == 503 and "best" not in refusal.text and "file" not in refusal.text
    assert "best has lost its file" in server.get(server.teacher).json()["people"][0]["failure"]
    assert "best has lost its file" in caplog.text
    next_game(server, ann)
    assert server.get(server.teacher).json()["people"][0]["failure"] is None


def test_serve_gives_its_links_and_stops_when_told(tmp_path):
    answers = []

    def look(running):
        try:
            with client_for(running.url) as client:
                answers.append(client.get(running.teacher_link.replace("/teacher/", "/api/teachers/")).json())
                answers.append(running.study_link)
        finally:
            running.stop()

    plan_in(tmp_path)
    on_ready = lambda running: threading.Thread(target=look, args=[running]).start()  # noqa: E731
    serve(tmp_path, port=0, study=tmp_path / "study.toml", on_ready=on_ready)
    assert answers[1].endswith(f"/study/{answers[0]['link']}")
