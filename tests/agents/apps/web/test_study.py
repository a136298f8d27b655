from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

import paths
from chicken_agents.apps.cli.evaluate import main
from chicken_agents.apps.study.order import meetings, people_for_balance
from chicken_agents.apps.study.study_file import read_study
from chicken_envs import BadInput
from serving import STUDY, Chair, ask_for_game, join, next_game, plan_in, serving


@pytest.mark.parametrize("opponents", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("seats", [2, 3])
def test_order_and_seats_are_balanced(opponents, seats):
    orders = [
        meetings(person, opponents, seats, opponents * seats) for person in range(people_for_balance(opponents, seats))
    ]
    for order in orders:
        assert len(set(order)) == len(order) == opponents * seats
    for place in zip(*orders, strict=True):
        assert sorted(Counter(place).values()) == [len(orders) // (opponents * seats)] * (opponents * seats)
    follows = Counter((one.opponent, then.opponent) for order in orders for one, then in pairwise(order[:opponents]))
    assert len(follows) == opponents * (opponents - 1)
    assert len(set(follows.values())) <= 1


def test_the_example_is_a_study():
    plan = read_study(paths.ROOT / "examples/study.toml")
    assert (plan.spec.rules["target"], list(plan.opponents), plan.games) == (
        4000,
        ["novice", "heuristic", "optimal"],
        6,
    )


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    (path := tmp_path / "saved.toml").write_bytes(
        STUDY.replace("game =", "Game =").replace("\n", "\r\n").encode("utf-16")
    )
    assert read_study(path) == plan_in(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("games = 2", "games = 3", "multiple of 2"),
        ("games = 2", "gmes = 2", "Did you mean 'games'"),
        ('game = "dice"', "", "needs its game"),
        ('"heuristic"', '"novice"', "Two agents are called"),
        ('["novice", "heuristic"]', '"novice"', "must be a list"),
        ("opening = 300", "most_people = 3", "Move it above"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, old, new, words):
    with pytest.raises(BadInput, match=words):
        plan_in(tmp_path, STUDY.replace(old, new))


def test_opponents_hints_and_the_coach_stay_hidden_until_the_last_game_ends(tmp_path):
    with serving(tmp_path, study=plan_in(tmp_path)) as server:
        person = join(server, "Ann")
        first = next_game(server, person)
        assert first.post("/hint", after=first.wait_for_turn()["made"]).status_code == 403
        assert next_game(server, person).token == first.token  # a bad start cannot be skipped
        first.play()
        assert [first.get(path, after=0).status_code for path in ("/review", "/record", "/replay")] == [403] * 3
        assert ask_for_game(server, person=person).status_code == 403
        second = next_game(server, person)
        second.wait_for_turn()
        sent = "".join([*first.received, *second.received, server.get(f"/api/people/{person}").text])
        assert "novice" not in sent
        assert "heuristic" not in sent

        second.play()
        played = server.get(f"/api/people/{person}").json()["played"]
        assert [(game["opponent"], game["seat"]) for game in played] == [("novice", 0), ("heuristic", 1)]
        assert first.get("/record").status_code == 200
        assert server.post(f"/api/people/{person}/next", json={}).status_code == 409
        assert ask_for_game(server, person=person).status_code == 201


def test_a_study_keeps_its_link_design_and_secrets_across_restarts(tmp_path):
    plan = replace(plan_in(tmp_path), most_people=1)
    with serving(tmp_path, study=plan) as server:
        link, game = server.site.study.token, next_game(server, join(server, "Ann"))
    with serving(tmp_path, study=plan) as server:
        assert server.post(f"/api/studies/{link}/people", json={"name": "Ben"}).json() == {
            "error": "This study is full."
        }
        assert server.get("/api/studies/guess").status_code == 404
    with serving(tmp_path) as server:
        assert [player["agent"] for player in Chair(server, game.token).look()["players"]] == [None, None]
    with pytest.raises(BadInput, match="its games cannot change"), serving(tmp_path, study=replace(plan, games=4)):
        pass


def test_numbers_and_switches_are_read_as_people_type_them(tmp_path):
    typed = STUDY.replace("games = 2", 'games = "2"\nmost_people = 200.0').replace("1000", '"1,000"\nsteal = "yes"')
    assert plan_in(tmp_path, typed) == plan_in(tmp_path)


@pytest.mark.parametrize("in_the_file", [True, False])
def test_a_missing_opponent_is_named_by_its_path(tmp_path, capsys, in_the_file):
    plan_in(tmp_path, STUDY.replace('"novice"', '"mine=runs/nope"' if in_the_file else '"novice"'))
    more = [] if in_the_file else ["--agent", "mine=runs/nope"]
    assert main(["serve", "--port", "0", "--data", str(tmp_path), "--study", str(tmp_path / "study.toml"), *more]) == 2
    assert "runs/nope" in capsys.readouterr().err
