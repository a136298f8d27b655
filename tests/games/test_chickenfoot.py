"""The rulings of docs/chickenfoot.md, one by one."""

import pytest

from chicken_envs import Table, game_spec
from playing import deal, legal, staged


def chickenfoot(hands, *moves, top="", max_pip=6, **options):
    options = {"players": len(hands), "hand_size": len(hands[0].split()), "rounds": 1, **options}
    return staged("chickenfoot", *moves, start=deal(*hands, top=top, max_pip=max_pip), max_pip=max_pip, **options)


def test_the_default_game():
    view = Table(game_spec("chickenfoot"), 0).view(0)
    assert (view["double"], view["hand_sizes"], view["boneyard"]) == (6, [7, 7], 14)
    assert (view["rules"]["rounds"], view["rules"]["opening_arms"]) == (7, 4)


def test_the_holder_of_the_double_must_open_with_it():
    table = chickenfoot(["6-5 6-4", "6-6 6-1"])
    assert (table.to_move, legal(table)) == (1, {"play 6-6"})


@pytest.mark.parametrize(("hands", "first"), [(["6-0 1-0", "4-4 2-0"], 1), (["5-3 1-0", "4-4 2-0", "6-2 0-0"], 2)])
def test_the_heaviest_tile_starts_the_hunt(hands, first):
    table = chickenfoot(hands, double_blank=50)
    assert (table.to_move, legal(table)) == (first, {"draw"})


def test_the_hunt_goes_round_until_the_double_is_drawn_and_played():
    hands, top = ["1-0 2-0", "6-5 2-1"], "6-1 6-2 6-6"
    table = chickenfoot(hands, "draw", "draw", "draw", top=top)
    assert (table.to_move, legal(table), table.view(0)["hand"]) == (1, {"play 6-6"}, ["6-2", "2-0", "1-0"])
    table.play("play 6-6")
    assert (table.to_move, table.view(0)["owed"]) == (0, {"pip": 6, "tiles": 4})


def test_the_opening_arms_come_before_anything_else():
    hands, moves = ["6-6 6-2 6-4 2-1", "6-1 6-3 3-1 4-0"], ["play 6-6", "play 6-1", "play 6-2", "play 6-3"]
    assert legal(chickenfoot(hands, *moves)) == {"play 6-4"}
    table = chickenfoot(hands, *moves, "play 6-4")
    assert (table.view(0)["open_ends"], table.view(0)["owed"]) == ([1, 2, 3, 4], None)
    assert legal(table) == {"play 1-3", "play 3-1", "play 4-0"}


def test_a_chickie_covers_its_end_and_is_owed_three():
    hands = ["6-6 6-2 3-1 1-0 5-5", "6-1 1-1 4-1 2-0 4-4"]
    moves = ["play 6-6", "play 6-1", "play 6-2", "play 1-1"]
    view = chickenfoot(hands, *moves, opening_arms=2).view(0)
    assert (view["open_ends"], view["owed"]) == ([2], {"pip": 1, "tiles": 3})
    assert legal(chickenfoot(hands, *moves, "play 1-3", opening_arms=2)) == {"play 1-4"}
    view = chickenfoot(hands, *moves, "play 1-3", "play 1-4", "play 1-0", opening_arms=2).view(0)
    assert (view["open_ends"], view["owed"]) == ([0, 2, 3, 4], None)


def test_a_drawn_tile_that_fits_is_played_on_either_end_and_any_other_passes_the_turn():
    hands, moves = ["6-6 6-2 5-5", "6-1 4-4 0-0"], ["play 6-6", "play 6-1", "play 6-2", "draw"]
    table = chickenfoot(hands, *moves, top="2-1", opening_arms=2)
    assert (table.to_move, legal(table)) == (1, {"play 1-2", "play 2-1"})
    assert chickenfoot(hands, *moves, top="5-4", opening_arms=2).to_move == 0


def test_with_nothing_to_play_or_draw_a_seat_passes():
    table = chickenfoot(["3-3 3-2 3-1 3-0 0-0", "2-2 2-1 2-0 1-1 1-0"], "play 3-3", max_pip=3)
    assert legal(table) == {"pass"}


def test_going_out_ends_the_round_even_with_tiles_owed():
    table = chickenfoot(["6-6", "5-4"], "play 6-6")
    assert table.result == {"scores": [0, 9], "winners": [0], "truncated": False}
    assert table.view(1)["last_round"]["ended"] == "out"


def test_a_chickie_that_cannot_be_filled_drains_the_boneyard_and_blocks():
    hands, moves = ["3-3 3-2 2-1 0-0", "3-1 1-1 2-2 2-0"], ["play 3-3", "play 3-1", "play 3-2", "play 1-1"]
    table = chickenfoot(hands, *moves, "play 1-2", "draw", top="3-0 1-0", max_pip=3, opening_arms=2)
    assert legal(table) == {"draw"}
    table.play("draw")
    table.play("play 1-0")
    assert table.view(0)["last_round"] == {
        "double": 3,
        "ended": "blocked",
        "seat": None,
        "hands": [["0-0"], ["3-0", "2-2", "2-0"]],
        "points": [0, 9],
    }


def test_the_next_round_is_dealt_in_the_same_step_with_the_next_double():
    view = chickenfoot(["6-6", "5-4"], f"play 6-6 = {deal('1-0', '5-5')}", rounds=2).view(1)
    assert (view["double"], view["to_move"], view["hand"], view["table"], view["scores"]) == (5, 1, ["5-5"], [], [0, 9])


@pytest.mark.parametrize(("double_blank", "scores", "winners"), [(0, [0, 0], [0, 1]), (50, [0, 50], [0])])
def test_equal_totals_share_the_win_unless_the_double_blank_counts(double_blank, scores, winners):
    result = chickenfoot(["6-6", "0-0"], "play 6-6", double_blank=double_blank).result
    assert (result["scores"], result["winners"]) == (scores, winners)


def test_a_draw_tells_the_table_which_numbers_a_hand_lacks():
    view = chickenfoot(["6-6 6-2", "5-4 1-0"], "play 6-6", "draw", top="2-1").view(0)
    assert view["could_hold"][1] == [3, 3, 3, 3, 3, 3, 0]
