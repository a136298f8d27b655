"""What makes a study the same study from one start of the server to the next."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import paths
from chicken_agents.apps import database
from chicken_agents.apps.store import FILE_NAME, Store
from chicken_agents.apps.study.registration import register
from chicken_envs import BadInput
from release.playing import SAMPLES, stored
from serving import STUDY, Chair, join, next_game, plan_in, serving

WEIGHTS = paths.TESTS / "samples/weights-v1-dice.safetensors"
OLD_LINKS = stored("study.json")["links"]


def begun(folder, text=STUDY):
    """The class link, the teacher's and Ann's, of a study that she has joined."""
    with serving(folder, study=plan_in(folder, text)) as server:
        return server.site.study.token, server.site.study.teacher, join(server, "Ann")


def registered(folder, text):
    with closing(Store(folder)) as store:
        return register(store, plan_in(folder, text))


def test_a_corrected_title_keeps_the_links_and_the_people(tmp_path):
    link, teacher, ann = begun(tmp_path)
    with serving(tmp_path, study=plan_in(tmp_path, STUDY.replace("Trial", "Year 9"))) as server:
        assert "was called 'Trial'" in server.site.registration.news
        pages = f"/api/studies/{link}", f"/api/teachers/{teacher}", f"/api/people/{ann}"
        assert [server.get(page).json()["study"] for page in pages] == ["Year 9"] * 3
        next_game(server, ann)
        assert '"Year 9"' in server.get(f"/api/teachers/{teacher}/report.csv?coach=false").text


@pytest.mark.parametrize("text", ['id = "second"' + STUDY, STUDY.replace("Trial", "B").replace("1000", "2000")])
def test_another_id_or_another_title_and_design_is_a_new_study(tmp_path, text):
    link, _, _ = begun(tmp_path, STUDY)
    new = registered(tmp_path, text)
    assert new.stored.token != link and "new study" in new.news
    assert registered(tmp_path, STUDY).stored.token == link


def test_people_play_on_after_a_restart_without_the_study_file(tmp_path):
    link, teacher, ann = begun(tmp_path)
    with serving(tmp_path) as server:
        assert next_game(server, ann).play()["over"]
        assert server.get(f"/api/teachers/{teacher}").json()["people"][0]["finished"] == 1
        assert "not running" in server.post(f"/api/studies/{link}/people", json={"name": "Ben"}).text


def test_no_other_agent_plays_under_an_opponents_name(tmp_path):
    text = STUDY.replace('"novice"', '"mine=novice"')
    _, _, ann = begun(tmp_path, text)
    with pytest.raises(BadInput, match="the agent behind 'mine' cannot change"):
        registered(tmp_path, text.replace("=novice", "=random"))
    with serving(tmp_path, agents={"mine": "random"}) as server:
        assert "not running" in server.get(f"/api/people/{ann}").json()["paused"]
        assert server.post(f"/api/people/{ann}/next", json={}).status_code == 409


def test_weights_may_move_but_not_change_and_the_played_ones_are_kept(tmp_path):
    text = STUDY.partition("[rules]")[0].replace('"novice"', '"mine=a.safetensors"')
    shutil.copy(WEIGHTS, tmp_path / "a.safetensors")
    link, _, _ = begun(tmp_path, text)
    retrained = bytearray(WEIGHTS.read_bytes())
    retrained[-4] ^= 1  # the last weight, by a hair
    (tmp_path / "a.safetensors").write_bytes(retrained)
    with pytest.raises(BadInput, match="are kept as") as refusal:
        registered(tmp_path, text)
    (kept,) = (tmp_path / "opponents").iterdir()
    assert str(kept) in str(refusal.value)
    assert registered(tmp_path, text.replace("a.safetensors", f"opponents/{kept.name}")).stored.token == link


def rows_in(path):
    with closing(sqlite3.connect(path)) as db:
        tables = "people", "games", "seats", "moves", "hints"
        studies = db.execute("SELECT name, token, plan FROM studies").fetchall()
        return studies, [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def test_the_first_releases_database_is_migrated_whole_and_its_title_can_be_corrected(tmp_path):
    shutil.copy(SAMPLES / "study" / FILE_NAME, path := tmp_path / FILE_NAME)
    before = rows_in(path)
    Store(tmp_path).close()
    assert rows_in(path) == before
    with serving(tmp_path, study=plan_in(tmp_path, STUDY.replace("Trial", "Trials"))) as server:
        assert server.site.study.token == OLD_LINKS["study"]
        people = server.get(f"/api/teachers/{server.site.study.teacher}").json()["people"]
        assert (people[0]["token"], people[0]["finished"]) == (OLD_LINKS["person"], 1)


def test_the_sample_of_this_version_opens_with_its_links(tmp_path):
    shutil.copy(paths.TESTS / f"samples/games.v{database.VERSION}.sqlite3", tmp_path / FILE_NAME)
    with serving(tmp_path) as server:
        (study,) = server.site.store.studies()
        overview = server.get(f"/api/teachers/{study.teacher}").json()
        assert (study.id, overview["study"], study.agents["novice"]) == ("Trail", "Trial", "novice")
        first, second = server.get(f"/api/people/{overview['people'][0]['token']}").json()["played"]
        assert first["result"] and Chair(server, second["token"]).play()["over"]
