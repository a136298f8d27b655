"""Files that release 0.1.0 made go on as they did there."""

import lzma
import pickle
import shutil

import pytest

import chicken_agents
from chicken_envs import load_agent
from release.playing import RULES, SAMPLES, call_route, play, positions, run_tournament, stored, weight_sample
from serving import Chair, join, next_game, plan_in, serving
from trained import contents, finish

PICKLES, RESUMED, STUDY = stored("pickles/expected.json"), stored("resumed.json"), stored("study.json")
ZIP, ZIP_ACTIONS = SAMPLES / "dice-ppo.zip", stored("dice-ppo.json")["actions"]


def assert_holds(current, released):
    """All that the release gave is there, and keys may have been added."""
    if isinstance(released, dict):
        for key in released.keys() - {"versions"}:
            assert_holds(current[key], released[key])
    elif isinstance(released, list):
        for pair in zip(current, released, strict=True):
            assert_holds(*pair)
    else:
        assert current == (pytest.approx(released, abs=1e-6) if isinstance(released, float) else released)


@pytest.mark.parametrize("name", PICKLES)
def test_a_pickled_game_goes_on_with_the_same_moves_and_results(name):
    env = pickle.loads(lzma.decompress((SAMPLES / f"pickles/{name}.pickle.xz").read_bytes()))
    assert play(name, env) == PICKLES[name]


def test_a_pickled_network_or_search_makes_the_same_moves():
    pickled = pickle.loads(lzma.decompress((SAMPLES / "agents.pickle.xz").read_bytes()))
    assert len(pickled) == 5
    for game, agent, moves in pickled:
        games = positions(game)
        assert agent.act(games.observations, games.masks, games.keys).tolist() == moves.tolist(), agent.name


def test_an_sb3_zip_loads_in_sb3_and_learns_on():
    from sb3_contrib import MaskablePPO

    model = MaskablePPO.load(ZIP, chicken_agents.sb3_vec_env("dice", 4, seed=0, **RULES["dice"]), device="cpu")
    games = positions("dice")
    assert type(model.policy) is chicken_agents.FastMaskablePolicy
    assert model.predict(games.observations, action_masks=games.masks, deterministic=True)[0].tolist() == ZIP_ACTIONS
    assert model.learn(32, reset_num_timesteps=False).num_timesteps == 160


def test_an_sb3_zip_plays_as_an_agent():
    games = positions("dice")
    assert load_agent(ZIP, games).act(games.observations, games.masks, games.keys).tolist() == ZIP_ACTIONS


@pytest.mark.parametrize("name", RESUMED)
def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, name):
    run = shutil.copytree(SAMPLES / name, tmp_path / name)
    checkpoints = contents(run / "checkpoints")
    assert finish("--resume", run)["steps"] == RESUMED[name]["steps"]
    assert checkpoints.items() < contents(run / "checkpoints").items()
    weights = weight_sample(run)
    for array, numbers in RESUMED[name]["weights"].items():
        assert weights[array] == pytest.approx(numbers, abs=2e-4), array  # processors round differently


def test_a_tournament_resumes_without_playing_a_game_again(tmp_path, capsys):
    folder = shutil.copytree(SAMPLES / "tournament", tmp_path / "tournament")
    assert_holds(run_tournament(folder), stored("tournament.json"))
    assert "60 games were saved from an earlier run" in capsys.readouterr().err


def test_a_tournament_cut_short_plays_only_the_rest(tmp_path, capsys):
    journal = shutil.copytree(SAMPLES / "tournament", tmp_path / "tournament") / "journal.jsonl"
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-1]))
    assert_holds(run_tournament(journal.parent), stored("tournament.json"))
    assert "40 games were saved from an earlier run" in capsys.readouterr().err


@pytest.fixture
def study_server(tmp_path):
    folder = shutil.copytree(SAMPLES / "study", tmp_path / "study")
    with serving(folder, study=plan_in(folder, (folder / "study.toml").read_text())) as server:
        yield server


def test_a_study_goes_on_under_its_old_links(study_server):
    server, links = study_server, STUDY["links"]
    assert server.get(f"/api/studies/{links['study']}").json()["study"] == "Trial"
    assert_holds(server.get(f"/api/people/{links['person']}").json(), STUDY["progress"])
    assert Chair(server, links["finished_game"]).look()["over"]

    game = next_game(server, links["person"])
    news = game.wait_for_turn()
    assert game.token == links["open_game"]
    assert {"made": news["made"], "moves": [choice["move"] for choice in news["choices"]]} == STUDY["open_game"]
    assert game.play()["over"]
    played = server.get(f"/api/people/{links['person']}").json()["played"]
    assert [(each["opponent"], each["seat"]) for each in played] == [("novice", 0), ("heuristic", 1)]
    assert server.get(f"/api/people/{join(server, 'Ben')}").json()["played"] == []


def test_the_server_keeps_its_routes(study_server):
    """A route that is gone answers 404 or 405, as none of the release's did."""
    assert not {404, 405} & set(STUDY["routes"].values())
    statuses = {route: call_route(study_server, route, STUDY["links"]).status_code for route in STUDY["routes"]}
    assert statuses == STUDY["routes"]
