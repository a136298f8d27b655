"""The weights that ship as `learned`, and how `best` chooses."""

import pytest

from chicken_agents.evaluation.matches.match import play_match
from chicken_agents.games import support
from chicken_envs import BadInput, game_spec, load_agent
from playing import GAMES


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("game", GAMES)
def test_learned_beats_a_table_of_heuristics(game, players):
    agents = ["learned", *["heuristic"] * (players - 1)]
    result = play_match(game_spec(game, players=players), agents, 3000 if game == "dice" else 200, seed=1, luck=False)
    assert result.agents[0].interval[0] > 1 / players


def test_all_the_weights_together_stay_under_10_mb():
    assert 0 < sum(path.stat().st_size for game in GAMES for path in support(game).shipped.iterdir()) < 10**7


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("dice", {"target": 5000}, "target=10000, not 5000"),
        ("dice", {"players": 6}, "players=2 or 3 or 4, not 6"),
        ("chickenfoot", {"double_blank": 50}, "double_blank=0, not 50"),
    ],
)
def test_learned_refuses_other_rules_by_name(game, options, cause):
    with pytest.raises(BadInput, match=f"{cause}.*best"):
        load_agent("learned", game_spec(game, **options))


@pytest.mark.parametrize(
    ("game", "options", "name"),
    [
        ("dice", {"target": 1000, "opening": 0}, "optimal"),
        ("dice", {"players": 3}, "learned"),
        ("dice", {"players": 3, "bonus": 0}, "heuristic"),
        ("chickenfoot", {}, "search"),
        ("chickenfoot", {"max_pip": 9}, "search"),
    ],
)
def test_best_is_the_strongest_that_fits_the_rules(game, options, name):
    assert load_agent("best", game_spec(game, **options)).name.startswith(name)
