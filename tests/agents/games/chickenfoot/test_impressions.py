"""How `search` sizes up its rival over the rounds of a game."""

import pickle

import numpy as np
import pytest

from chicken_agents.games.chickenfoot.beliefs.styles import BY_RULE, CAREFUL, HEAVIEST, PRIOR, RANDOM, ROUGH
from chicken_envs import Table, batch, game_spec, load_agent

SPEC = game_spec("chickenfoot")


def last_round_priors(search, rival, count):
    """[game, style]: what it has made of its rival as each game's last round is dealt."""
    priors = []
    for number in range(count):
        table = Table(SPEC, 1, number)
        while table.state["rounds_done"] < 6:
            table.play(table.ask(rival if table.to_move else search))
        priors.append(search._impressions.before_round(max(search._impressions._by_id), 6))
    return np.array(priors)


@pytest.mark.parametrize(
    ("name", "style"),
    [("rollouts", ROUGH), ("learned", CAREFUL), ("heuristic", BY_RULE), ("novice", HEAVIEST), ("random", RANDOM)],
)
def test_it_tells_the_styles_apart(name, style):
    priors = last_round_priors(load_agent("search:worlds=16", SPEC), load_agent(name, SPEC), 8)
    assert priors.mean(axis=0)[style] > PRIOR[style] + 0.2


def test_it_keeps_nothing_of_finished_games():
    search, games, most = load_agent("search:worlds=2", SPEC), batch("chickenfoot", 2, seed=0, autoreset=False), 0
    while not games.over.all():
        games.step(games.ask(search))
        most = max(most, len(search._impressions._by_id))
    assert (most, len(search._impressions._by_id)) == (4, 0)


def test_a_new_search_takes_over_a_game_with_the_same_moves():
    search, rival, table = load_agent("search:worlds=8", SPEC), load_agent("rollouts", SPEC), Table(SPEC, 2)
    newcomer = pickle.loads(pickle.dumps(search))
    while table.state["rounds_done"] < 3:
        table.play(table.ask(rival if table.to_move else search))
    resumed = Table.from_record(table.record())
    for each, agent in ((table, search), (resumed, newcomer)):
        while not each.over:
            each.play(each.ask(rival if each.to_move else agent))
    assert resumed.record().moves == table.record().moves


@pytest.mark.parametrize("options", [{"players": 3}, {"rounds": 1}, {"max_pip": 9}])
def test_under_other_rules_it_has_no_memory(options):
    assert load_agent("search", SPEC).has_memory
    assert not load_agent("search", game_spec("chickenfoot", **options)).has_memory
