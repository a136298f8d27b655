"""A game that shared code has never heard of (`tests/pig`) gets every tool by registering itself."""

import importlib
import sys
from unittest.mock import patch

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import chicken_agents
import chicken_envs
from chicken_envs import GAMES, BadInput, Table, drawing, game_spec, load_agent, read_records, register_game
from playing import finished, last_legal, run_episode


@pytest.fixture(autouse=True, scope="module")
def pig():
    """Takes the game out of the list afterwards, since other tests go through all games."""
    assert "pig" not in sys.modules
    with patch.dict(GAMES):
        yield importlib.import_module("pig")


@pytest.mark.filterwarnings("ignore::UserWarning")  # advice on spaces, which every masked environment gets
def test_pettingzoo():
    api_test(pettingzoo.make("aec", "chicken/pig-v0", players=3), 200)


@pytest.mark.filterwarnings("ignore::UserWarning")  # the checker samples actions without the mask
def test_gymnasium():
    env = gymnasium.make("Pig-v0", target=20)
    check_env(env.unwrapped, skip_render_check=True)
    assert run_episode(env, *env.reset(seed=0))[1][-1] in (-1, 1)


def test_the_vectors_of_gymnasium_and_stable_baselines_agree():
    vector, sb3 = gymnasium.make_vec("Pig-v0", 8), chicken_agents.sb3_vec_env("pig", 8, seed=0)
    observations, info = vector.reset(seed=0)
    assert np.array_equal(sb3.reset(), observations)
    actions = last_legal(info["action_mask"])
    assert np.array_equal(sb3.step(actions)[1], vector.step(actions)[1])


def test_a_batch_plays_to_the_end():
    games = chicken_envs.batch("pig", 50, seed=0, autoreset=False)
    agent = load_agent("best", games)
    while not games.over.all():
        games.step(games.ask(agent))
    assert np.array_equal(games.winners, games.scores >= 30)


def test_a_table_is_drawn_and_forgives_typing():
    table = Table(game_spec("pig"), 0)
    table.play(" Roll", outcome="5")
    assert drawing.text(table.view(0), ["Ann", "Ben"]).splitlines()[-2:] == ["Turn points: 5", "Ann to move"]
    assert "Turn points: 5" in drawing.svg(table.view(0))
    with pytest.raises(BadInput, match="hold"):
        table.play("hodl")


def test_records_replay(tmp_path):
    table = finished(game_spec("pig", players=3))
    chicken_envs.write_records(tmp_path / "games.jsonl", [table.record()])
    (record,) = read_records(tmp_path / "games.jsonl")
    assert Table.from_record(record).view(0) == table.view(0)


def test_a_match_and_a_tournament_on_workers():
    spec, agents = game_spec("pig"), ["heuristic", "random"]
    match = chicken_agents.play_match(spec, agents, 2000, seed=0)
    assert match.agents[0].interval[0] > 0.5
    here, apart = (chicken_agents.play_tournament(spec, agents, 2000, workers=workers) for workers in (1, 2))
    assert not apart.faults and apart.agents == here.agents


def test_ppo_learns(tmp_path):
    run = chicken_agents.train("pig", tmp_path / "run", algo="ppo", steps=20_000, seed=0)
    match = chicken_agents.play_match(game_spec("pig"), [run.agent(), "random"], 2000, seed=1)
    assert match.agents[0].interval[0] > 0.5


def test_what_a_game_lacks_is_refused_by_name():
    for name in ("novice", "optimal", "search", "learned"):
        with pytest.raises(BadInput, match=r"(?i)pig"):
            load_agent(name, "pig")


def test_a_name_is_registered_once(pig):
    register_game(pig.Pig)
    with pytest.raises(BadInput, match="already"):
        register_game(type("Other", (pig.Pig,), {"game": "dice"}))
