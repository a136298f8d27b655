import numpy as np
import pytest

from chicken_envs import GAMES, BadInput, game_spec
from chicken_envs.options import read_options
from playing import finished

DICE = GAMES["dice"].OPTIONS


def test_defaults():
    assert game_spec("dice").rules == {
        "players": 2,
        "target": 10000,
        "opening": 1000,
        "bonus": 500,
        "steal": True,
        "exact": False,
        "final_round": True,
        "dice": 5,
        "chicken_faces": 2,
        "sets": "double",
    }
    assert game_spec("chickenfoot").rules == {
        "players": 2,
        "max_pip": 6,
        "hand_size": 7,
        "rounds": 7,
        "opening_arms": 4,
        "double_blank": 0,
    }


def test_defaults_that_follow_from_other_options():
    assert game_spec("dice", target=500).rules["opening"] == 500
    rules = game_spec("chickenfoot", max_pip=3, hand_size=5).rules
    assert (rules["rounds"], rules["opening_arms"]) == (4, 3)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("dice", {"players": 8, "target": 100_000, "opening": 100_000, "bonus": 5000, "dice": 6, "max_turns": 50}),
        ("dice", {"target": 500, "opening": 0, "bonus": 0, "dice": 1, "chicken_faces": 0}),
        ("dice", {"players": np.int64(3), "steal": np.False_, "sets": "Triples", "target": 500}),
        ("chickenfoot", {"max_pip": 15, "hand_size": 68, "opening_arms": 15, "double_blank": 100, "rounds": 16}),
        ("chickenfoot", {"max_pip": 3, "players": 8, "hand_size": 1, "opening_arms": 1, "max_turns": 5}),
    ],
)
def test_the_ends_of_each_range_can_be_played(game, options):
    spec = game_spec(game, **options)
    table = finished(spec)
    assert table.result["winners"] or table.result["truncated"]
    assert spec.observation_space.contains(table.observe(0)[0])


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("dise", {}, "Did you mean 'dice'.*dice, chickenfoot"),
        ("dice", {"player": 3}, "Did you mean 'players'"),
        ("dice", {"max_pip": 9}, "Unknown option 'max_pip'.*Allowed: players, target"),
        *(("dice", {"players": wrong}, "from 2 to 8") for wrong in (1, 9, 2.0, "2", True, None, 10**5000)),
        *(("dice", {"target": wrong}, "from 500 to 100000") for wrong in (450, 100_050, float("nan"))),
        ("dice", {"target": 1025}, "multiple of 50"),
        ("dice", {"target": 1000, "opening": 1050}, r"from 0 to target \(1000\)"),
        ("dice", {"bonus": 5050}, "from 0 to 5000"),
        ("dice", {"dice": 7}, "from 1 to 6"),
        ("dice", {"chicken_faces": 6}, "from 0 to 5"),
        ("dice", {"steal": "no"}, "true or false"),
        ("dice", {"sets": "triple"}, "Did you mean 'triples'"),
        ("dice", {"max_turns": 0}, "from 1 to"),
        ("dice", {"exact": True, "dice": 1}, "exact needs dice of 2 or more"),
        ("dice", {"exact": True, "dice": 2, "target": 500, "bonus": 5000}, "Nobody could ever open"),
        ("chickenfoot", {"players": 5}, "max_pip=7 or more, or hand_size=5"),
        ("chickenfoot", {"players": 8, "hand_size": 18, "max_pip": 15}, "Use hand_size=17"),
        *(("chickenfoot", {"max_pip": wrong}, "from 3 to 15") for wrong in (2, 16)),
        ("chickenfoot", {"hand_size": 0}, "hand_size must be"),
        ("chickenfoot", {"rounds": 8}, "from 1 to 7"),
        ("chickenfoot", {"opening_arms": 7}, "from 1 to 6"),
        ("chickenfoot", {"double_blank": 101}, "from 0 to 100"),
    ],
)
def test_a_bad_option_says_what_is_allowed(game, options, message):
    with pytest.raises(BadInput, match=message):
        game_spec(game, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_rules_file_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "house.toml"
    path.write_bytes('# Zo\u00eb\r\n\r\nPlayers =\xa03\r\nfinal-round = false\r\nsets = "TRIPLES"\r\n'.encode(encoding))
    options = read_options(DICE, ["players=4", " Target = 5,000", "steal=off"], path)
    assert options == {"players": 4, "final_round": False, "sets": "triples", "target": 5000, "steal": False}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("players = ", "not valid TOML"),
        ("players = 3\nsteal = False\n", "line 2.*'steal = False'.*switch = true"),
        pytest.param("a" + ".a" * 400_000 + " = 1", "dotted parts", id="deep key"),
        pytest.param("a = " + "[" * 100_000, "not valid TOML", id="deep value"),
        pytest.param("target = " + "9" * 100_000, "not valid TOML", id="long number"),
        ("plyers = 3", "house.toml: Unknown option 'plyers'. Did you mean 'players'"),
        ("players = 3\nPLAYERS = 4", "one key twice"),
        pytest.param("#" * (2**20 + 1), "larger than the limit", id="huge"),
        (None, "Cannot read"),
    ],
)
def test_a_bad_rules_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "house.toml").write_text(content)
    with pytest.raises(BadInput, match=message):
        read_options(DICE, path=tmp_path / "house.toml")


@pytest.mark.parametrize(
    ("pair", "message"),
    [("players", "key=value"), ("players=two", "2 to 8"), ("steal=2", "true"), ("bonus=5,0", "whole number")],
)
def test_a_bad_pair_is_explained(pair, message):
    with pytest.raises(BadInput, match=message):
        read_options(DICE, [pair])
