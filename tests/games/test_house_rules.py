"""House rules and presets. The invariant suite also draws them, and compares their games with the references."""

import pickle
from itertools import combinations_with_replacement

import numpy as np
import pytest

import chicken_envs
from chicken_envs import BadInput, Record, Table, game_spec
from chicken_envs.games.dice.notation import parse_throw
from chicken_envs.options import read_options
from playing import GAMES, deal, finished, legal, staged
from reference.dice import scoring

EVERY_COMBINATION = {"straight": 1500, "low_straight": 500, "high_straight": 750, "three_pairs": 1450}
EVERY_COMBINATION |= {"four_and_pair": 1550, "two_triples": 2500}


@pytest.mark.parametrize(
    "options",
    [
        {"sets": "fixed", "three_ones": 300, **EVERY_COMBINATION},
        {"sets": "add", "three_ones": 50, "low_straight": 1500, "straight": 1000, "four_and_pair": 700},
        {"sets": "double", "three_ones": 350, "three_pairs": 50, "two_triples": 1000},
        {"sets": "triples", **EVERY_COMBINATION},
    ],
    ids=lambda options: options["sets"],
)
def test_every_throw_allows_and_scores_the_keeps_that_trying_every_split_does(options):
    spec, plain = game_spec("dice", dice=6, **options), scoring(**options)
    rules = spec.rulebook[0]
    for faces in (faces for dice in range(1, 7) for faces in combinations_with_replacement("123456", dice)):
        for throw in (" ".join([*faces, chicken]).strip() for chicken in ("", "-", "C")):
            actions = rules["keeps"][parse_throw(throw), : rules["keeps_in"][parse_throw(throw)]]
            found = {spec.action_names[action]: rules["keep_points"][action] for action in actions}
            assert found == {keep: plain.keep_points(tuple(keep.split()[1:])) for keep in plain.keeps_of(throw)}


@pytest.mark.parametrize(
    ("keep", "options", "groups"),
    [
        ("2 2 3 3 4 4", {"preset": "farkle"}, {"three pairs": 1500}),
        ("1 1 1 1 5", {"preset": "farkle"}, {"four 1s": 1000, "a 5": 50}),
        ("1 1 1 1", {"sets": "fixed"}, {"three 1s": 1000, "a 1": 100}),
        ("6 6 6 6 6 6 C", {"sets": "fixed", "dice": 6}, {"seven 6s with the chicken": 4000}),
        ("4 4 4 4 4", {"sets": "add"}, {"five 4s": 1200}),
        ("1 1 2 3 4 5 C", {"low_straight": 500, "dice": 6}, {"low straight": 500, "a 1": 100, "the chicken": 100}),
    ],
)
def test_a_keep_names_the_groups_of_its_best_split(keep, options, groups):
    spec = game_spec("dice", **options)
    kept = spec.keep_of(spec.parse_action(keep))
    assert {group.name: group.points for group in kept.groups} == groups
    assert kept.points == sum(groups.values())


@pytest.mark.parametrize("keep", ["1 2 3 4 C", "2 2 3 3 4 C", "2 2 2 2 3 C"])
def test_the_chicken_fills_no_straight_and_no_pair(keep):
    with pytest.raises(BadInput, match="not a keep"):
        game_spec("dice", dice=6, **EVERY_COMBINATION).parse_action(keep)


def test_no_bank_is_under_the_least_even_in_a_last_turn():
    options = {"target": 1000, "opening": 0, "least_bank": 1100, "steal": False}
    moves = ["roll = 1 1 1 2 3 -", "keep 1 1 1"]
    assert legal(staged("dice", *moves, **options)) == {"roll"}
    assert legal(staged("dice", *moves, "roll = 1 2 -", "keep 1", "bank", *moves, **options)) == {"roll"}


def test_a_bank_that_lands_on_an_exact_target_is_always_allowed():
    spec = game_spec("dice", target=1100, least_bank=500, exact=True)
    assert legal(Table.from_position(spec, {"scores": [1000, 0], "turn_points": 50, "dice_left": 4})) == {"roll"}
    table = Table.from_position(spec, {"scores": [1000, 0], "turn_points": 100, "dice_left": 4})
    table.play("bank")
    assert table.view(0)["winners"] == [0]


def test_a_double_that_is_set_out_is_in_no_deal_and_the_seats_take_turns_to_start():
    record = finished(game_spec("chickenfoot", opening_double="set_out", players=3)).record()
    deals = [record.start, *(move.outcome for move in record.moves if move.outcome)]
    assert all(f"{6 - number}-{6 - number}" not in text and text.count("-") == 27 for number, text in enumerate(deals))
    views = [table.view(0) for table in Table.replay(record)]
    starts = [(view["to_move"], view["table"]) for view in views if view["history"][-1]["event"] == "deal"]
    assert starts == [(number % 3, [f"{6 - number}-{6 - number}"]) for number in range(7)]
    with pytest.raises(BadInput, match="6-6 is set out"):
        staged("chickenfoot", start=deal("6-6 1-0", "6-5 2-0"), hand_size=2, opening_double="set_out")


def test_a_seat_draws_until_a_tile_fits_but_only_once_in_the_hunt():
    options = {"start": deal("4-3 1-0", "2-1 2-0", top="3-3 6-6 5-5 4-4 6-1"), "hand_size": 2, "draw": "until_fit"}
    moves = ["draw", "draw", "play 6-6", "draw", "draw", "draw", "play 6-1"]
    assert [move.seat for move in staged("chickenfoot", *moves, **options).record().moves] == [0, 1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize("toes", [1, 2, 3])
def test_a_chickie_is_owed_its_toes(toes):
    options = {"start": deal("6-6 5-5 1-0", "6-5 2-1 2-0"), "hand_size": 3, "opening_arms": 1, "toes": toes}
    table = staged("chickenfoot", "play 6-6", "play 6-5", "play 5-5", **options)
    assert table.view(0)["owed"] == {"pip": 5, "tiles": toes}


@pytest.mark.parametrize(
    ("game", "options", "names"),
    [
        ("dice", {"straight": 1500}, ["straight", "dice"]),
        ("dice", {"low_straight": 500, "dice": 4}, ["low_straight", "dice"]),
        ("dice", {"preset": "farkle", "dice": 5}, ["straight", "dice"]),
        ("dice", {"exact": True, "dice": 2, "target": 500, "opening": 0, "least_bank": 500}, ["least_bank", "exact"]),
        ("chickenfoot", {"opening_double": "set_out", "players": 4}, ["opening_double", "hand_size"]),
        ("dice", {"preset": "farkel"}, ["preset", "farkle"]),
    ],
)
def test_options_that_cannot_work_together_are_refused_by_name(game, options, names):
    with pytest.raises(BadInput) as refusal:
        game_spec(game, **options)
    assert all(name in str(refusal.value) for name in names)


def test_options_beside_a_preset_win_and_its_name_is_never_stored():
    typed = read_options(chicken_envs.GAMES["dice"].OPTIONS, ["straight=0", "preset=Farkle", "target=2,000"])
    env = chicken_envs.env("dice", **typed)
    assert [env.game_spec.rules[name] for name in ("straight", "three_pairs", "target")] == [0, 1500, 2000]
    text = finished(env.game_spec).record().to_json()
    assert "preset" not in text and "farkle" not in text
    assert Record.from_json(text).spec == env.game_spec == pickle.loads(pickle.dumps(env.game_spec))


def test_a_preset_changes_the_options_of_a_spec():
    changed = game_spec(game_spec("chickenfoot", max_pip=7, players=3), preset="double_nine")
    assert changed == game_spec("chickenfoot", players=3, max_pip=9, opening_arms=6, double_blank=50)


@pytest.mark.parametrize("game", GAMES)
def test_house_rules_at_their_defaults_are_not_stored(game):
    usual = {option.name: option.default for option in chicken_envs.GAMES[game].HOUSE_RULES}
    spec = chicken_envs.GAMES[game](**usual)
    assert spec == game_spec(game) and np.array_equal(spec.rulebook, game_spec(game).rulebook)
    assert not usual.keys() & spec.options.keys()
    assert {name: spec.rules[name] for name in usual} == usual
