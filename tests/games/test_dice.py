"""The scoring examples and rulings of docs/dice.md, one by one."""

from itertools import combinations_with_replacement, product

import pytest

from chicken_envs import BadInput, IllegalMove, game_spec
from playing import legal, staged
from reference.dice import scoring

FULL_TURN = ("roll = 1 1 1 2 3 -", "keep 1 1 1", "bank")  # banks 1000 and leaves two dice and the chicken die
BUST = "roll = 2 2 3 4 6 -"


def dice(*moves, **options):
    return staged("dice", *moves, **options)


def points_of(keep, **options):
    """What a keep adds to the turn, when the dice that it leaves out score nothing."""
    faces = keep.removesuffix("C").split()
    spare = [face for face in "23462" if face not in faces][: options.get("dice", 5) - len(faces)]
    throw = " ".join([*faces, *spare, "C" if "C" in keep else "-"])
    return dice(f"roll = {throw}", f"keep {keep}", bonus=0, **options).view(0)["turn_points"]


@pytest.mark.parametrize(
    ("keep", "points"),
    [
        *{"5": 50, "1": 100, "C": 100, "1 5": 150, "1 1 5 5": 300}.items(),
        *{"2 2 2": 200, "3 3 3": 300, "4 4 4": 400, "5 5 5": 500, "6 6 6": 600}.items(),
        *{"2 2 2 2": 400, "2 2 2 2 2": 800, "1 1 1": 1000, "1 1 1 1": 2000, "1 1 1 1 1": 4000}.items(),
        *{"2 2 C": 200, "5 5 C": 500, "2 2 2 C": 400, "1 C": 200, "1 1 3 3 C": 500, "1 1 C": 1000}.items(),
        *{"2 2 2 2 2 C": 1600, "1 1 1 1 1 C": 8000, "1 1 5 5 C": 1100, "2 2 2 5 5 C": 700}.items(),
    ],
)
def test_scoring_examples(keep, points):
    assert points_of(keep) == points


@pytest.mark.parametrize(
    ("keep", "points"), {"1 1 1 1": 1100, "5 5 5 5 5": 600, "2 2 2 2 2 2": 400, "2 2 2 C": 300, "4 4 C": 400}.items()
)
def test_scoring_by_triples(keep, points):
    assert points_of(keep, dice=6, sets="triples") == points


@pytest.mark.parametrize("sets", ["double", "triples"])
def test_every_keep_scores_as_in_the_reference(sets):
    parts = [faces for count in range(7) for faces in combinations_with_replacement("123456", count)]
    worth = {keep: scoring(sets=sets).keep_points(keep) for faces in parts for keep in (faces, (*faces, "C")) if keep}
    expected = {"keep " + " ".join(keep): points for keep, points in worth.items() if points is not None}
    assert {keep.name: keep.points for keep in game_spec("dice", dice=6, sets=sets).keeps} == expected


def test_every_throw_allows_the_keeps_of_the_reference():
    for faces, chicken in product(combinations_with_replacement("123456", 5), "C-"):
        throw = " ".join([*faces, chicken])
        assert legal(dice(f"roll = {throw}")) == (scoring().keeps_of(throw) or {"roll"})


def test_counted_figures():
    assert len(game_spec("dice").keeps) == 173
    throws = [[" ".join(sorted(faces)) for faces in product("123456", repeat=count)] for count in range(1, 6)]
    assert [sum(not scoring().keeps_of(throw) for throw in each) for each in throws] == [4, 16, 60, 204, 600]


def test_pairs_and_straights_score_nothing():
    assert legal(dice("roll = 2 2 3 3 4 C")) == {"keep C", "keep 2 2 C", "keep 3 3 C"}
    assert legal(dice("roll = 2 3 4 5 6 -")) == {"keep 5"}


def test_part_of_a_set_may_be_kept():
    assert legal(dice("roll = 2 2 2 2 3 -")) == {"keep 2 2 2", "keep 2 2 2 2"}
    assert legal(dice("roll = 1 1 1 2 3 -")) == {"keep 1", "keep 1 1", "keep 1 1 1"}


def test_sets_do_not_build_across_throws():
    view = dice("roll = 2 2 2 3 4 -", "keep 2 2 2", "roll = 2 2 -").view(0)
    assert (view["to_move"], view["turn_points"], view["scores"], view["throw"]) == (1, 0, [0, 0], [2, 2])


def test_a_kept_chicken_stays_aside_and_any_other_is_thrown_again():
    assert dice("roll = 1 2 3 4 6 C", "keep C", "roll = 1 2 3 4 6").view(0)["chicken"] == "aside"
    assert dice("roll = 1 2 3 4 6 C", "keep 1", "roll = 2 3 4 6 C").view(0)["chicken"] == "up"
    with pytest.raises(BadInput, match="cannot come from 5 dice"):
        dice("roll = 1 2 3 4 6 C", "keep C", "roll = 1 2 3 4 6 C")


def test_the_bonus_joins_at_once_repeats_and_is_lost_in_a_bust():
    clear = ("roll = 1 1 5 5 5 -", "keep 1 1 5 5 5")
    assert dice(*clear).view(0)["turn_points"] == 1200
    assert dice(*clear, *clear, "bank").view(0)["scores"] == [2400, 0]
    assert dice(*clear, BUST).view(0)["scores"] == [0, 0]
    offer = dice("roll = 1 2 3 4 6 C", "keep 1 C", "roll = 1 1 1 5", "keep 1 1 1 5", "bank").view(0)["offer"]
    assert offer == {"points": 1750, "dice": 5, "chicken": True}


def test_a_seat_off_the_board_can_neither_bank_little_nor_steal():
    small = ("roll = 1 2 3 4 6 -", "keep 1")
    assert legal(dice(*small)) == {"roll"}
    assert legal(dice(*FULL_TURN)) == {"roll"}
    assert legal(dice(*FULL_TURN, BUST, *small)) == {"roll", "bank"}
    assert legal(dice(*FULL_TURN, *FULL_TURN)) == {"roll", "steal"}
    assert legal(dice(*FULL_TURN, *FULL_TURN, steal=False)) == {"roll"}


def test_steals_chain_and_the_robbed_keep_their_points():
    moves = (*FULL_TURN, "steal = 2 5 -", "keep 5", "bank", "steal = 1 -")
    assert legal(dice(*moves, players=3, opening=0)) == {"keep 1"}
    view = dice(*moves, "keep 1", "bank", players=3, opening=0).view(0)
    assert (view["scores"], view["shots"]) == ([1000, 1050, 1650], [1, 1, 0])


@pytest.mark.parametrize(("move", "shots"), [("steal = 2 3 -", [0, 1, 0]), (BUST, [0, 0, 0])])
def test_a_bust_or_a_fresh_roll_ends_the_offer(move, shots):
    view = dice(*FULL_TURN, move, players=3, opening=0).view(2)
    assert (view["offer"], view["scores"], view["shots"]) == (None, [1000, 0, 0], shots)


def test_the_others_get_one_last_turn_and_the_first_to_a_score_holds_it():
    rules = {"players": 3, "target": 1000, "opening": 0}
    assert dice(*FULL_TURN, *FULL_TURN, **rules).to_move == 2
    assert dice(*FULL_TURN, *FULL_TURN, BUST, **rules).result["winners"] == [0]
    assert dice(*FULL_TURN, "steal = 2 5 -", "keep 5", "bank", BUST, **rules).result["winners"] == [1]
    assert dice(*FULL_TURN, final_round=False, **rules).result["winners"] == [0]


def test_a_tie_goes_to_the_score_reached_first_and_not_to_the_lower_seat():
    assert dice(BUST, *FULL_TURN, *FULL_TURN, target=1000).result["winners"] == [1]


def test_exact():
    rules = {"exact": True, "target": 1000, "opening": 0}
    assert dice(*FULL_TURN, **rules).result["winners"] == [0]
    for throw in ("1 1 1 5 6", "1 1 5 5 5"):  # the second goes over by its bonus alone
        table = dice(f"roll = {throw} -", f"keep {throw.removesuffix(' 6')}", **rules)
        assert (table.to_move, table.view(0)["scores"]) == (1, [0, 0])


def test_the_turn_limit_ends_the_game_with_no_winner():
    table = dice(*FULL_TURN, BUST, BUST, max_turns=3)
    assert table.result == {"scores": [1000, 0], "winners": [], "truncated": True}
    with pytest.raises(IllegalMove, match="the game is over"):
        table.play("roll")
    assert dice(*FULL_TURN, BUST, target=1000, max_turns=2).result["winners"] == [0]
