import pytest

import chicken_envs
from chicken_envs import BadInput, game_spec


@pytest.mark.parametrize(
    ("game", "options"),
    [("dice", {}), ("dice", {"dice": 6, "sets": "triples"}), ("chickenfoot", {}), ("chickenfoot", {"max_pip": 15})],
)
def test_names_and_actions_are_inverses_whatever_the_case_and_spacing(game, options):
    env = chicken_envs.env(game, **options).unwrapped
    for action in range(env.action_space("player_0").n):
        name = env.action_name(action)
        for text in (name, name.upper(), f"  {name.replace(' ', ' ,  ')}\n"):
            assert env.parse_action(text) == action


@pytest.mark.parametrize(
    ("game", "text", "name"),
    [
        *(("dice", text, "keep 1 5 5 C") for text in ("keep 5,1,c,5", "keep155c", "1 5 5 chicken", "KEEP\t1 5 5 C")),
        *(
            ("chickenfoot", text, "play 3-6")
            for text in ("play 3 - 6", "Play 3,6", "3-6", "[3|6]", "play3\u20136", "36")
        ),
    ],
)
def test_moves_as_people_type_them(game, text, name):
    spec = game_spec(game)
    assert spec.action_name(spec.parse_action(text)) == name


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("dice", "rol", "Did you mean 'roll'"),
        ("dice", "", "Allowed: roll, bank, steal"),
        ("dice", "keep", "keep at least one die"),
        ("dice", "keep 2 2 3 3 C", "each must score"),
        ("dice", "keep 1 7", "Dice are 1 to 6"),
        ("dice", "keep C C", "more than once"),
        ("dice", "keep " + "1" * 300, "at most 200 characters"),
        ("dice", 3, "A move is a text"),
        ("chickenfoot", "drew", "Did you mean 'draw'"),
        ("chickenfoot", "play 7-1", "highest number is 6"),
        ("chickenfoot", "play 3", "Write one like 6-3"),
    ],
)
def test_what_is_no_move_is_explained(game, text, message):
    with pytest.raises(BadInput, match=message):
        game_spec(game).parse_action(text)
