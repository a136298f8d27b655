"""The weights that ship as `learned`, and how `best` chooses."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games import support
from chicken_envs import batch, game_spec, load_agent
from playing import GAMES, OPTIONS


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("game", GAMES)
def test_learned_beats_a_table_of_heuristics(game, players):
    agents = ["learned", *["heuristic"] * (players - 1)]
    result = play_match(game_spec(game, players=players), agents, 3000 if game == "dice" else 200, seed=1, luck=False)
    assert result.agents[0].interval[0] > 1 / players


def test_all_the_weights_together_stay_under_20_mb():
    assert 0 < sum(path.stat().st_size for game in GAMES for path in support(game).shipped.iterdir()) < 2 * 10**7


@pytest.mark.parametrize(
    ("game", "options", "games"),
    [
        ("dice", {"target": 3000, "players": 5}, 5000),
        ("dice", {"target": 4000, "preset": "farkle", "exact": True}, 3000),
        ("chickenfoot", {"rounds": 1}, 1000),
        ("chickenfoot", {"preset": "double-nine", "players": 6, "rounds": 3, "draw": "until_fit"}, 600),
    ],
)
def test_learned_beats_heuristic_under_rules_that_have_no_specialist(game, options, games):
    spec = game_spec(game, **options)
    result = play_match(spec, ["learned", *["heuristic"] * (spec.players - 1)], games, seed=1, luck=False)
    assert result.agents[0].interval[0] > 1 / spec.players


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=25)
@given(data=st.data())
def test_learned_plays_under_any_options(game, data):
    games = batch(game_spec(game, **data.draw(OPTIONS[game])), 4, seed=0)
    agent = load_agent("learned", games)
    for _ in range(150):
        actions = agent.act(games.observations, games.masks)
        assert games.masks[range(4), actions].all()
        games.step(actions)


@pytest.mark.parametrize("game", GAMES)
def test_a_pickled_network_makes_the_same_moves(game):
    games = batch(game, 200, seed=0, players=5, **{"max_pip": 9} if game == "chickenfoot" else {})
    agent = load_agent("learned", games)
    twin = pickle.loads(pickle.dumps(agent))
    for _ in range(10):
        actions = games.ask(agent)
        assert games.ask(twin).tolist() == actions.tolist()
        games.step(actions)


@pytest.mark.parametrize(
    ("game", "options", "name"),
    [
        ("dice", {"target": 1000, "opening": 0}, "optimal"),
        ("dice", {"players": 3}, "learned"),
        ("dice", {"players": 3, "bonus": 0}, "learned"),
        ("chickenfoot", {}, "search"),
        ("chickenfoot", {"max_pip": 9}, "search"),
    ],
)
def test_best_is_the_strongest_that_fits_the_rules(game, options, name):
    assert load_agent("best", game_spec(game, **options)).name.startswith(name)
