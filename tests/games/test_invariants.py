import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chicken_envs import game_spec
from invariants import check_against_reference, check_game, chickenfoot_fields, dice_fields
from playing import GAMES, OPTIONS, SEEDS, finished


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=25)
@given(st.data(), SEEDS, st.sampled_from(["win", "points"]))
def test_invariants_hold_under_any_options(game, data, seed, reward):
    check_game(game, data.draw(OPTIONS[game]), seed, reward)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("reward", ["win", "points"])
def test_invariants_hold_in_a_whole_default_game(game, reward):
    assert check_game(game, {}, 1, reward).result["winners"]


def test_the_invariants_cover_every_field():
    for game, fields in (("dice", dice_fields), ("chickenfoot", chickenfoot_fields)):
        spec = game_spec(game)
        assert list(fields(finished(spec).view(0))) == list(spec.fields)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=120)
@given(st.data(), SEEDS)
def test_compiled_rules_match_the_reference_under_any_options(game, data, seed):
    check_against_reference(finished(game_spec(game, **data.draw(OPTIONS[game])), seed).record())


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("dice", {}),
        ("dice", {"players": 4, "target": 4000}),
        ("dice", {"exact": True, "target": 3000}),
        ("dice", {"dice": 6, "chicken_faces": 0, "sets": "triples", "opening": 0, "bonus": 0, "steal": False}),
        ("chickenfoot", {}),
        ("chickenfoot", {"players": 4, "double_blank": 50}),
        ("chickenfoot", {"players": 8, "max_pip": 15, "hand_size": 17, "rounds": 1}),
    ],
)
def test_compiled_rules_match_the_reference_in_whole_games(game, options):
    for number in range(3):
        check_against_reference(finished(game_spec(game, **options), 5, number).record())
