import random

import pytest

from chicken_agents.games.chickenfoot.advice.position import chickenfoot_position
from chicken_envs import BadInput, Table, game_spec

DEFAULT = game_spec("chickenfoot")
BOXED = {"opening_double": "set_out", "draw": "until_fit"}
DEALT = "6-6 6-3 5-0 4-4 4-1 3-2 1-0"


def stories(spec, seed):
    """At each choice of seat 0 in a game of random moves: the table, its first hand, and the round's turns.

    A turn is its seat, and what happened in it: ["play 6-3"], ["pass"], ["draw", "5-2"] or ["draw", "5-2", "play 2-5"].
    """
    table, choices, double = Table(spec, seed), random.Random(seed), None
    while not table.over:
        seat, before = table.to_move, table.view(table.to_move)
        if before["double"] != double:
            double, dealt, turns = before["double"], table.view(0)["hand"], []
        if seat == 0 and len(table.legal_actions()) > 1:
            yield table, dealt, turns
        move = spec.action_name(choices.choice(table.legal_actions()))
        if not turns or turns[-1][0] != seat or move == "draw":
            turns.append((seat, []))
        table.play(move)
        turns[-1][1].append(move)
        if move == "draw":
            turns[-1][1].extend(set(table.view(seat)["hand"]) - set(before["hand"]))


def told(turns, style, until_fit):
    words = []
    for seat, deeds in turns:
        knows = seat == 0 and (style != "forgetful" or (deeds is turns[-1][1]))
        if len(deeds) == 3:
            deeds = deeds if knows and style == "wordy" else ["draw", deeds[2]]
        elif len(deeds) == 2:
            deeds = deeds if knows else ["draw"]
            deeds = deeds + ["pass"] * (style == "wordy" and seat != turns[-1][0] and not until_fit)
        mover = f"{f'R{seat}' if seat else 'Me'}: " * (style == "wordy")
        words.append(mover + " ".join(deed if style == "wordy" else deed.removeprefix("play ") for deed in deeds))
    return ", ".join(words)


@pytest.mark.parametrize(
    ("hand", "style"),
    [("now", "plain"), ("now", "forgetful"), ("now", "wordy"), ("dealt", "plain"), ("dealt", "wordy")],
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 3, "rounds": 4},
        {"players": 4, "max_pip": 9, "opening_arms": 6, "rounds": 2},
        {"opening_double": "set_out", "players": 3, "toes": 2, "rounds": 3},
        {"draw": "until_fit", "toes": 1, "rounds": 3},
        BOXED | {"players": 3, "preset": "double-nine", "rounds": 2},
    ],
    ids=str,
)
def test_a_true_story_gives_the_true_position(options, hand, style):
    spec, checked = game_spec("chickenfoot", **options), 0
    for table, dealt, turns in stories(spec, seed=len(hand + style)):
        view = table.view(0)
        tiles, moves = (
            " ".join(dealt if hand == "dealt" else view["hand"]),
            told(turns, style, spec.rules["draw"] == "until_fit"),
        )
        found = chickenfoot_position(spec, tiles, moves, double=view["double"], scores=view["scores"])
        assert found.observe(0)[0].tolist() == table.observe(0)[0].tolist(), (tiles, moves)
        assert found.history(0).tolist() == table.history(0).tolist(), (tiles, moves)
        checked += 1
    assert checked > 3


@pytest.mark.parametrize(
    ("hand", "moves"),
    [
        (DEALT, "6-6, 6-5, 6-3, draw, draw 6-1, draw 6-0"),
        ("66 63 50 44 41 32 10", "66 65 63 d d 61 d 06"),
        (DEALT, "6-6, 6-5, 6-3, draw, pass, draw 6-1, 6-1, draw, 6-0"),
        ("[5|0] [4|4] [4|1] [3|2] [1|0]", "[6|6]\r\n[6|5]\r\n[6|3]\r\nDRAW\r\nDRAW [6|1]\r\nDRAW [6|0]\r\n"),
        ("0-5,4-4,1-4,2-3,0-1", "I play 6-6; she plays 5-6; I play 3-6; she draws; I draw the 6-1; she draws 6-0."),
        (DEALT, "Ann: double six, Bob: six-five, Ann: 6-3, Bob draws one, Ann drew 6-1, Bob picks up the 6-blank"),
        (DEALT, "1. (6,6) 2. (6,5) 3. (6,3) 4. draw 5. draw (6,1) 6. draw (6,0)"),
        (DEALT, "6-6 -> 5-6 on the 6 -> I put the 6-3 on the double 6 -> opp had to draw, knocks > d 61 > d 60"),
    ],
)
def test_a_story_may_be_typed_in_many_ways(hand, moves):
    view = chickenfoot_position(DEFAULT, hand, moves).view(0)
    assert view["table"] == ["6-6", "6-5", "6-3", "6-1", "6-0"]
    assert (view["hand"], view["hand_sizes"]) == (["5-0", "4-4", "4-1", "3-2", "1-0"], [5, 7])


@pytest.mark.parametrize(
    ("hand", "moves", "error"),
    [
        (DEALT, "6-6, 5-3, 7-7", r"Move 2 \(5-3\) .* the 6-6 is still owed 4"),
        ("5-0 4-4", "6-6, 5-3, 7-7", r"Move 2 \(5-3\) .* the 6-6 is still owed 4"),
        (DEALT, "6-6, 6-5, 7-7, 5-3", "Move 3 .* no 7-7 in this set"),
        ("5-0 4-4", "6-6, 6-5, jump", "Move 3 .* not a tile"),
        (DEALT, "6-6, 6-3", "Move 2 .* your rival's turn, and the 6-3 is in your hand"),
        (DEALT, "6-6, 6-5, 6-4", "Move 3 .* your turn, and the 6-4 is not in your hand"),
        (DEALT, "6-6, 6-5, 6-3, 5-6", "Move 4 .* 6-5 is already on the table"),
        ("5-0 4-4", "6-6, 6-5, 6-3, 5-6", "Move 4 .* 6-5 is already on the table"),
        (DEALT, "6-6, 6-5, draw 2-2", "Move 3 .* your 6-3 fits and must be played"),
        ("6-3 5-0 4-4 4-1 3-2 1-0 2-2", "6-6, 6-5, draw, 6-4", "Move 3 .* your 6-3 fits and must be played"),
        (DEALT, "6-6, 6-5 on the 4", "Move 2 .* 6-5 has no 4"),
        (DEALT, "6-6, drwa 6-5", "Move 2 .* not a tile"),
        (DEALT, "6-6, pass", "Move 2 .* must draw, not pass"),
        (DEALT, "6-6, draw, 6-3, 6-5", "Move 4 .* drew at move 2 for want of a 6"),
        (DEALT, "6-6, 6-5, 6-3, 6-4, draw", "Move 5 .* name the tile that you drew"),
        (DEALT, "6-6, me: 6-3", "Move 2 .* your rival's turn"),
        (DEALT, "6-6", "it is your rival's turn"),
        ("6-3 5-0 4-4", "6-6, 6-5", "leave you 6 tiles, and --hand has 3"),
        ("3-0 2-2 2-1 2-0 1-1 1-0 0-0", "", "not your turn yet"),
        ("6-3 3-6", "", "the 6-3 twice"),
        ("6-3 9-1", "", "In the hand: There is no 9-1.*--rule max_pip"),
        (DEALT, "6-6 " * 6000, "limit of 20,000"),
    ],
    ids=lambda text: text[:40],
)
def test_the_first_impossible_thing_is_named(hand, moves, error):
    with pytest.raises(BadInput, match=error):
        chickenfoot_position(DEFAULT, hand, moves)


@pytest.mark.parametrize(("move", "laid"), [("5-4", "5-4"), ("5-4 on the 4", "4-5"), ("4-5 on 5", "5-4")])
def test_a_tile_that_fits_both_ways_lies_as_it_is_told(move, laid):
    story = f"6-6, 6-5, 6-3, 6-4, draw 6-1, {move}"
    assert chickenfoot_position(DEFAULT, DEALT, story).view(0)["table"][-1] == laid


@pytest.mark.parametrize(
    "moves",
    [
        "6-3, draw, draw, draw 6-5, draw 2-2, draw 6-1, draw 6-4",
        "6-6, 6-3, draw x3 6-5, draw 2-2 6-1, draw 6-4",
        "me: 6-3, Bob draws 3 tiles and plays 6-5, I draw twice 6-1, draw 6-4",
        "6-3, draw, draw, draw, 6-5, draw, draw, 6-1, draw 6-4",
    ],
)
def test_a_boxed_games_story_may_be_typed_in_many_ways(moves):
    view = chickenfoot_position(game_spec("chickenfoot", **BOXED), "5-0 4-4 4-1 3-2 2-2 1-0 0-0", moves).view(0)
    assert (view["table"], view["hand_sizes"]) == (["6-6", "6-3", "6-5", "6-1", "6-4"], [7, 9])


def test_a_double_that_is_set_out_is_in_no_hand():
    with pytest.raises(BadInput, match="6-6 is set out"):
        chickenfoot_position(game_spec("chickenfoot", **BOXED), DEALT)
